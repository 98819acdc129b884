/// Small things that every reader does with text.
#pragma once

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <meander/core/error.hpp>

namespace meander::detail {

[[nodiscard]] inline bool is_digits(std::string_view text) {
    return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; });
}

/// Whether the text is how an integer prints, so that nothing is lost in taking it for one: not 007, +7 or -0.
[[nodiscard]] inline bool spells_integer(std::string_view text) {
    const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
    return is_digits(digits) && (digits[0] != '0' || text == "0");
}

[[nodiscard]] inline std::string lowercase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return lower;
}

/// `words` has a space before and after each.
[[nodiscard]] inline bool among(std::string_view word, std::string_view words) {
    if (word.empty() || word.find(' ') != std::string_view::npos) return false;
    for (std::size_t at = 0; (at = words.find(word, at + 1)) != std::string_view::npos;) {
        if (words[at - 1] == ' ' && words[at + word.size()] == ' ') return true;
    }
    return false;
}

/// Without empty parts.
[[nodiscard]] inline std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0, begin = 0; (begin = text.find_first_not_of(separators, end)) != std::string_view::npos;) {
        end = std::min(text.find_first_of(separators, begin), text.size());
        parts.push_back(text.substr(begin, end - begin));
    }
    return parts;
}

/// Accepts "nan" and "inf", and gives infinity for what is out of range.
[[nodiscard]] inline std::optional<double> to_number(std::string_view text) {
    // Most weights are a single digit.
    if (text.size() == 1 && text[0] >= '0' && text[0] <= '9') return text[0] - '0';
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
    return error == std::errc{} ? value : std::numeric_limits<double>::infinity();
}

/// A field as it is shown in a message.
[[nodiscard]] inline std::string excerpt(std::string_view field) {
    constexpr std::size_t longest = 60;
    return concat('\'', field.substr(0, longest), field.size() > longest ? "...'" : "'");
}

}  // namespace meander::detail
