#include "text.hpp"

#include <array>
#include <charconv>

namespace cli {

std::string counted(meander::Index count, std::string_view noun) {
    return concat(count, ' ', noun, count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

std::string brief(double number) {
    std::array<char, 32> digits{};
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), number, std::chars_format::general, 4).ptr};
}

std::string exact(double number) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

}  // namespace cli
