/// Files that parse as edge lists, but would give another graph than was meant. Each is refused with its likely cause.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <meander/graph/graph.hpp>
#include <meander/io/table.hpp>

namespace meander::detail {

inline void reject_other_formats(const Source& source) {
    const Source head{.name = source.name, .bytes = source.bytes.substr(0, 32)};
    const std::string start = lowercase(text_of(head));
    for (const std::string_view mark : {"<?xml", "<graphml", "<gexf", "graph [\n", "*vertices "}) {
        if (start.starts_with(mark))
            source.fail("looks like GraphML, GEXF, GML or Pajek; save it as an edge list or as Matrix Market");
    }
}

/// An adjacency matrix, or the two long rows of an edge index, has no more rows than columns.
inline void reject_matrix(const Source& source, const Table& table) {
    constexpr Index fewest_columns = 10;
    if (table.width() < fewest_columns || column_with(table.header(), Role::source) >= 0) return;
    RowReader rows = table.rows();
    const auto numeric = [](std::string_view field) { return to_number_with_comma(field).has_value(); };
    for (Index count = 0; rows.next(); ++count) {
        if (count > table.width() || !std::all_of(rows.fields().begin() + 1, rows.fields().end(), numeric)) return;
    }
    source.fail("rows of ", table.width(),
                " numbers look like a matrix; give one edge on each row, or save it as Matrix Market; "
                "if they are edges, say so with --weight-column or a header");
}

/// Row numbers without a header, before two columns of far fewer nodes. A weighted tree can count its rows too, but
/// then its weights are unlike its nodes.
inline void reject_row_numbers(const Source& source, const Table& table) {
    if (!table.header().empty() || table.width() < 3) return;
    double count = 0;
    std::array<double, 2> largest{};
    for (RowReader rows = table.rows(); rows.next(); ++count) {
        if (rows[0] != concat(static_cast<Index>(count)) || !is_digits(rows[1]) || !is_digits(rows[2])) return;
        for (const Index k : {0, 1}) largest[k] = std::max(largest[k], to_number(rows[k + 1]).value_or(0));
    }
    const auto [low, high] = std::minmax(largest[0], largest[1]);
    if (low >= 16 && high < 1.25 * low && high < 0.8 * count)
        source.fail(
            "the first column counts the rows, as an index does; leave it out, or if it holds nodes, say so with "
            "--weight-column 3");
}

/// pandas turns a column of integers into floats when it has a gap, which would split each node in two.
inline void reject_float_twins(const Source& source, const NodeNames& names, std::span<const EdgeList> lists) {
    const auto is_float = [&](Node node) {
        const std::string_view name = names[node];
        return name.ends_with(".0") && is_digits(name.substr(0, name.size() - 2));
    };
    const auto mixed = [&](NodePair pair) {
        return is_float(pair.source) ? is_digits(names[pair.target])
                                     : is_float(pair.target) && is_digits(names[pair.source]);
    };
    if (!std::ranges::all_of(lists, [&](const EdgeList& list) { return std::ranges::all_of(list.pairs, mixed); }))
        return;
    for (const std::string& name : names) {
        if (names.find(name + ".0"))
            source.fail("one column has the node ", excerpt(name), " and the other ", excerpt(name + ".0"),
                        "; write both as integers");
    }
}

/// Where names start with # or %, as hashtags do, an edge can pass for a comment.
inline void reject_commented_edges(const Source& source, const std::vector<RowReader>& pieces, const NodeNames& names,
                                   char delimiter) {
    const auto marked = [](std::string_view name) { return name.size() > 1 && (name[0] == '#' || name[0] == '%'); };
    if (std::none_of(names.begin(), names.end(), marked)) return;
    for (const RowReader& piece : pieces) {
        for (const std::string_view comment : piece.comments()) {
            RowReader row(source, comment, {.delimiter = delimiter, .quotes = false, .comments = false});
            if (row.next() && row.size() >= 2 && marked(row[0]) && row[0][1] != ' ') {
                row.fail("some nodes start with ", row[0][0],
                         ", so this may be an edge or a comment; use --no-comments, "
                         "or put a space after the mark");
            }
        }
    }
}

/// A header of unknown words above names of text shows only as the one pair that is joined to nothing else.
inline void reject_likely_header(const Table& table, const Graph& graph) {
    RowReader first = table.rows();
    if (graph.size() < 8 || !first.next() || first.size() > 2) return;
    for (const std::string_view name : first.fields()) {
        if (name.find_first_of("0123456789") != std::string_view::npos) return;
    }
    std::vector<Index> ends(graph.size());
    const std::vector<NodePair> pairs = graph.edges().pairs;
    for (const auto [u, v] : pairs) {
        ++ends[u];
        ++ends[v];
    }
    const auto lone = [&](NodePair pair) { return ends[pair.source] == 1 && ends[pair.target] == 1; };
    if (lone({graph.names().at(first[0]), graph.names().at(first[1])}) &&
        std::count_if(pairs.begin(), pairs.end(), lone) == 1) {
        first.fail(excerpt(first[0]), " and ", excerpt(first[1]),
                   " occur nowhere else, so this may be a header or an edge; say which with --header or --no-header");
    }
}

}  // namespace meander::detail
