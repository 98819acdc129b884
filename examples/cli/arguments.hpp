/// How a command declares its arguments. CLI11 is slow to compile, so main.cpp alone sees it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <meander/core/options.hpp>

#include "text.hpp"

namespace cli {

/// Arguments that make no sense together. The exit status is 2.
using UsageError = meander::UnusedOption;

/// An argument goes straight into a field, whose value beforehand is the default.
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
    /// The library's options that it sets, which --choose finds by their own names.
    meander::OptionFields fields;

    /// A flag that shows only among the session's given options.
    Argument(std::string flag, std::string text) : name(std::move(flag)), help(std::move(text)), kind(Kind::flag) {}

    /// One that may be repeated.
    Argument(std::string spelling, std::vector<std::string>& values, std::string text);

    /// One of the command's own, such as a path.
    template <class Field>
        requires std::constructible_from<meander::OptionField, Field&, meander::Option>
    Argument(const char* spelling, Field& field, std::string_view text, meander::Range range = {})
        : Argument(spelling, meander::OptionField(field, {.name = spelling, .help = text, .range = range})) {}

    Argument(std::string spelling, const meander::OptionField& field);
};

using Arguments = std::vector<Argument>;

[[nodiscard]] Arguments operator+(Arguments first, const Arguments& second);

/// A flag for each of the library's options, and its opposite for one that can be turned off.
[[nodiscard]] Arguments flags_of(const meander::OptionFields& fields);

/// Takes an option out of the list, for a command that spells it in another way.
[[nodiscard]] meander::OptionField take(meander::OptionFields& fields, std::string_view name);

/// A yes or no that is spelt with two words, the one for no first.
[[nodiscard]] Argument in_words(std::string flag, const meander::OptionField& field,
                                std::array<std::string_view, 2> words);

}  // namespace cli
