/// Which of a table's first rows names its columns.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <meander/io/detail/dialect.hpp>
#include <meander/table/detail/cells.hpp>
#include <meander/table/detail/column_names.hpp>

namespace meander::detail {

struct SampleRow {
    std::vector<std::string> fields;
    /// The text after it.
    std::string_view rest;
};

inline bool is_numeric(std::string_view field) { return to_number_with_comma(field).has_value(); }

/// A row is a header by its words, or by standing out from the data; never if its fields occur again as nodes. The
/// rows above a header are titles.
class HeaderSearch {
public:
    /// The first `keys` columns hold nodes, unless the header says otherwise. `expected` are the names by which the
    /// caller asks for columns.
    HeaderSearch(const Source& source, const Dialect& dialect, std::span<const SampleRow> rows, Index keys,
                 std::span<const std::string> expected)
        : source_(source), dialect_(dialect), rows_(rows), keys_(keys), expected_(expected) {}

    /// -1 if there is none.
    [[nodiscard]] Index row() const {
        constexpr Index most_titles = 10;
        if (counts_columns()) return 0;
        Index unusual = -1;
        bool data_above = false;
        for (Index r = 0; r < std::min(std::ssize(rows_), most_titles); ++r) {
            // Under "source,target", even a title such as "Year,2020" is no data.
            if (data_above ? names_both_ends(r) && is_header(r) : has_plain_words(r) && is_header(r)) return r;
            if (data_above) break;
            if (!has_plain_words(r) && is_header(r)) {
                if (unusual >= 0 && fields(unusual).size() == fields(r).size()) {
                    source_.fail(
                        "the rows that start with ", excerpt(fields(unusual)[0]), " and ", excerpt(fields(r)[0]),
                        " are unlike the rest; set `header = false` if they are data, or put a # before a title");
                }
                unusual = r;
            } else if (unusual >= 0) {
                break;
            } else if (fields(r).size() == rows_.back().fields.size() && !stands_out(r)) {
                if (r > 0 || is_numeric(fields(r)[0])) break;
                data_above = true;
            }
        }
        return unusual;
    }

    /// Whether enough of these fields are words that headers use.
    [[nodiscard]] bool are_plain_words(const std::vector<std::string>& words) const {
        // The only numbers in a header are those that count its columns, from 0 or 1.
        double count = -1;
        Index known = 0;
        for (const std::string& word : words) {
            const std::optional<double> number = to_number_with_comma(word);
            if (number && *number != count + 1 && (count >= 0 || *number != 1)) return false;
            count = number.value_or(count);
            const ColumnName name(word);
            known += name.plain_role() != Role::unknown || (names_nodes(name.role()) && !name.twin.empty()) ? 1 : 0;
        }
        const auto is_there = [&](const std::string& name) { return column_named(words, name) >= 0; };
        return known >= keys_ || std::ranges::any_of(expected_, is_there) || names_both_ends(words);
    }

private:
    [[nodiscard]] const std::vector<std::string>& fields(Index r) const { return rows_[r].fields; }
    [[nodiscard]] bool has_plain_words(Index r) const {
        return r >= 0 && r < std::ssize(rows_) && are_plain_words(fields(r));
    }
    [[nodiscard]] bool names_both_ends(Index r) const { return names_both_ends(fields(r)); }

    static bool names_both_ends(const std::vector<std::string>& words) {
        return column_with(words, Role::source) >= 0 && column_with(words, Role::target) >= 0;
    }

    [[nodiscard]] bool has_textual_keys(const SampleRow& row) const {
        return std::ssize(row.fields) >= keys_ &&
               std::none_of(row.fields.begin(), row.fields.begin() + keys_, is_numeric);
    }

    /// Whether the row has text in a column that holds only numbers at the end of the sample.
    [[nodiscard]] bool stands_out(Index r) const {
        const auto data = rows_.subspan(std::max(r + 1, std::min<Index>(std::ssize(rows_) / 2, 10)));
        for (std::size_t column = 0; column < fields(r).size() && !data.empty(); ++column) {
            const auto numeric = [=](const SampleRow& row) {
                return column < row.fields.size() && is_numeric(row.fields[column]);
            };
            if (!is_numeric(fields(r)[column]) && std::ranges::all_of(data, numeric)) return true;
        }
        return false;
    }

    [[nodiscard]] bool keys_recur(Index r) const {
        const auto keys_end = fields(r).begin() + keys_;
        for (RowReader later(source_, rows_[r].rest, dialect_); later.next();) {
            for (Index column = 0; column < keys_; ++column) {
                if (std::find(fields(r).begin(), keys_end, later[column]) != keys_end) return true;
            }
        }
        return false;
    }

    /// Whether the first row is the "0,1,2" that pandas writes for unnamed columns: above names that are all text, or
    /// above a last column whose whole numbers are written as "2.0".
    [[nodiscard]] bool counts_columns() const {
        if (rows_.size() <= 2 || dialect_.delimiter == ' ') return false;
        for (std::size_t column = 0; column < fields(0).size(); ++column) {
            if (fields(0)[column] != concat(column)) return false;
        }
        const std::span<const SampleRow> rest = rows_.subspan(1);
        const auto pointed = [](const SampleRow& row) { return row.fields.back().find('.') != std::string::npos; };
        const auto whole = [](const SampleRow& row) { return row.fields.back().ends_with(".0"); };
        return std::ranges::all_of(rest, [&](const SampleRow& row) { return has_textual_keys(row); }) ||
               (std::ssize(rows_) == sample_rows && std::ranges::all_of(rest, pointed) &&
                std::ranges::any_of(rest, whole));
    }

    [[nodiscard]] bool is_header(Index r) const {
        if (fields(r)[0].empty()) return r + 1 < std::ssize(rows_) && !fields(r + 1)[0].empty();
        const auto is_gap = [](const std::string& field) {
            return !field.empty() && field != "-" && is_missing(field, true);
        };
        if (!has_textual_keys(rows_[r]) || std::ranges::any_of(fields(r), is_gap)) return false;
        if (has_plain_words(r) && stands_out(r)) return true;
        // Among rows such as "node1 node2", such words are names.
        const bool like_next = has_plain_words(r + 1) && (!names_both_ends(r) || names_both_ends(r + 1));
        const bool worded = has_plain_words(r) && !like_next && !has_plain_words(r - 1);
        if (!worded && !stands_out(r)) return false;
        if (!keys_recur(r)) return true;
        if (worded && names_both_ends(r)) {
            source_.fail("the row that starts with ", excerpt(fields(r)[0]), " reads like a header, but nodes have ",
                         "those names too; say which with `header = true` or `header = false`");
        }
        return false;
    }

    const Source& source_;
    const Dialect& dialect_;
    std::span<const SampleRow> rows_;
    Index keys_;
    std::span<const std::string> expected_;
};

}  // namespace meander::detail
