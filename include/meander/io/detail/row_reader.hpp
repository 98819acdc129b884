/// Splits text into rows and fields. Every text format is read through this.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <meander/core/detail/finite.hpp>
#include <meander/core/progress.hpp>
#include <meander/io/source.hpp>

namespace meander::detail {

/// The text after any byte-order mark. Throws if it is no text at all.
[[nodiscard]] inline std::string_view text_of(const Source& source) {
    if (source.table) source.fail("is a table, which this format cannot be read from");
    std::string_view text = source.bytes;
    if (text.starts_with("\x1f\x8b"))
        source.fail("is compressed with gzip; decompress it, or read it with <meander/io/gzip.hpp>");
    if (text.starts_with("PK\x03\x04")) source.fail("is a zip archive, as .npz and .xlsx files are; save it as text");
    if (text.starts_with("\x93NUMPY"))
        source.fail("is a .npy file, which serves for features and embeddings only; save it as text");
    if (text.find('\0') != std::string_view::npos) {
        source.fail("has zero bytes, so it is binary or UTF-16; save it as UTF-8 text");
    }
    constexpr std::size_t longest_line = std::size_t{1} << 26U;
    for (std::size_t start = 0; text.size() - start > longest_line;) {
        const std::string_view window = text.substr(start, longest_line + 1);
        const std::size_t feed = window.rfind('\n');
        const std::size_t end = feed != std::string_view::npos ? feed : window.rfind('\r');
        if (end == std::string_view::npos)
            source.fail("has a line of over 64 MB, so it is no table; save one row on each line");
        start += end + 1;
    }
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    return text;
}

[[nodiscard]] inline std::optional<double> to_number_with_comma(std::string_view text) {
    std::string pointed(text);
    std::replace(pointed.begin(), pointed.end(), ',', '.');
    return to_number(pointed);
}

/// Whether the number could be written with `mark` between thousands, as 1,234 could.
[[nodiscard]] inline bool could_be_thousands(std::string_view number, char mark) {
    if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
    const std::size_t position = number.find(mark);
    return position >= 1 && position <= 3 && number.size() == position + 4 && number[0] != '0';
}

/// Whether a spreadsheet would run this text as a formula, once any apostrophes before it were gone.
[[nodiscard]] inline bool looks_like_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of('\'');
    if (first == std::string_view::npos || std::string_view("=+-@\t\r").find(text[first]) == std::string_view::npos) {
        return false;
    }
    return !is_finite(to_number(text).value_or(std::numeric_limits<double>::infinity()));
}

struct Dialect {
    /// A space stands for any run of spaces and tabs.
    char delimiter = ' ';
    bool quotes = true;
    bool comments = true;
    bool decimal_comma = false;
    /// The delimiter is written twice, as in MovieLens's "1::2::5".
    bool doubled = false;
    /// A line without a tab, among lines with tabs, is split at its spaces. Files that people edit mix the two.
    bool mixed_lines = true;
    /// Take off the apostrophe that TableFormat puts before formulas.
    bool guarded_formulas = true;
    /// A blank line is a row without fields.
    bool blank_rows = false;
};

class RowReader {
public:
    /// `text` is a part of the source that starts at the beginning of a line.
    RowReader(const Source& source, std::string_view text, Dialect dialect)
        : source_(&source),
          position_(text.data()),
          end_(text.data() + text.size()),
          row_start_(position_),
          dialect_(dialect) {}

    /// Some rows of the source's table in memory. The fields that it prints last until the next row.
    RowReader(const Source& source, Index first_row, Index end_row)
        : source_(&source),
          dialect_{.delimiter = ','},
          table_(&*source.table),
          row_(first_row - 1),
          end_row_(end_row),
          printed_(table_->columns().size()) {}

    /// Lets a table in memory leave all other columns empty.
    void need_only(Index column) { only_ = column; }

    /// Of a table in memory: the row that it is on, and the one past its last.
    [[nodiscard]] Index row() const { return row_; }
    [[nodiscard]] Index end_row() const { return end_row_; }

    /// Moves to a row of a table in memory, without printing it.
    void move_to(Index row) { row_ = row; }

    /// Moves to the next row that is neither blank nor a comment. Empty fields at its end are dropped.
    bool next() {
        if (table_ != nullptr) return next_in_memory();
        while (position_ != end_) {
            row_start_ = position_;
            fields_.clear();
            skip_blanks(dialect_.delimiter);
            const bool comment = dialect_.comments && position_ != end_ && (*position_ == '#' || *position_ == '%');
            if (comment) {
                comments_.push_back(rest_of_line());
            } else {
                split_line();
                written_ =
                    std::ssize(fields_) + (position_ != row_start_ && position_[-1] == dialect_.delimiter ? 1 : 0);
            }
            if (position_ != end_)
                position_ += end_ - position_ > 1 && position_[0] == '\r' && position_[1] == '\n' ? 2 : 1;
            while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
            if (!fields_.empty() || (dialect_.blank_rows && !comment)) return true;
        }
        fields_.clear();
        return false;
    }

    /// With the empty ones at the end, which size() leaves out.
    [[nodiscard]] Index written() const { return written_; }

    /// Fields stay valid as long as the reader and the source do.
    [[nodiscard]] const std::vector<std::string_view>& fields() const { return fields_; }
    [[nodiscard]] Index size() const { return std::ssize(fields_); }
    [[nodiscard]] std::string_view operator[](Index column) const { return column < size() ? fields_[column] : ""; }

    /// Whether this is the row's last character.
    [[nodiscard]] bool ends_with(char last) const {
        const std::string_view row(row_start_, position_);
        return row.substr(0, row.find_last_not_of("\r\n") + 1).ends_with(last);
    }

    /// Whether a field of this row stands in quotation marks.
    [[nodiscard]] bool quoted(Index column) const {
        const char* const start = (*this)[column].data();
        return std::less()(row_start_, start) && std::less()(start, position_) && start[-1] == '"';
    }

    [[nodiscard]] std::string_view after_this_row() const { return {position_, end_}; }
    /// The comment lines passed so far.
    [[nodiscard]] const std::vector<std::string_view>& comments() const { return comments_; }

    /// A finite number, or an error that calls the field `what` and ends with `advice`.
    [[nodiscard]] double number(std::string_view field, std::string_view what, std::string_view advice = "") const {
        if (field.empty()) fail("the ", what, " is missing", advice);
        std::optional<double> value = to_number(field);
        if (dialect_.decimal_comma && value && could_be_thousands(field, '.')) {
            fail("the ", what, ' ', excerpt(field), " is ambiguous among decimal commas; remove thousands separators");
        }
        if (!value && (dialect_.delimiter == ';' || dialect_.decimal_comma ||
                       (dialect_.delimiter != ',' && !could_be_thousands(field, ',')))) {
            value = to_number_with_comma(field);
        }
        if (!value || !is_finite(*value)) fail("the ", what, ' ', excerpt(field), " is not a finite number", advice);
        return *value;
    }

    [[nodiscard]] Index whole_number(Index column, std::string_view what) const {
        const std::string_view field = (*this)[column];
        Index value = 0;
        const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
        if (error != std::errc{} || end != field.data() + field.size() || value < 0) {
            fail("the ", what, ' ', excerpt(field), " is not a whole number in range");
        }
        return value;
    }

    template <Printable... Parts>
    [[noreturn]] void fail(const Parts&... parts) const {
        if (table_ != nullptr) throw FileError(concat(source_->name, ", row ", row_ + 1, ": ", parts...));
        Index line = source_->first_line;
        for (const char* c = source_->bytes.data(); c != row_start_; ++c) {
            if (*c == '\n' || (*c == '\r' && c[1] != '\n')) ++line;
        }
        throw FileError(concat(source_->name, ", line ", line, ": ", parts...));
    }

private:
    MEANDER_OUTLINED bool next_in_memory() {
        const std::span<const TableColumn> columns = table_->columns();
        written_ = std::ssize(columns);
        for (fields_.clear(); fields_.empty() && row_ + 1 < end_row_;) {
            checkpoint(++row_);
            fields_.resize(only_ < 0 ? written_ : std::min(only_ + 1, written_));
            for (Index j = std::max<Index>(only_, 0); j < size(); ++j) fields_[j] = columns[j].text(row_, printed_[j]);
            while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
        }
        return !fields_.empty();
    }

    static bool is_newline(char c) { return c == '\n' || c == '\r'; }
    static bool is_blank(char c) { return c == ' ' || c == '\t'; }
    [[nodiscard]] bool at_line_end() const { return position_ == end_ || is_newline(*position_); }

    void skip_blanks(char delimiter) {
        while (position_ != end_ && (*position_ == ' ' || (*position_ == '\t' && delimiter != '\t'))) ++position_;
    }

    std::string_view rest_of_line() {
        const char* const start = position_;
        position_ = std::find_if(position_, end_, is_newline);
        return trimmed(start, position_);
    }

    static std::string_view trimmed(const char* begin, const char* end) {
        while (end != begin && is_blank(end[-1])) --end;
        return {begin, end};
    }

    void split_line() {
        const char* const start = position_;
        split_at(dialect_.delimiter);
        if (dialect_.delimiter == '\t' && dialect_.mixed_lines && fields_.size() == 1 &&
            std::find(start, position_, '\t') == position_) {
            position_ = start;
            fields_.clear();
            split_at(' ');
        }
    }

    void split_at(char delimiter) {
        while (!at_line_end()) {
            const char first = *position_;
            if (delimiter == ' ' && first == '{' && fields_.size() == 2) {
                fields_.push_back(rest_of_line());  // NetworkX's attribute dictionary
            } else if (delimiter == ' ' && first == '#' && fields_.size() >= 2 && dialect_.comments) {
                rest_of_line();
            } else if (first != '"' || !dialect_.quotes || !take_quoted(delimiter)) {
                take_plain(delimiter);
            }
            if (position_ != end_ && *position_ == delimiter) ++position_;
            if (dialect_.doubled && position_ != end_ && *position_ == delimiter) ++position_;
            skip_blanks(delimiter);
        }
    }

    MEANDER_INLINE void take_plain(char delimiter) {
        const char* const start = position_;
        const char* c = start;
        const char* const end = end_;
        // Only the delimiter and control characters can end a field.
        const auto ends_field = [delimiter](char next) {
            return next == delimiter || (next <= '\r' && (is_newline(next) || (next == '\t' && delimiter == ' ')));
        };
        while (c != end && !ends_field(*c)) ++c;
        if (dialect_.doubled) c = past_single_marks(c);
        position_ = c;
        while (c != start && is_blank(c[-1])) --c;
        fields_.emplace_back(start, c);
    }

    /// Where the delimiter is doubled, a single one is a part of the field.
    [[nodiscard]] const char* past_single_marks(const char* c) const {
        while (c != end_ && !is_newline(*c) && (*c != dialect_.delimiter || end_ - c < 2 || c[1] != *c)) ++c;
        return c;
    }

    /// False, having taken nothing, if the quotes enclose only a part of the field.
    bool take_quoted(char delimiter) {
        const char* const opening = position_;
        const char* closing = std::find(opening + 1, end_, '"');
        bool doubled = false;
        while (end_ - closing > 1 && closing[1] == '"') {
            doubled = true;
            closing = std::find(closing + 2, end_, '"');
        }
        if (closing == end_) fail("a quotation mark is never closed");
        position_ = closing + 1;
        skip_blanks(delimiter);
        if (!at_line_end() && (delimiter == ' ' ? position_ == closing + 1 : *position_ != delimiter)) {
            position_ = opening;
            return false;
        }
        std::string_view field(opening + 1, closing);
        if (doubled) {
            std::string& plain = unescaped_.emplace_back();
            for (std::size_t i = 0; i < field.size(); i += field[i] == '"' ? 2 : 1) plain += field[i];
            field = plain;
        }
        if (dialect_.guarded_formulas && field.starts_with('\'') && looks_like_formula(field.substr(1)))
            field.remove_prefix(1);
        fields_.push_back(field);
        return true;
    }

    const Source* source_;
    const char* position_ = nullptr;
    const char* end_ = nullptr;
    const char* row_start_ = nullptr;
    Dialect dialect_;
    std::vector<std::string_view> fields_;
    Index written_ = 0;
    std::vector<std::string_view> comments_;
    std::deque<std::string> unescaped_;
    const Table* table_ = nullptr;
    Index row_ = -1;
    Index end_row_ = 0;
    Index only_ = -1;
    std::vector<std::string> printed_;
};

}  // namespace meander::detail
