/// Works out from its first lines how a table separates its fields.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <meander/graph/names.hpp>
#include <meander/io/detail/row_reader.hpp>

namespace meander::detail {

inline constexpr Index sample_rows = 64;

/// The first lines that hold data, with each quoted field and attribute dictionary reduced to one letter.
inline std::vector<std::string> sample_lines(std::string_view text, bool comments) {
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < text.size() && std::ssize(lines) < sample_rows; ++i) {
        i = std::min(text.find_first_not_of(" \r\n", i), text.size());
        const bool comment = comments && i < text.size() && (text[i] == '#' || text[i] == '%');
        std::string line;
        for (; i < text.size() && text[i] != '\n' && text[i] != '\r'; ++i) {
            if (comment) continue;
            const bool field_start =
                line.empty() || std::string_view(" \t,;").find(line.back()) != std::string_view::npos;
            std::size_t closing = std::string_view::npos;
            if (field_start && text[i] == '"') {
                closing = text.find('"', i + 1);
                while (closing < text.size() - 1 && text[closing + 1] == '"') closing = text.find('"', closing + 2);
            } else if (field_start && text.substr(i).starts_with("{'")) {
                closing = std::min(text.find_first_of("\r\n", i), text.size()) - 1;
            }
            line += closing == std::string_view::npos ? text[i] : 'x';
            if (closing != std::string_view::npos) i = closing;
        }
        line.erase(line.find_last_not_of(" \t") + 1);
        if (line.find_first_not_of(" \t,;") != std::string::npos) lines.push_back(std::move(line));
    }
    return lines;
}

/// Whether `mark` separates this line's fields, unlike the tab in "1 2<tab>3" or the comma in "a b 0,5".
inline bool separates(std::string_view line, char mark) {
    const std::size_t position = line.find(mark);
    if (position == std::string_view::npos) return false;
    const std::vector<std::string_view> words = split(line.substr(0, position), " ");
    const auto numeric = [](std::string_view word) { return to_number(word).has_value(); };
    if (words.size() >= 2 && std::all_of(words.begin(), words.end(), numeric)) return false;
    return mark != ',' || words.size() != 3 || !to_number_with_comma(split(line, " ")[2]);
}

inline Dialect detect_dialect(std::string_view text, std::optional<char> delimiter, bool comments) {
    const std::vector<std::string> lines = sample_lines(text, comments);
    const bool given = delimiter.has_value();
    for (const char mark : {'\t', ';', ','}) {
        const auto count =
            std::count_if(lines.begin(), lines.end(), [mark](const auto& line) { return separates(line, mark); });
        if (!delimiter && 2 * count > std::ssize(lines)) delimiter = mark;
    }
    Dialect dialect{.delimiter = delimiter.value_or(' '), .comments = comments};
    // A number before the colons tells these from names such as std::vector, and two fields from an IPv6 address.
    const auto has_colons = [](std::string_view line) {
        const std::size_t mark = line.find("::");
        return mark != std::string_view::npos && is_digits(line.substr(0, mark)) &&
               (line.find("::", mark + 2) != std::string_view::npos || is_digits(line.substr(mark + 2)));
    };
    if (2 * std::ranges::count_if(lines, has_colons) > std::ssize(lines) && (!given || delimiter == ':'))
        return {.delimiter = ':', .comments = comments, .doubled = true};
    if (dialect.delimiter == ',') return dialect;
    for (const std::string& line : lines) {
        for (const std::string_view word : split(line, " \t;")) {
            dialect.decimal_comma = dialect.decimal_comma ||
                                    (!to_number(word) && to_number_with_comma(word) && !could_be_thousands(word, ','));
        }
    }
    return dialect;
}

}  // namespace meander::detail
