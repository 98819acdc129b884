/// Adjacency lists: a node and then its neighbours on each row, as NetworkX writes them. A row of Cytoscape's SIF has
/// the kind of interaction between the two.
#pragma once

#include <meander/io/detail/column_names.hpp>
#include <meander/io/detail/dialect.hpp>
#include <meander/io/detail/name_table.hpp>
#include <meander/io/graph_file.hpp>

namespace meander::detail {

[[nodiscard]] inline GraphFile parse_neighbor_rows(const Source& source, const ReadOptions& options,
                                                   GraphFormat format) {
    const bool sif = format == GraphFormat::sif;
    const std::string_view text = text_of(source);
    const bool comments = options.table.comments.value_or(true);
    // SIF's own rule: with any tab in the file, names may hold spaces.
    const char sif_delimiter = text.find('\t') != std::string_view::npos ? '\t' : ' ';
    Dialect dialect =
        detect_dialect(text, sif ? options.table.delimiter.value_or(sif_delimiter) : options.table.delimiter, comments);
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
