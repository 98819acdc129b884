/// How a command declares its arguments. CLI11 is slow to compile, so main.cpp alone sees it.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <meander/core/options.hpp>

namespace cli {

/// Arguments that make no sense together. The exit status is 2.
using UsageError = meander::UnusedOption;

struct Range {
    double least = std::numeric_limits<double>::lowest();
    double most = std::numeric_limits<double>::max();
};
inline constexpr Range positive{1};
inline constexpr Range share{0, 1};
inline constexpr Range markov_time{1e-9, 10'000};

/// An argument goes straight into a field, usually one of the library's options, whose value beforehand is the default.
struct Argument {
    enum class Kind : std::uint8_t { flag, value, list };

    /// "EDGES" is positional and required; "-o,--output" is an option.
    std::string name;
    std::string help;
    Kind kind = Kind::value;
    std::string type = "TEXT";
    std::string usual;
    /// Lets a positional one be left out.
    bool optional = false;
    /// Throws UsageError if the text does not suit.
    std::function<void(const std::string&)> store = [](const std::string&) {};

    /// A flag that shows only among the session's given options.
    Argument(std::string flag, std::string text) : name(std::move(flag)), help(std::move(text)), kind(Kind::flag) {}

    template <class Field>
    Argument(std::string spelling, Field& field, std::string text, Range range = {})
        : name(std::move(spelling)), help(std::move(text)) {
        bind(field, range);
    }

private:
    template <class T>
    std::function<T(const std::string&)> parser(Range range) {
        using meander::concat;
        if constexpr (std::same_as<T, std::string>) {
            return std::identity();
        } else if constexpr (std::same_as<T, bool>) {
            kind = Kind::flag;
            return [](const std::string&) { return true; };
        } else {
            std::string need = std::integral<T> ? "a whole number in range" : "a number";
            type = "NUMBER";
            if constexpr (meander::NamedEnum<T>) {
                type = "";
                for (const std::string_view each : names_of(T{})) type += concat(type.empty() ? "" : "|", each);
                need = "one of " + type;
            }
            return [option = name, need, range](const std::string& text) {
                const auto refuse = [&](const auto&... what) {
                    throw UsageError(concat(option, " needs ", what..., ", not '", text, "'"));
                };
                const std::optional<T> value = meander::detail::parse_setting<T>(text);
                if (!value) refuse(need);
                if (!(static_cast<double>(*value) >= range.least)) refuse("at least ", range.least);
                if (static_cast<double>(*value) > range.most) refuse("at most ", range.most);
                return *value;
            };
        }
    }

    template <class T>
    void bind(T& field, Range range) {
        store = [&field, parse = parser<T>(range)](const std::string& text) { field = parse(text); };
        if constexpr (std::same_as<T, std::string>) {
            usual = field;
        } else if (kind == Kind::value && static_cast<double>(field) >= range.least) {
            usual = meander::detail::setting_text(field);
        }
    }

    template <class T>
    void bind(std::optional<T>& field, Range range) {
        store = [&field, parse = parser<T>(range)](const std::string& text) { field = parse(text); };
    }

    template <class T>
    void bind(std::vector<T>& field, Range range) {
        store = [&field, parse = parser<T>(range)](const std::string& text) { field.push_back(parse(text)); };
        kind = Kind::list;
    }
};

using Arguments = std::vector<Argument>;

[[nodiscard]] inline Arguments operator+(Arguments first, const Arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

}  // namespace cli
