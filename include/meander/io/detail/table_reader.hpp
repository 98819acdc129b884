/// The one reader of tables, in a file or in memory.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <meander/io/detail/column_census.hpp>
#include <meander/io/detail/header.hpp>
#include <meander/io/table_options.hpp>
#include <meander/table/detail/cells.hpp>

namespace meander::detail {

/// What the reader of a table knows beforehand.
struct TableKeys {
    /// How many columns hold nodes: 2 for edges.
    Index count = 1;
    /// The nodes that the rows are about, if they are known.
    NodeNames nodes{};
    /// The columns that will be asked for, by name or position. Some may be empty.
    std::vector<std::string> requests{};
};

/// Finds where the data of a table starts and how to split it. It borrows its source.
class TableReader {
public:
    TableReader(const Source& source, const TableOptions& options, TableKeys keys = {})
        : source_(source),
          keys_(std::move(keys)),
          id_column_(options.id_column),
          knows_header_(options.header || source.table) {
        keys_.requests.push_back(id_column_);
        std::erase_if(keys_.requests, [](const std::string& request) { return request.empty() || is_digits(request); });
        source.table ? open_in_memory(options) : open_text(options);
        first_column_ = width_ > 0 && starts_with_row_numbers() ? 1 : 0;
    }
    TableReader(Source&&, const TableOptions&, TableKeys = {}) = delete;

    [[nodiscard]] const Source& source() const { return source_; }
    [[nodiscard]] const Dialect& dialect() const { return dialect_; }
    /// Empty if there is none.
    [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
    /// The comment lines above everything else, such as a banner.
    [[nodiscard]] const std::vector<std::string_view>& opening_comments() const { return opening_comments_; }
    /// The number of fields in the first row of data.
    [[nodiscard]] Index width() const { return width_; }
    /// 1 if the first column only numbers the rows, as pandas, R and databases write; otherwise 0.
    [[nodiscard]] Index first_column() const { return first_column_; }

    /// Whether it was said, and not worked out, if the first row is a header.
    [[nodiscard]] bool knows_header() const { return knows_header_; }

    [[nodiscard]] DecimalHint decimal_hint() const {
        return dialect_.decimal_comma      ? DecimalHint::comma
               : dialect_.delimiter == ';' ? DecimalHint::likely_comma
                                           : DecimalHint::none;
    }

    /// In a table of one row per node: the first column, unless the header and the nodes' ids say otherwise.
    [[nodiscard]] Index node_column() const {
        if (!node_column_) node_column_ = id_column_.empty() ? find_node_column() : requested_column(id_column_, "ids");
        return *node_column_;
    }

    /// By its name, or its position from 1. `wanted` is what it holds, for the error.
    [[nodiscard]] Index requested_column(std::string_view request, std::string_view wanted) const {
        const double position = is_digits(request) ? to_number(request).value_or(0) : 0;
        if (position >= 1 && position <= static_cast<double>(std::max(width_, std::ssize(header_))))
            return static_cast<Index>(position) - 1;
        const Index named = column_named(header_, request);
        if (named < 0) source_.fail("has no column ", excerpt(request), " to take the ", wanted, " from");
        return named;
    }

    /// "column 3 (rating)"
    [[nodiscard]] std::string describe(Index column) const {
        return concat("column ", column + 1, column < std::ssize(header_) ? concat(" (", header_[column], ')') : "");
    }

    [[nodiscard]] RowReader rows() const {
        return source_.table ? RowReader(source_, 0, source_.table->rows()) : RowReader(source_, body_, dialect_);
    }
    [[nodiscard]] ColumnCensus census(Index column) const { return {{rows()}, column}; }

    /// At most `count` readers that cover the rows in order, to be run in parallel.
    [[nodiscard]] std::vector<RowReader> pieces(Index count) const {
        constexpr std::size_t smallest = std::size_t{1} << 14U;
        std::vector<RowReader> readers;
        if (source_.table) {
            const Index size = source_.table->rows();
            const Index length = std::max<Index>(smallest / 16, ceil_div(size, count));
            for (Index first = 0; first < size; first += length)
                readers.emplace_back(source_, first, std::min(size, first + length));
            return readers;
        }
        // A quoted field may hold a line break, so such text cannot be cut blindly.
        const bool quoted = body_.find('"') != std::string_view::npos;
        const std::size_t length = quoted ? body_.size() : std::max(smallest, body_.size() / count);
        for (std::size_t begin = 0, end = 0; begin < body_.size(); begin = end) {
            end = std::min(body_.find('\n', begin + length), body_.size());
            readers.emplace_back(source_, body_.substr(begin, end - begin), dialect_);
        }
        return readers;
    }

    /// Whether the column says something about its row's node, and is neither that nor an index.
    [[nodiscard]] bool holds_values(Index column) const {
        const bool is_index = column == 0 && is_headed_as_index(0);
        return column >= first_column_ && column != node_column() && !is_index;
    }

    /// Whether the first column counts the rows, from `first`.
    [[nodiscard]] bool counts_rows(Index first) const {
        RowReader reader = rows();
        for (reader.need_only(0); reader.next(); ++first) {
            if (reader[0] != concat(first)) return false;
        }
        return true;
    }

private:
    void open_in_memory(const TableOptions& options) {
        for (const auto& [given, name] : {std::pair{options.delimiter.has_value(), "delimiter"},
                                          {options.header.has_value(), "header"},
                                          {options.comments.has_value(), "comments"}})
            refuse(given, name, "on a table in memory");
        dialect_ = {.delimiter = ','};
        header_ = source_.table->header();
        width_ = rows().next() ? std::ssize(source_.table->columns()) : 0;
    }

    void open_text(const TableOptions& options) {
        body_ = text_of(source_);
        dialect_ = detect_dialect(body_, options.delimiter, options.comments.value_or(true));
        dialect_.guarded_formulas = !has_bare_formula();
        RowReader reader = rows();
        std::vector<SampleRow> sample;
        while (std::ssize(sample) < sample_rows && reader.next()) {
            if (sample.empty()) opening_comments_ = reader.comments();
            sample.push_back({{reader.fields().begin(), reader.fields().end()}, reader.after_this_row()});
        }
        if (sample.empty()) return;
        const HeaderSearch search(source_, dialect_, sample, keys_.count, keys_.requests);
        Index header_row = options.header ? (*options.header ? 0 : -1) : search.row();
        // What names a node is no header, whatever its words.
        if (!options.header && header_row >= 0 && keys_.nodes.contains(sample[header_row].fields[0])) header_row = -1;
        if (header_row + 1 < std::ssize(sample)) width_ = std::ssize(sample[header_row + 1].fields);
        if (header_row >= 0) {
            header_ = sample[header_row].fields;
            body_ = sample[header_row].rest;
        } else if (!options.header && keys_.count > 1) {
            take_header_from_comment(search);
        }
        if (std::ssize(header_) + 1 == width_ && header_skips_index(header_row)) header_.insert(header_.begin(), "");
    }

    /// pandas writes its index under no name, and calls it "Unnamed: 0" once it has read that back.
    [[nodiscard]] bool is_headed_as_index(Index column) const {
        return column < std::ssize(header_) && (header_[column].empty() || header_[column] == "Unnamed: 0");
    }

    /// Whether each row has another value, and some of those are nodes.
    [[nodiscard]] bool could_hold_nodes(Index column) const {
        const ColumnCensus top({rows()}, column, sample_rows);
        if (top.filled == 0 || top.different() < top.filled || (top.has_fractions() && top.among(keys_.nodes) == 0))
            return false;
        const ColumnCensus all = census(column);
        return all.different() == all.filled && all.among(keys_.nodes) > 0;
    }

    [[nodiscard]] bool covers_nodes(Index column) const {
        const ColumnCensus all = census(column);
        return all.among(keys_.nodes) == std::min(all.different(), keys_.nodes.size());
    }

    [[nodiscard]] Index find_node_column() const {
        const Index first = first_column_;
        if (std::ssize(header_) < first + 2) return first;
        if (const Index named = column_named(header_, "node"); named >= 0) return named;
        if (keys_.nodes.size() == 0) return first;
        const auto named_as_ids = [&](Index column) {
            return role_of(header_[column]) == Role::node || ColumnName(header_[column]).is_id;
        };
        // Numbers that only count the rows match the nodes of any numbered graph, so they vouch for nothing.
        const bool counts = counts_rows(0) || counts_rows(1);
        const Index matches = census(first).among(keys_.nodes);
        if (named_as_ids(first) && !counts && matches > 0) return first;
        const bool is_index = counts && (header_[first].empty() ||
                                         among(ColumnName(header_[first]).stem(), " id index idx row unnamed no nr "));
        if (named_as_ids(first) && !is_index && matches > 0) return first;

        // As where a node has several labels.
        const auto repeats_nodes = [&](Index column) {
            const Index theirs = census(column).among(keys_.nodes);
            return (theirs > matches && (matches == 0 || role_of(header_[first]) == Role::label)) ||
                   (theirs > 0 && is_index && lowercase(header_[column]) == "id");
        };
        std::vector<Index> named;
        std::vector<Index> unnamed;
        for (Index column = first + 1; column < std::ssize(header_); ++column) {
            if (named_as_ids(column) ? could_hold_nodes(column) || repeats_nodes(column)
                                     : could_hold_nodes(column) && covers_nodes(column))
                (named_as_ids(column) ? named : unnamed).push_back(column);
        }
        std::vector<Index> found = named.empty() ? unnamed : named;
        // The first column has the right of way, unless it does worse, or is an index.
        const bool first_suits = matches > 0 && could_hold_nodes(first);
        // A frame that was sorted or filtered keeps its old row numbers as its index.
        const bool is_old_index = is_headed_as_index(first) && !named.empty() && census(first).numeric();
        if (first_suits && !is_index)
            std::erase_if(found, [&](Index column) {
                const Index theirs = census(column).among(keys_.nodes);
                if (is_old_index) return 2 * theirs <= matches;
                if (same_cells(first, column)) return !header_[first].empty();
                return theirs < matches || (theirs == matches && (named.empty() || header_[first].empty()));
            });
        if (found.empty()) return first;
        // Where pandas had no names at all, its index is only the rows' numbers.
        const bool is_bare = is_index && found[0] == first + 1 && header_[first + 1] == "0";
        const bool rivals_first = first_suits && !is_bare && covers_nodes(first) &&
                                  (named.empty() || named_as_ids(first)) && !same_cells(first, found[0]);
        if (rivals_first || (found.size() > 1 && !same_cells(found[0], found[1]))) {
            source_.fail("the nodes' ids may be in ", describe(rivals_first ? first : found[1]), " or in ",
                         describe(found[0]), "; say which with `id_column`");
        }
        return found[0];
    }

    [[nodiscard]] bool same_cells(Index a, Index b) const {
        for (RowReader reader = rows(); reader.next();) {
            if (reader[a] != reader[b]) return false;
        }
        return true;
    }

    /// A file in which a formula stands unguarded is not one of ours, so its apostrophes belong to its names.
    [[nodiscard]] bool has_bare_formula() const {
        if (body_.find("\"'") == std::string_view::npos) return false;
        Dialect verbatim = dialect_;
        verbatim.guarded_formulas = false;
        const auto bare = [](std::string_view field) { return !field.starts_with('\'') && looks_like_formula(field); };
        for (RowReader reader(source_, body_, verbatim); reader.next();) {
            if (std::ranges::any_of(reader.fields(), bare)) return true;
        }
        return false;
    }

    /// Many databases write "#node1<tab>node2" above their rows.
    void take_header_from_comment(const HeaderSearch& search) {
        if (opening_comments_.empty()) return;
        const std::string_view line = opening_comments_.back();
        Dialect plain = dialect_;
        plain.quotes = plain.comments = false;
        RowReader row(source_, line.substr(std::min(line.find_first_not_of("#% \t"), line.size())), plain);
        if (!row.next() || row.size() != width_ || std::ranges::any_of(row.fields(), is_numeric)) return;
        std::vector<std::string> words(row.fields().begin(), row.fields().end());
        if (!search.are_plain_words(words)) return;
        header_ = std::move(words);
        body_.remove_prefix(line.data() + line.size() - body_.data());
    }

    /// R leaves its quoted row numbers out of the header. pandas gives them an empty name, which among spaces shows
    /// only as an indent.
    [[nodiscard]] bool header_skips_index(Index header_row) const {
        if (header_row < 0) return false;
        if (body_.substr(body_.find_first_not_of("\r\n")).starts_with("\"1\"")) return true;
        if (header_row > 0 || dialect_.delimiter != ' ' || !text_of(source_).starts_with(' ')) return false;
        const ColumnCensus first({rows()}, 0, sample_rows);
        return first.integers() && first.different() == first.filled;
    }

    /// It does if it has no name of its own, or counts the rows, and the keys plainly follow it.
    [[nodiscard]] bool starts_with_row_numbers() const {
        if (std::max(width_, std::ssize(header_)) < std::max<Index>(3, keys_.count + 1)) return false;
        const bool unnamed = is_headed_as_index(0);
        if (keys_.count > 1) return unnamed || (header_.size() > 2 && first_is_row_id());
        // Where the nodes are known, their ids tell whether an index holds them.
        if (keys_.nodes.size() == 0 && unnamed && header_.size() > 1 && role_of(header_[1]) == Role::node) return true;
        if (keys_.nodes.size() == 0 || !header_.empty() || !counts_rows(0)) return false;
        const ColumnCensus second = census(1);
        return second.identifies() && second.among(keys_.nodes) == std::min(second.filled, keys_.nodes.size());
    }

    /// Before two columns of nodes: "id", "edge", or the id of something unknown before twins such as "A" and "B".
    [[nodiscard]] bool first_is_row_id() const {
        const ColumnName first(header_[0]);
        const ColumnName second(header_[1]);
        if (!are_ends(second, ColumnName(header_[2])) || !first.twin.empty()) return false;
        return first.stem() == "id" || first.role() == Role::other ||
               (first.is_id && first.role() == Role::unknown && !second.twin.empty());
    }

    const Source& source_;
    std::string_view body_;
    Dialect dialect_;
    TableKeys keys_;
    std::string id_column_;
    bool knows_header_;
    mutable std::optional<Index> node_column_;
    Index width_ = 0;
    Index first_column_ = 0;
    std::vector<std::string> header_;
    std::vector<std::string_view> opening_comments_;
};

}  // namespace meander::detail
