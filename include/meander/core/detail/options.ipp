#pragma once

#include <algorithm>

#include <meander/core/options.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/core/workspace.hpp>

namespace meander {
namespace detail {

MEANDER_API std::string_view first_unused(const OptionFields& fields, const OptionFields& defaults,
                                          Situation situation) {
    for (std::size_t k = 0; k < fields.size(); ++k) {
        const Option& option = fields[k].option;
        const std::optional<std::string> value = fields[k].value();
        if (value != defaults[k].value() && value != option.neutral && std::ranges::count(option.unused, situation) > 0)
            return option.name;
    }
    return {};
}

}  // namespace detail

MEANDER_API bool Range::contains(double value) const {
    return detail::is_finite(value) && (excludes_least ? value > least : value >= least) &&
           (excludes_most ? value < most : value <= most);
}

MEANDER_API std::string Range::describe() const {
    if (least == Range().least) return "";
    std::string lower = detail::concat(excludes_least ? "above " : "at least ", least);
    if (most == Range().most) return lower;
    if (!excludes_least && !excludes_most) return detail::concat("from ", least, " to ", most);
    return detail::concat(lower, excludes_most ? " and below " : " and at most ", most);
}

MEANDER_API void OptionField::set(std::string_view text) const {
    if (!access_->parse(const_cast<void*>(field_), text)) {
        std::string wanted(std::array{"true or false", "a whole number", "a number", "one of",
                                      "one character, tab or space"}[static_cast<int>(type_)]);
        for (const std::string_view name : names())
            wanted += detail::concat(wanted.ends_with(" of") ? " " : ", ", name);
        throw UnusedOption(detail::concat('`', option.name, "` cannot be '", text, "'; it takes ", wanted));
    }
    require_in_range();
}

MEANDER_API void OptionField::require_in_range() const {
    const std::optional<std::string> text = value();
    if (!text || (type_ != OptionType::integer && type_ != OptionType::number)) return;
    if (option.range.contains(*detail::parse_setting<double>(*text))) return;
    const std::string range = option.range.describe();
    throw UnusedOption(
        detail::concat('`', option.name, "` must be ", range.empty() ? "finite" : range, ", not ", *text));
}

MEANDER_API OptionFields operator+(OptionFields first, const OptionFields& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

MEANDER_API Choices choices_of(const OptionFields& fields) {
    Choices choices;
    for (const OptionField& field : fields) {
        if (field.option.chosen && field.value()) choices[std::string(field.option.name)] = *field.value();
    }
    return choices;
}

MEANDER_API const OptionField& find_option(const OptionFields& fields, std::string_view name) {
    std::string known;
    for (const OptionField& field : fields) {
        if (field.option.name == name) return field;
        known += detail::concat(known.empty() ? ", only " : ", ", field.option.name);
    }
    throw UnusedOption(detail::concat("there is no option '", name, "'", known));
}

}  // namespace meander
