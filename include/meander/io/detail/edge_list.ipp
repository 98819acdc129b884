#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <meander/io/detail/edge_layout.hpp>
#include <meander/io/detail/edge_parser.hpp>
#include <meander/io/detail/name_table.hpp>
#include <meander/io/edge_list.hpp>
#include <meander/io/table_format.hpp>

namespace meander {

MEANDER_API GraphFile parse_edge_list(const Source& source, const ReadOptions& options) {
    const detail::Table table = detail::edge_table(source, options);
    GraphLayout layout = detail::choose_edge_layout(table, options);
    const detail::EdgeParser parser(table, layout, options);

    Workspace workspace(options.threads);
    std::vector<detail::RowReader> pieces = table.pieces(workspace.threads());
    std::vector<detail::CodedEdges> coded(pieces.size(), detail::CodedEdges(source));
    workspace.for_each(std::ssize(pieces), [&](Index piece, Workspace&) {
        // On the thread's own stack, since neighbours in a vector would share cache lines.
        detail::RowReader rows = std::move(pieces[piece]);
        detail::CodedEdges own = std::move(coded[piece]);
        own.edges.pairs.reserve(rows.after_this_row().size() / 8);
        detail::prefer_huge_pages(own.edges.pairs.data(), static_cast<Index>(own.edges.pairs.capacity()));
        parser.for_each_edge(rows, [&, weighted = layout.weighted](auto from, auto to, double weight) {
            if (!weighted && weight == 0) return own.add_node(from);
            own.add_edge(from, to);
            if (weighted) own.edges.weights.push_back(weight);
        });
        pieces[piece] = std::move(rows);
        coded[piece] = std::move(own);
    });
    const auto [names, lists] = detail::resolve_names(coded, layout.sides, workspace);
    if (!options.table.comments) detail::reject_commented_edges(table, layout, pieces, names);
    detail::reject_respelt_numbers(source, names, lists);
    const auto is_known = [&](Index column) {
        return column < std::ssize(layout.header) && detail::role_of(layout.header[column]) != detail::Role::unknown;
    };
    if ((!is_known(layout.source_column) || !is_known(layout.target_column)) && !layout.sides && !options.bipartite &&
        options.direction != Direction::directed)
        detail::reject_separate_numberings(source, names, lists);

    GraphFile file{.graph = Graph(names, lists, options.direction.value_or(Direction::undirected), workspace),
                   .layout = std::move(layout)};
    if (table.header().empty() && !options.table.header) detail::reject_likely_header(table, file.layout, file.graph);
    for (const EdgeList& list : lists) {
        file.rows += list.size();
        file.zero_rows += std::count(list.weights.begin(), list.weights.end(), 0.0);
    }
    return file;
}

MEANDER_API void write_edge_list(OutputFile& file, const Graph& graph, bool keep_isolated, Workspace& workspace) {
    const bool tabular = extension_of(file.path()) == ".csv" || extension_of(file.path()) == ".tsv";
    const TableFormat format = tabular ? TableFormat(file.path()) : TableFormat(' ');
    const NodeNames& names = graph.names();
    std::vector<bool> isolated(graph.size(), keep_isolated);
    for (Node u = 0; keep_isolated && u < graph.size(); ++u) {
        for (const Node v : graph.neighbors(u)) isolated[u] = isolated[v] = false;
    }
    const bool weighted = graph.weighted() || std::find(isolated.begin(), isolated.end(), true) != isolated.end();
    const auto add_row = [&](std::string& text, std::string_view source, std::string_view target, const auto& weight) {
        weighted ? format.add_row(text, source, target, weight) : format.add_row(text, source, target);
    };
    const auto add_edge = [&](std::string& text, Index u, Index v, double weight) {
        if (names.side(u) > names.side(v)) std::swap(u, v);
        detail::require(!names.two_sided() || names.side(u) != names.side(v), "an edge list cannot hold the edge ",
                        graph.describe({static_cast<Node>(u), static_cast<Node>(v)}), " within one side");
        add_row(text, names[u], names[v], weight);
    };
    std::string header = names.two_sided() ? "% bip\n" : "";
    if (names.two_sided()) {
        add_row(header, names.sides().names[0], names.sides().names[1], "weight");
    } else if (tabular) {
        add_row(header, "source", "target", "weight");
    }
    file.write(header);
    file.write_rows(graph.size(), workspace, [&](Index u, std::string& text) {
        if (isolated[u]) {
            const Node across = names.side(u) == 0 ? names.in_order().back() : names.in_order().front();
            add_edge(text, u, names.two_sided() ? across : u, 0);
        }
        for (std::size_t k = 0; k < graph.neighbors(u).size(); ++k) {
            const Node v = graph.neighbors(u)[k];
            if (graph.directed() || u <= v) add_edge(text, u, v, graph.weights(u)[k]);
        }
    });
}

}  // namespace meander
