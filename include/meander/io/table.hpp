/// Tables as people save them: any common delimiter, quotes, comments, blank rows, and perhaps a title and a header.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <meander/graph/names.hpp>
#include <meander/io/detail/column_names.hpp>
#include <meander/io/detail/dialect.hpp>
#include <meander/io/detail/row_reader.hpp>

namespace meander {

/// Settles what a file leaves ambiguous. What is not set is detected.
struct TableOptions {
    /// A space stands for any run of spaces and tabs.
    std::optional<char> delimiter{};
    /// Whether the first row names the columns.
    std::optional<bool> header{};
    /// Whether lines that start with # or % are comments.
    bool comments = true;
};

/// Finds where the data of a table starts and how to split it. It borrows its source.
class Table {
public:
    /// The first `key_columns` columns hold node names.
    Table(const Source& source, const TableOptions& options, Index key_columns)
        : source_(source),
          body_(detail::text_of(source)),
          dialect_(detail::detect_dialect(body_, options.delimiter, options.comments)),
          key_columns_(key_columns) {
        detail::RowReader reader = rows();
        std::vector<Row> sample;
        while (std::ssize(sample) < detail::sample_rows && reader.next()) {
            sample.push_back({.fields = reader.fields(), .rest = reader.after_this_row()});
        }
        if (sample.empty()) return;
        const Index header_row = options.header ? (*options.header ? 0 : -1) : find_header(sample);
        if (header_row + 1 < std::ssize(sample)) width_ = std::ssize(sample[header_row + 1].fields);
        if (header_row < 0) return;
        header_.assign(sample[header_row].fields.begin(), sample[header_row].fields.end());
        body_ = sample[header_row].rest;
        if (std::ssize(header_) + 1 == width_ && has_unnamed_index(sample, header_row))
            header_.insert(header_.begin(), "");
    }
    Table(Source&&, const TableOptions&, Index) = delete;

    /// Empty if there is none.
    [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
    /// In a table of one row per node: the first column, unless the header says otherwise.
    [[nodiscard]] Index node_column() const {
        if (header_.size() < 2 || detail::role_of(header_[0]) == detail::Role::node) return 0;
        if (header_[0].empty() && detail::role_of(header_[1]) == detail::Role::node) return 1;
        const auto named = std::find_if(header_.begin(), header_.end(),
                                        [](const std::string& name) { return lowercase(name) == "node"; });
        return named == header_.end() ? 0 : named - header_.begin();
    }

    /// 1 if a column of row numbers, as pandas writes, comes before the nodes; otherwise 0.
    [[nodiscard]] Index first_column() const { return node_column() > 0 && header_[0].empty() ? 1 : 0; }

    /// By its name, or its position from 1. `wanted` is what it holds, for the error.
    [[nodiscard]] Index requested_column(std::string_view request, std::string_view wanted) const {
        for (Index column = 0; column < std::ssize(header_); ++column) {
            if (lowercase(header_[column]) == lowercase(request)) return column;
        }
        const double position = is_digits(request) ? detail::to_number(request).value_or(0) : 0;
        if (position < 1 || position > static_cast<double>(width_))
            source_.fail("has no column ", detail::excerpt(request), " to take the ", wanted, " from");
        return static_cast<Index>(position) - 1;
    }

    /// The number of fields in the first row of data.
    [[nodiscard]] Index width() const { return width_; }
    [[nodiscard]] char delimiter() const { return dialect_.delimiter; }
    [[nodiscard]] const detail::Dialect& dialect() const { return dialect_; }
    [[nodiscard]] detail::RowReader rows() const { return {source_, body_, dialect_}; }

    /// At most `count` readers that cover the rows in order, to be run in parallel.
    [[nodiscard]] std::vector<detail::RowReader> pieces(Index count) const {
        constexpr std::size_t smallest = std::size_t{1} << 18U;
        // A quoted field may hold a line break, so such text cannot be cut blindly.
        const bool quoted = body_.find('"') != std::string_view::npos;
        const std::size_t length = quoted ? body_.size() : std::max(smallest, body_.size() / count);
        std::vector<detail::RowReader> readers;
        for (std::size_t begin = 0, end = 0; begin < body_.size(); begin = end) {
            end = std::min(body_.find('\n', begin + length), body_.size());
            readers.emplace_back(source_, body_.substr(begin, end - begin), dialect_);
        }
        return readers;
    }

private:
    struct Row {
        std::vector<std::string_view> fields;
        std::string_view rest;
    };

    static bool is_numeric(std::string_view field) { return detail::to_number_with_comma(field).has_value(); }
    static bool starts_quoted(std::string_view text) {
        return text.substr(text.find_first_not_of("\r\n")).starts_with('"');
    }

    /// R leaves its quoted row numbers out of the header. pandas gives them an empty name, which among spaces shows
    /// only as an indent.
    [[nodiscard]] bool has_unnamed_index(const std::vector<Row>& sample, Index header_row) const {
        if (starts_quoted(body_) && sample[header_row + 1].fields[0] == "1") return true;
        if (header_row > 0 || dialect_.delimiter != ' ' || !detail::text_of(source_).starts_with(' ')) return false;
        std::vector<std::string_view> keys;
        for (const Row& row : std::span(sample).subspan(1)) {
            if (!is_digits(row.fields[0]) || std::ranges::count(keys, row.fields[0]) > 0) return false;
            keys.push_back(row.fields[0]);
        }
        return true;
    }

    /// Whether the row has text in a column that holds only numbers in the rows at the end of the sample.
    static bool breaks_pattern(const std::vector<Row>& sample, Index row) {
        const Index first = std::max(row + 1, std::min<Index>(std::ssize(sample) / 2, 10));
        const std::vector<std::string_view>& fields = sample[row].fields;
        for (std::size_t column = 0; column < fields.size() && first < std::ssize(sample); ++column) {
            const auto numeric = [column](const Row& later) {
                return column < later.fields.size() && is_numeric(later.fields[column]);
            };
            if (!is_numeric(fields[column]) && std::all_of(sample.begin() + first, sample.end(), numeric)) return true;
        }
        return false;
    }

    [[nodiscard]] bool has_known_words(const Row& row) const {
        const auto known = [](std::string_view field) { return detail::role_of(field) != detail::Role::unknown; };
        // The only numbers in a header are those that count its columns, from 0 or 1.
        double count = -1;
        for (const std::string_view field : row.fields) {
            const std::optional<double> number = detail::to_number_with_comma(field);
            if (number && *number != count + 1 && (count >= 0 || *number != 1)) return false;
            count = number.value_or(count);
        }
        return std::count_if(row.fields.begin(), row.fields.end(), known) >= key_columns_;
    }

    [[nodiscard]] bool has_textual_keys(const Row& row) const {
        return std::ssize(row.fields) >= key_columns_ &&
               std::none_of(row.fields.begin(), row.fields.begin() + key_columns_, is_numeric);
    }

    /// Whether a key of the row is the key of a later one too, as the name of a node would be.
    [[nodiscard]] bool keys_recur(const Row& row) const {
        const auto keys_end = row.fields.begin() + key_columns_;
        for (detail::RowReader later(source_, row.rest, dialect_); later.next();) {
            for (Index column = 0; column < key_columns_; ++column) {
                if (std::find(row.fields.begin(), keys_end, later[column]) != keys_end) return true;
            }
        }
        return false;
    }

    /// Whether the first row is the "0,1,2" that pandas writes for unnamed columns: above names that are all text, or
    /// above a last column whose whole numbers are written as "2.0".
    [[nodiscard]] bool counts_columns(const std::vector<Row>& sample) const {
        for (std::size_t column = 0; column < sample[0].fields.size(); ++column) {
            if (sample[0].fields[column] != concat(column)) return false;
        }
        if (sample.size() <= 2 || dialect_.delimiter == ' ') return false;
        const std::span<const Row> rest = std::span(sample).subspan(1);
        const auto pointed = [](const Row& row) { return row.fields.back().find('.') != std::string_view::npos; };
        const auto whole = [](const Row& row) { return row.fields.back().ends_with(".0"); };
        return std::ranges::all_of(rest, [&](const Row& row) { return has_textual_keys(row); }) ||
               (std::ssize(sample) == detail::sample_rows && std::ranges::all_of(rest, pointed) &&
                std::ranges::any_of(rest, whole));
    }

    static bool is_missing(std::string_view field) {
        const std::string word = lowercase(field);
        return word == "na" || word == "n/a" || word == "#n/a" || word == "null" || word == "none" || word == "?";
    }

    static bool names_both_ends(const Row& row) {
        const std::vector<std::string> words(row.fields.begin(), row.fields.end());
        return detail::column_with(words, detail::Role::source) >= 0 &&
               detail::column_with(words, detail::Role::target) >= 0;
    }

    [[nodiscard]] bool is_header(const std::vector<Row>& sample, Index position) const {
        const Row& row = sample[position];
        const bool last = position + 1 == std::ssize(sample);
        if (row.fields[0].empty()) return !last && !sample[position + 1].fields[0].empty();
        if (position == 0 && counts_columns(sample)) return true;
        if (!has_textual_keys(row) || std::any_of(row.fields.begin(), row.fields.end(), is_missing)) return false;
        const bool breaks = breaks_pattern(sample, position);
        if (has_known_words(row) && breaks) return true;
        // Among rows such as "node1 node2", such words are names.
        const bool named = has_known_words(row) && (last || !has_known_words(sample[position + 1])) &&
                           (position == 0 || !has_known_words(sample[position - 1]));
        if (!named && !breaks) return false;
        if (!keys_recur(row)) return true;
        if (named && detail::role_of(row.fields[0]) == detail::Role::source && row.fields.size() > 1 &&
            detail::role_of(row.fields[1]) == detail::Role::target) {
            source_.fail(
                "the row that starts with ", detail::excerpt(row.fields[0]),
                " reads like a header, but nodes have those names too; say which with --header or --no-header");
        }
        return false;
    }

    /// The last row that can be a header before the data begins, or -1. What stands above it is a title.
    [[nodiscard]] Index find_header(const std::vector<Row>& sample) const {
        constexpr Index most_title_rows = 10;
        Index header = -1;
        bool maybe_data_above = false;
        // Under "source,target", even a title such as "Year,2020" is no data.
        if (sample.size() > 2 && !is_numeric(sample[0].fields[0]) && names_both_ends(sample[1]) && is_header(sample, 1))
            return 1;
        for (Index row = 0; row < std::min(std::ssize(sample), most_title_rows); ++row) {
            const bool known = has_known_words(sample[row]);
            if ((known || !maybe_data_above) && is_header(sample, row)) {
                if (header >= 0 && !known && sample[header].fields.size() == sample[row].fields.size()) {
                    source_.fail("the rows that start with ", detail::excerpt(sample[header].fields[0]), " and ",
                                 detail::excerpt(sample[row].fields[0]),
                                 " are unlike the rest; use --no-header if they are data, or put a # before a title");
                }
                header = row;
                if (known) break;
            } else if (header >= 0) {
                break;
            } else if (sample[row].fields.size() == sample.back().fields.size() && !breaks_pattern(sample, row)) {
                // Shaped like data: only a first row of plain words can still be a title.
                if (row > 0 || std::any_of(sample[row].fields.begin(), sample[row].fields.end(), is_numeric) ||
                    !has_textual_keys(sample[row]) || keys_recur(sample[row])) {
                    break;
                }
                maybe_data_above = true;
            }
        }
        return header;
    }

    const Source& source_;
    std::string_view body_;
    detail::Dialect dialect_;
    Index key_columns_;
    Index width_ = 0;
    std::vector<std::string> header_;
};

}  // namespace meander
