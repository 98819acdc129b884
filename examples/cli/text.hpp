/// Putting messages together.
#pragma once

#include <sstream>
#include <string>
#include <string_view>

#include <meander/core/error.hpp>
#include <meander/core/types.hpp>

namespace cli {

template <class T>
concept Streamable = requires(std::ostream& stream, const T& part) { stream << part; };

template <Streamable... Parts>
[[nodiscard]] std::string concat(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

/// "1 node", "2 nodes", "2 classes".
[[nodiscard]] std::string counted(meander::Index count, std::string_view noun);
/// A number to four significant digits, for people.
[[nodiscard]] std::string brief(double number);
/// The shortest form that reads back as the same number.
[[nodiscard]] std::string exact(double number);

}  // namespace cli
