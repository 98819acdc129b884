/// How a command declares its arguments. CLI11 is slow to compile, so main.cpp alone sees it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace cli {

/// Arguments that make no sense together. The exit status is 2.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Argument {
    using Target = std::variant<std::nullptr_t, bool*, int*, std::ptrdiff_t*, std::uint64_t*, double*,
                                std::optional<double>*, std::string*, std::vector<std::string>*>;

    /// "EDGES" is positional and required; "-o,--output" is an option, or a flag if its target is a bool. A flag
    /// without a target shows only among the session's given options.
    std::string name;
    /// Its value beforehand is the default.
    Target target;
    std::string help;
    std::vector<std::string> choices{};
    double least = std::numeric_limits<double>::lowest();
    double most = std::numeric_limits<double>::max();
    bool required = false;
};

using Arguments = std::vector<Argument>;

[[nodiscard]] inline Arguments operator+(Arguments first, const Arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

}  // namespace cli
