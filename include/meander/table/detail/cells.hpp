/// What a cell's text means: a blank, a truth value, a number or a date. Where one cell could mean two things, as
/// "1,250" and "3/4/2021" do, the rest of its column may settle it. Otherwise it means nothing.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <meander/core/config.hpp>
#include <meander/core/detail/text.hpp>

namespace meander::detail {

inline constexpr double seconds_in_a_day = 86'400;

/// The one list of words for a missing value. `among_numbers` adds those that could be names among other words, as NA
/// is Namibia's.
[[nodiscard]] inline bool is_missing(std::string_view text, bool among_numbers) {
    return text.empty() || among(text, " nan NaN NAN NaT <NA> N/A n/a #N/A NULL null Null \\N ? ") ||
           (among_numbers && among(lowercase(text), " na none - "));
}

[[nodiscard]] inline std::optional<bool> to_truth(std::string_view text) {
    const std::string word = lowercase(text);
    return among(word, " true yes false no ") ? std::optional(among(word, " true yes ")) : std::nullopt;
}

[[nodiscard]] inline bool is_exact_integer(double value, int bits = std::numeric_limits<double>::digits) {
    return value == std::trunc(value) && std::abs(value) < static_cast<double>(std::uint64_t{1} << std::min(bits, 63));
}

/// "4" for "4.0", as pandas writes a column with a gap, and "100000" for R's "1e+05". Nothing for any other text.
[[nodiscard]] std::optional<std::string> respelt_integer(std::string_view text);

/// What the rest of a file says of its decimal mark.
enum class DecimalHint : std::uint8_t { none, likely_comma, comma };

/// Numbers with separators between their thousands, and perhaps a currency's sign.
class NumberSpelling {
public:
    NumberSpelling() = default;
    NumberSpelling(std::span<const std::string> column, DecimalHint hint);

    /// Whether the column has commas between its thousands or points before its decimals, or the reverse; 0 if neither.
    [[nodiscard]] char decimal_mark() const { return decimal_mark_; }
    [[nodiscard]] std::optional<double> operator()(std::string_view cell) const;

private:
    char decimal_mark_ = 0;
    std::string currency_;
};

/// Dates such as 2021-03-14, 14/03/2021, 3/14/21, 14.3.2021, 14 Mar 2021 and March 14, 2021, perhaps with a time of
/// day.
class DateSpelling {
public:
    DateSpelling() = default;
    explicit DateSpelling(std::span<const std::string> column);

    /// In seconds since 1970.
    [[nodiscard]] std::optional<double> operator()(std::string_view cell) const;

private:
    std::optional<bool> day_first_;
};

[[nodiscard]] std::string iso_time(double seconds);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/table/detail/cells.ipp>
#endif
