/// Adjacency lists: a node and then its neighbours on each row, as NetworkX writes them. A row of Cytoscape's SIF has
/// the kind of interaction between the two.
#pragma once

#include <meander/io/detail/dialect.hpp>
#include <meander/io/detail/name_table.hpp>
#include <meander/io/graph_file.hpp>
#include <meander/table/detail/column_names.hpp>
#include <set>

namespace meander::detail {

/// Whether a name that starts like a comment stands at the end of a row.
inline bool has_marked_nodes(const Source& source, std::string_view text) {
    for (RowReader rows(source, text, {.quotes = false, .comments = false}); rows.next();) {
        const auto marked = [&](Index column) {
            return rows[column].size() > 1 && (rows[column][0] == '#' || rows[column][0] == '%');
        };
        if (rows.size() == 3 && rows[0][0] != '#' && rows[0][0] != '%' && marked(2)) return true;
    }
    return false;
}

/// NetworkX puts spaces between names, which may hold commas. Those then recur whole, at the start of a row.
inline bool has_commas_in_names(const Source& source, std::string_view text) {
    std::set<std::string_view> starts;
    std::set<std::string_view> others;
    RowReader rows(source, text, {.quotes = false});
    while (rows.next()) {
        for (Index column = 0; column < rows.size(); ++column) {
            const std::size_t comma = rows[column].find(',');
            if (comma > 0 && comma < rows[column].size() - 1) (column == 0 ? starts : others).insert(rows[column]);
        }
    }
    return std::ranges::any_of(others, [&](std::string_view name) { return starts.contains(name); });
}

[[nodiscard]] inline GraphFile parse_neighbor_rows(const Source& source, const ReadOptions& options,
                                                   GraphFormat format) {
    const bool sif = format == GraphFormat::sif;
    const std::string_view text = text_of(source);
    // SIF has no comments, but people write them. A row that starts with a node is none.
    const bool comments = options.table.comments.value_or(!sif || !has_marked_nodes(source, text));
    // SIF's own rule: with any tab in the file, names may hold spaces.
    const char sif_delimiter = text.find('\t') != std::string_view::npos ? '\t' : ' ';
    Dialect dialect =
        detect_dialect(text, sif ? options.table.delimiter.value_or(sif_delimiter) : options.table.delimiter, comments);
    if (!sif && !options.table.delimiter && dialect.delimiter == ',' && has_commas_in_names(source, text))
        dialect.delimiter = ' ';
    dialect.mixed_lines = !sif;
    dialect.quotes = !sif;
    GraphLayout layout{.format = format};
    if (options.bipartite == true) layout.sides = {"source", "target"};

    CodedEdges coded(source);
    RowReader rows(source, text, dialect);
    RowReader first = rows;
    const bool worded = sif && first.next() && role_of(first[0]) == Role::source && role_of(first[2]) == Role::target;
    if (options.table.header.value_or(worded)) rows.next();
    while (rows.next()) {
        std::string_view node = rows[0];
        // Many lists are written "node: neighbours" or "node<tab>neighbours".
        if (!sif && node.size() > 1 && node.ends_with(':')) node.remove_suffix(1);
        if (node.empty()) rows.fail("the node is missing");
        if (sif && rows.size() == 2) rows.fail("expected a node, an interaction and another node, or a node alone");
        coded.add_node(node);
        for (Index column = sif ? 2 : 1; column < rows.size(); ++column) {
            const std::vector<std::string_view> numbers = split(rows[column], " ,");
            if (!sif && numbers.size() > 1 && std::ranges::all_of(numbers, is_digits)) {
                for (const std::string_view number : numbers) coded.add_edge(node, number);
            } else if (!rows[column].empty()) {
                coded.add_edge(node, rows[column]);
            }
        }
    }
    Workspace workspace(options.threads);
    const auto [names, lists] = resolve_names({&coded, 1}, layout.sides, workspace);
    if (names.size() == 0) source.fail("has no nodes");
    return {.graph = Graph(names, lists, options.direction.value_or(Direction::undirected), workspace),
            .layout = std::move(layout),
            .rows = lists[0].size()};
}

}  // namespace meander::detail
