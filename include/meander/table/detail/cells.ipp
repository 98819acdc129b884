#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>

#include <meander/core/detail/finite.hpp>
#include <meander/table/detail/cells.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

/// Takes text off the front of a cell.
class CellScanner {
public:
    explicit CellScanner(std::string_view text) : text_(text) {}

    [[nodiscard]] bool done() const { return text_.empty(); }

    bool take(std::string_view start) {
        const bool there = text_.starts_with(start);
        if (there) text_.remove_prefix(start.size());
        return there;
    }

    std::string_view take_any(std::string_view characters) {
        const std::string_view taken = text_.substr(0, text_.find_first_not_of(characters));
        text_.remove_prefix(taken.size());
        return taken;
    }

    std::string_view digits() { return take_any("0123456789"); }

private:
    std::string_view text_;
};

/// -1 unless it has from `fewest` to `most` digits.
inline int small_number(std::string_view digits, std::size_t fewest, std::size_t most) {
    return digits.size() < fewest || digits.size() > most || !is_digits(digits) ? -1
                                                                                : static_cast<int>(*to_number(digits));
}

inline std::string_view currency_in(std::string_view cell) {
    for (const std::string_view sign : {"$", "€", "£", "¥"}) {
        if (cell.find(sign) != std::string_view::npos) return sign;
    }
    return {};
}

inline std::optional<double> grouped_number(std::string_view cell, char decimal_mark, std::string_view currency) {
    constexpr std::size_t group = 3;
    if (const auto plain =
            decimal_mark == '.' || cell.find('.') == std::string_view::npos ? to_number(cell) : std::nullopt)
        return is_finite(*plain) ? plain : std::nullopt;
    CellScanner rest(cell);
    const auto take_space = [&] { return rest.take(" ") || rest.take("\u00a0") || rest.take("\u202f"); };
    bool negative = rest.take("-");
    if (!currency.empty() && rest.take(currency)) take_space();
    negative = negative || rest.take("-");
    std::string plain(rest.digits());
    const bool may_group = !plain.empty() && plain.size() <= group && plain[0] != '0';
    while (true) {
        const CellScanner before = rest;
        const bool marked = may_group && (rest.take(decimal_mark == '.' ? "," : ".") || rest.take("'") || take_space());
        const std::string_view digits = rest.digits();
        if (!marked || digits.size() != group) {
            rest = before;
            break;
        }
        plain += digits;
    }
    if (rest.take({&decimal_mark, 1})) plain += concat('.', rest.digits());
    if (!currency.empty() && !rest.take(currency) && take_space() && !rest.take(currency)) return std::nullopt;
    return rest.done() ? to_number(concat(negative ? "-" : "", plain)) : std::nullopt;
}

MEANDER_API NumberSpelling::NumberSpelling(std::span<const std::string> column, DecimalHint hint) {
    bool needs_point = false;
    bool needs_comma = false;
    bool has_comma = false;
    bool has_round_thousands = false;
    bool has_bare_integer = false;
    for (const std::string& cell : column) {
        if (currency_.empty()) currency_ = currency_in(cell);
        const bool by_point = grouped_number(cell, '.', currency_).has_value();
        const bool by_comma = grouped_number(cell, ',', currency_).has_value();
        if (!by_point && !by_comma) continue;
        needs_point = needs_point || !by_comma;
        needs_comma = needs_comma || !by_point;
        const bool comma = cell.find(',') != std::string::npos;
        has_comma = has_comma || comma;
        has_round_thousands = has_round_thousands || (comma && cell.ends_with('0'));
        has_bare_integer = has_bare_integer || cell.find_first_of(",.") == std::string::npos;
    }
    if (needs_point || needs_comma) {
        decimal_mark_ = needs_point == needs_comma ? '\0' : needs_point ? '.' : ',';
    } else if (has_comma && hint != DecimalHint::none) {
        decimal_mark_ = ',';
    } else if (has_comma ? (has_round_thousands && has_bare_integer) || currency_ == "$" || currency_ == "£"
                         : hint != DecimalHint::comma) {
        // No format for decimals writes both 300 and 12,000.
        decimal_mark_ = '.';
    }
}

MEANDER_API std::optional<double> NumberSpelling::operator()(std::string_view cell) const {
    if (decimal_mark_ != 0) return grouped_number(cell, decimal_mark_, currency_);
    const std::optional<double> by_point = grouped_number(cell, '.', currency_);
    const std::optional<double> by_comma = grouped_number(cell, ',', currency_);
    return !by_point ? by_comma : !by_comma || by_comma == by_point ? by_point : std::nullopt;
}

/// From 1, or -1.
inline int month_named(std::string_view word) {
    constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};
    for (int m = 0; m < std::ssize(months) && word.size() >= 3; ++m) {
        if (months[m].starts_with(word)) return m + 1;
    }
    return -1;
}

/// The rest of a cell in lower case, as seconds after midnight in UTC.
inline std::optional<double> time_of_day(CellScanner rest) {
    if (rest.done()) return 0;
    rest.take_any(" t,");
    int hour = small_number(rest.digits(), 1, 2);
    const int minute = rest.take(":") ? small_number(rest.digits(), 2, 2) : -1;
    const double second = rest.take(":") ? to_number(rest.take_any("0123456789.")).value_or(-1) : 0;
    if (hour < 0 || hour > 24 || minute < 0 || minute > 59 || second < 0 || second > 61) return std::nullopt;
    rest.take_any(" ");
    if (const bool afternoon = rest.take("pm"); afternoon || rest.take("am")) hour = hour % 12 + (afternoon ? 12 : 0);
    rest.take_any(" ");
    // A zone's name says too little to be used.
    rest.take_any("abcdefghijklmnopqrstuvwxyz");
    int offset = 0;
    if (const int sign = rest.take("+") ? 1 : rest.take("-") ? -1 : 0; sign != 0) {
        std::string zone(rest.digits());
        if (rest.take(":")) zone += rest.digits();
        const int digits = small_number(zone, 1, 4);
        if (digits < 0) return std::nullopt;
        offset = sign * (zone.size() > 2 ? digits / 100 * 60 + digits % 100 : 60 * digits);
    }
    return rest.done() ? std::optional(60.0 * (60 * hour + minute - offset) + second) : std::nullopt;
}

/// `day_first` counts only where the cell does not show the order.
inline std::optional<double> date_in(std::string_view cell, bool day_first) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
    const std::string lower = lowercase(cell);
    CellScanner rest(lower);
    std::array<std::string_view, 3> parts;
    std::array<std::string_view, 2> marks;
    for (std::size_t k = 0; k < parts.size(); ++k) {
        if (k > 0) marks[k - 1] = rest.take_any("-/., ");
        parts[k] = rest.digits();
        if (parts[k].empty()) parts[k] = rest.take_any(letters);
    }
    const bool named = month_named(parts[0]) > 0 || month_named(parts[1]) > 0;
    if (!named && (marks[0] != marks[1] || !among(marks[0], " - / . "))) return std::nullopt;
    const bool year_first = parts[0].size() == 4 && is_digits(parts[0]);
    const bool month_second = year_first || (named ? month_named(parts[1]) > 0 : day_first || marks[0] == ".");
    const std::string_view month_part = parts[month_second ? 1 : 0];
    const int month = named ? month_named(month_part) : small_number(month_part, 1, 2);
    const int day = small_number(parts[year_first ? 2 : month_second ? 0 : 1], 1, 2);
    int year = small_number(parts[year_first ? 0 : 2], 4, 4);
    // As strptime has it. Between points or hyphens, two digits are as likely a version or the day.
    constexpr int first_short_year = 69;
    if (const int brief = small_number(parts[2], 2, 2); year < 0 && brief >= 0 && (named || marks[0] == "/"))
        year = brief + (brief < first_short_year ? 2000 : 1900);
    const std::chrono::year_month_day date = std::chrono::year(year) / std::max(month, 0) / std::max(day, 0);
    const std::optional<double> time = year >= 0 && date.ok() ? time_of_day(rest) : std::nullopt;
    if (!time) return std::nullopt;
    return seconds_in_a_day * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) + *time;
}

MEANDER_API DateSpelling::DateSpelling(std::span<const std::string> column) {
    std::array<bool, 2> needed{};
    for (const std::string& cell : column) {
        const bool by_day = date_in(cell, true).has_value();
        if (by_day != date_in(cell, false).has_value()) needed[by_day ? 1 : 0] = true;
    }
    if (needed[0] != needed[1]) day_first_ = needed[1];
}

MEANDER_API std::optional<double> DateSpelling::operator()(std::string_view cell) const {
    const std::optional<double> time = date_in(cell, day_first_.value_or(true));
    return day_first_ || cell.find_first_not_of("0123456789") == 4 || time == date_in(cell, false) ? time
                                                                                                   : std::nullopt;
}

MEANDER_API std::string iso_time(double seconds) {
    constexpr double furthest = 1e12;
    if (!is_finite(seconds) || std::abs(seconds) > furthest) return concat(seconds);
    const double days = std::floor(seconds / seconds_in_a_day);
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(static_cast<int>(days)))};
    const auto time = static_cast<int>(seconds - days * seconds_in_a_day);
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), "%04d-%02u-%02u %02d:%02d:%02d", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), time / 3600, time / 60 % 60,
                  time % 60);
    return text.data();
}

MEANDER_API std::optional<std::string> respelt_integer(std::string_view text) {
    const std::size_t mark = text.find_first_of(".e");
    if (mark == std::string_view::npos || !spells_integer(text.substr(0, mark))) return std::nullopt;
    if (text.substr(mark) != ".0" && (mark != 1 || !text.substr(mark).starts_with("e+"))) return std::nullopt;
    const double value = to_number(text).value_or(NAN);
    return is_finite(value) && is_exact_integer(value) ? std::optional(concat(static_cast<std::int64_t>(value)))
                                                       : std::nullopt;
}

}  // namespace meander::detail
