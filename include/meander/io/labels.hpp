/// Labels: `node label` rows, with a node repeated or several labels in a row for multi-label data; or a column of 0
/// and 1 for each class.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/graph/labels.hpp>
#include <meander/io/detail/column_census.hpp>

namespace meander {

struct LabelFile {
    Labels labels;
    /// Rows whose node is not among the given names.
    Index unmatched_rows = 0;
};

namespace detail {

/// Whether -1 marks the unlabelled nodes, as in scikit-learn: beside classes numbered up to 2 or more, or where it
/// fills most of a file that lists every node. Otherwise it is a side or a sentiment.
inline bool minus_one_is_missing(const std::vector<std::pair<Node, std::string>>& labels, Index nodes) {
    Index marks = 0;
    double largest = 0;
    bool has_zero = false;
    for (const auto& each : labels) {
        const double number = to_number(each.second).value_or(NAN);
        if (number != -1 && !(number >= 0)) return false;
        marks += number == -1 ? 1 : 0;
        largest = std::max(largest, number);
        has_zero = has_zero || number == 0;
    }
    return largest >= 2 || (has_zero && largest == 1 && std::ssize(labels) >= nodes && 2 * marks > nodes);
}

/// Drops the marks that R, pandas and spreadsheets write for a missing value. Among other codes of two capitals, NA is
/// North America or Namibia.
inline void drop_missing(std::vector<std::pair<Node, std::string>>& labels, Index nodes) {
    const bool codes = std::ranges::any_of(labels, [](const auto& each) {
        const std::string& text = each.second;
        return text.size() == 2 && text != "NA" &&
               std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
    });
    std::erase_if(labels, [=](const auto& each) {
        constexpr std::array<std::string_view, 8> marks{"nan", "NaN", "<NA>", "N/A", "#N/A", "NULL", "null", "?"};
        return std::ranges::count(marks, each.second) > 0 || (!codes && each.second == "NA");
    });
    if (minus_one_is_missing(labels, nodes))
        std::erase_if(labels, [](const auto& each) { return to_number(each.second) == -1; });
}

/// Whether rows are `row number, node, label`: a second column that names a new node each time holds no labels.
inline bool has_row_numbers(const Table& table, const NodeNames& names) {
    if (table.header().empty() ? table.width() != 3 : table.width() < 3 || !table.header()[0].empty()) return false;
    Index count = 0;
    for (RowReader rows = table.rows(); rows.next(); ++count) {
        if (table.header().empty() && rows[0] != concat(count)) return false;
    }
    const ColumnCensus second(table, 1, names);
    return second.identifies() && second.nodes == count;
}

/// Under `label,id`, the nodes come second.
inline Index labelled_node_column(const Table& table, const NodeNames& names) {
    if (has_row_numbers(table, names)) return 1;
    const Index usual = table.node_column();
    const Index named = column_with(table.header(), Role::node);
    if (named < 0 || role_of(table.header()[usual]) != Role::label) return usual;
    return ColumnCensus(table, named, names).nodes > ColumnCensus(table, usual, names).nodes ? named : usual;
}

/// Of several under a header, the one that holds the labels, or -1 if all do. A column that differs in every row, as
/// Gephi's Label does, holds names.
inline Index only_label_column(const Table& table, Index first, Index key, const NodeNames& names) {
    const std::vector<std::string>& header = table.header();
    if (std::ssize(header) <= first + 2) return -1;
    const Index rows = ColumnCensus(table, key, names).filled;
    std::vector<Index> possible;
    std::vector<Index> named;
    for (Index column = first; column < std::ssize(header); ++column) {
        if (column == key) continue;
        const ColumnCensus census(table, column, names);
        if (census.filled == 0 || (census.identifies() && census.filled == rows)) continue;
        possible.push_back(column);
        if (role_of(header[column]) == Role::label) named.push_back(column);
    }
    if (named.size() == 1) return named[0];
    return possible.size() == 1 ? possible[0] : -1;
}

inline std::optional<bool> to_flag(std::string_view field) {
    const std::string word = lowercase(field);
    const double number = word == "true" ? 1 : word == "false" ? 0 : to_number(word).value_or(-1);
    return number == 0 || number == 1 ? std::optional(number == 1) : std::nullopt;
}

/// Whether there is a column of 0 and 1 for each class, from column `first` on.
inline bool has_indicators(const Table& table, Index first) {
    const auto is_flag = [](std::string_view field) { return to_flag(field).has_value(); };
    for (RowReader rows = table.rows(); rows.next();) {
        if (rows.size() != table.width() || rows.size() < first + 2) return false;
        if (!std::all_of(rows.fields().begin() + first, rows.fields().end(), is_flag)) return false;
    }
    return true;
}

/// Whether the first row is the "0,1" of pandas' unnamed columns: it alone gives a node a second label.
inline bool has_counting_header(const Table& table) {
    RowReader rows = table.rows();
    if (!table.header().empty() || !rows.next() || rows.size() != 2 || rows[0] != "0" || rows[1] != "1") return false;
    std::vector<std::string_view> nodes;
    while (rows.next()) {
        if (rows.size() > 2) return false;
        nodes.push_back(rows[0]);
    }
    std::ranges::sort(nodes);
    return nodes.size() >= 8 && std::ranges::count(nodes, "0") == 1 && std::ranges::adjacent_find(nodes) == nodes.end();
}

}  // namespace detail

/// A row with a node and no label, or a mark such as NA, leaves that node unlabelled. Only one column is read if
/// `label_column` gives its name or its position from 1, or if the header calls it label, class or the like.
[[nodiscard]] inline LabelFile parse_labels(const Source& source, const NodeNames& names,
                                            const TableOptions& options = {}, std::string_view label_column = {}) {
    const Table table(source, options, 1);
    const std::vector<std::string>& header = table.header();
    const auto read_again = [&](bool with_header) {
        TableOptions settled = options;
        settled.header = with_header;
        return parse_labels(source, names, settled, label_column);
    };
    // What names a node is no header, whatever its words.
    if (!options.header && !header.empty() && names.find(header[table.node_column()])) return read_again(false);
    if (!options.header && detail::has_counting_header(table)) return read_again(true);
    const Index key = detail::labelled_node_column(table, names);
    const Index first = key > 0 && (header.empty() || header[0].empty()) ? 1 : 0;
    const Index only = label_column.empty() ? detail::only_label_column(table, first, key, names)
                                            : table.requested_column(label_column, "labels");
    const bool indicators = only < 0 && key == first && detail::has_indicators(table, key + 1);

    LabelFile file;
    std::vector<std::pair<Node, std::string>> found;
    std::string example;
    for (detail::RowReader rows = table.rows(); rows.next();) {
        const std::optional<Node> node = names.find(rows[key]);
        if (!node && file.unmatched_rows++ == 0) example = rows[key];
        for (Index column = first; node && column < rows.size(); ++column) {
            if (column == key || rows[column].empty() || (only >= 0 && column != only)) continue;
            if (!indicators) {
                found.emplace_back(*node, rows[column]);
            } else if (detail::to_flag(rows[column]) == true) {
                found.emplace_back(*node, column < std::ssize(header) ? header[column] : concat(column - key - 1));
            }
        }
    }
    detail::drop_missing(found, names.size());
    if (found.empty() && file.unmatched_rows > 0 && names.size() > 0) {
        source.fail("matches no node: it has ", detail::excerpt(example), ", but the nodes are named like ",
                    detail::excerpt(names[0]));
    }
    if (found.empty()) source.fail("has no labels; each row needs a node and its label");

    std::vector<std::string> classes;
    for (const auto& entry : found) classes.push_back(entry.second);
    file.labels = {.classes = distinct(std::move(classes), name_precedes),
                   .of_node = std::vector<std::vector<Node>>(names.size())};
    for (const auto& [node, label] : found) file.labels.of_node[node].push_back(file.labels.classes.at(label));
    for (std::vector<Node>& own : file.labels.of_node) own = distinct(std::move(own));
    return file;
}

[[nodiscard]] inline Labels read_labels(const std::filesystem::path& path, const NodeNames& names,
                                        const TableOptions& options = {}, std::string_view label_column = {}) {
    return parse_labels(read_source(path), names, options, label_column).labels;
}

}  // namespace meander
