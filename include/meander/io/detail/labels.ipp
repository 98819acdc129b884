#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/io/detail/node_rows.hpp>
#include <meander/io/labels.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

/// Those of the different labels that mean "no label". The other labels never change what one means: they only decide
/// whether to ask. Among numbers, NA is R's gap, but among words it may be Namibia; -1 is a class beside 1 alone, but
/// beside others it may be scikit-learn's gap.
inline std::vector<std::string> missing_marks(const Source& source, std::vector<std::string> labels,
                                              const std::optional<std::vector<std::string>>& given) {
    if (given && given->empty()) return {};
    std::vector<std::string> marks;
    const auto take = [&](const auto& is_mark) {
        std::ranges::copy_if(labels, std::back_inserter(marks), is_mark);
        std::erase_if(labels, is_mark);
    };
    take([](const std::string& label) { return is_missing(label, false); });
    for (const std::string& mark : given.value_or(std::vector<std::string>())) {
        take([&](const std::string& label) {
            return label == mark || to_number(label) == to_number(mark).value_or(NAN);
        });
    }
    const auto is_gap = [](const std::string& label) { return is_missing(label, true); };
    const auto is_number = [](const std::string& label) { return to_number(label).has_value(); };

    if (std::ranges::all_of(labels, [&](const std::string& label) { return is_gap(label) || is_number(label); }))
        take(is_gap);
    const auto is_sign = [](const std::string& label) { return std::abs(to_number(label).value_or(0)) == 1; };
    for (const std::string& label : labels) {
        if (given || (label != "NA" && (to_number(label) != -1 || std::ranges::all_of(labels, is_sign)))) continue;
        source.fail("the label ", excerpt(label),
                    " may be a class, or mark a node without one; say which with `missing = ", label,
                    "` or `missing = false`");
    }
    return marks;
}

inline std::optional<bool> to_flag(std::string_view field) {
    const std::string word = lowercase(field);
    const double number = word == "true" ? 1 : word == "false" ? 0 : to_number(word).value_or(-1);
    return number == 0 || number == 1 ? std::optional(number == 1) : std::nullopt;
}

/// Whether there is a column of 0 and 1 for each class.
inline bool has_indicators(const TableReader& table, const NodeRows& nodes) {
    for (RowReader rows = table.rows(); rows.next();) {
        Index flags = 0;
        for (Index column = 0; column < rows.size(); ++column) {
            if (nodes.holds_values(column) && !to_flag(rows[column])) return false;
            flags += nodes.holds_values(column) ? 1 : 0;
        }
        if (flags < 2 || rows.size() != table.width()) return false;
    }
    return true;
}

/// Of several under a header, the one that holds the labels, or -1 if all do. A column that differs in nearly every
/// row, as Gephi's Label does, holds names.
inline Index only_label_column(const TableReader& table, const NodeRows& nodes) {
    const std::vector<std::string>& header = table.header();
    std::vector<Index> possible;
    for (Index column = 0; column < std::ssize(header); ++column) {
        if (nodes.holds_values(column)) possible.push_back(column);
    }
    if (possible.size() <= 1) return -1;
    const auto stem = [&](Index column) { return ColumnName(header[column]).stem(); };
    const auto like_first = [&](Index column) {
        return stem(column) == stem(possible[0]) || is_digits(header[column]);
    };
    // As in "label1,label2".
    if (std::ranges::all_of(possible, like_first)) return -1;
    const Index rows = table.census(table.node_column()).filled;
    std::erase_if(possible, [&](Index column) {
        const ColumnCensus census = table.census(column);
        return census.filled == 0 || (rows >= ColumnCensus::enough_rows && 10 * census.different() > 9 * rows);
    });
    std::vector<Index> named = possible;
    std::erase_if(named, [&](Index column) { return role_of(header[column]) != Role::label; });
    if (named.size() == 1 || possible.size() == 1) return named.size() == 1 ? named[0] : possible[0];
    if (has_indicators(table, nodes)) return -1;
    std::string listed;
    for (const Index column : named.empty() ? possible : named)
        listed += concat(listed.empty() ? ", such as " : " or ", table.describe(column));
    table.source().fail("nothing says which column holds the labels", listed.substr(0, 300),
                        "; name it with `label_column`");
}

/// Whether the first row is the "0,1" of pandas' unnamed columns: it alone gives a node a second label.
inline bool has_counting_header(const TableReader& table) {
    RowReader rows = table.rows();
    if (!table.header().empty() || !rows.next() || rows.size() != 2 || rows[0] != "0" || rows[1] != "1") return false;
    const ColumnCensus nodes({rows}, 0);
    return nodes.identifies() && nodes.has("0") && table.census(2).filled == 0;
}

}  // namespace detail

MEANDER_API LabelFile parse_labels(const Source& source, const NodeNames& names, TableOptions options,
                                   std::string_view label_column) {
    const detail::TableReader table(source, options, {.nodes = names, .requests = {std::string(label_column)}});
    if (!table.knows_header() && detail::has_counting_header(table)) {
        options.header = true;
        return parse_labels(source, names, options, label_column);
    }
    const std::vector<std::string>& header = table.header();
    detail::NodeRows nodes(table, names, options.side);
    const Index only =
        label_column.empty() ? detail::only_label_column(table, nodes) : table.requested_column(label_column, "labels");
    const bool indicators = only < 0 && detail::has_indicators(table, nodes);

    std::vector<std::pair<Node, std::string>> found;
    bool has_text = false;
    for (detail::RowReader rows = table.rows(); rows.next();) {
        const std::optional<Node> node = nodes.find(rows);
        for (Index column = 0; node && column < rows.size(); ++column) {
            if (!nodes.holds_values(column) || rows[column].empty() || (only >= 0 && column != only)) continue;
            if (!indicators) {
                found.emplace_back(*node, rows[column]);
                has_text = has_text || (source.table && detail::holds_only_text(source.table->columns()[column]));
            } else if (detail::to_flag(rows[column]) == true) {
                found.emplace_back(*node, column < std::ssize(header)
                                              ? header[column]
                                              : detail::concat(column - table.node_column() - 1));
            }
        }
    }
    nodes.require_match();
    std::vector<std::string> classes;
    for (const auto& entry : found) classes.push_back(entry.second);
    classes = distinct(std::move(classes), detail::name_precedes);
    for (const std::string& mark : detail::missing_marks(source, classes, options.missing)) std::erase(classes, mark);
    for (const std::string& label : classes) {
        if (detail::is_digits(label) && std::ranges::binary_search(classes, label + ".0", detail::name_precedes))
            source.fail("has the labels ", label, " and ", label, ".0, which are one number; write both alike");
    }
    if (classes.empty()) source.fail("has no labels; each row needs a node and its label");

    const std::vector<bool> integers(has_text ? classes.size() : 0, false);
    LabelFile file{.labels = {.classes = NodeNames(std::move(classes), {}, integers),
                              .of_node = std::vector<std::vector<Node>>(names.size())},
                   .unmatched_rows = nodes.unmatched(),
                   .column = only >= 0 && only < std::ssize(header) ? header[only] : ""};
    for (const auto& [node, label] : found) {
        if (const std::optional<Node> known = file.labels.classes.find(label))
            file.labels.of_node[node].push_back(*known);
    }
    for (std::vector<Node>& own : file.labels.of_node) own = distinct(std::move(own));
    return file;
}

MEANDER_API Graph parse_node_types(const Source& source, const Graph& graph, const TableOptions& options) {
    const detail::TableReader table(source, options, {.nodes = graph.names(), .requests = {"type"}});
    const Labels types =
        parse_labels(source, graph.names(), options, detail::column_named(table.header(), "type") >= 0 ? "type" : "")
            .labels;
    for (Node u = 0; u < graph.size(); ++u) {
        if (types.of_node[u].size() != 1)
            source.fail("gives the node ", detail::excerpt(graph.names().unique(u)), ' ', types.of_node[u].size(),
                        " types, but each needs one");
    }
    return graph.with_node_types({types.classes, types.groups()});
}

}  // namespace meander
