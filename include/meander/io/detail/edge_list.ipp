#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <meander/io/detail/edge_ids.hpp>
#include <meander/io/detail/edge_layout.hpp>
#include <meander/io/detail/edge_parser.hpp>
#include <meander/io/detail/edge_rows.hpp>
#include <meander/io/detail/name_table.hpp>
#include <meander/io/edge_list.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/io/table_format.hpp>

namespace meander {

namespace detail {

/// Joins the pieces' rows, which it takes.
inline EdgeRecords joined_records(std::span<EdgeList> lists, std::span<EdgeRows> pieces, Workspace& workspace) {
    EdgeRecords records;
    const auto take = [](auto& from, auto& to) {
        to.empty() ? void(to = std::move(from)) : void(to.insert(to.end(), from.begin(), from.end()));
        from = {};
    };
    std::vector<CodedEdges> types;
    for (EdgeRows& piece : pieces) types.push_back(std::move(piece.types));
    records.types.names = number_names(types, workspace);
    for (std::size_t k = 0; k < pieces.size(); ++k) {
        take(lists[k].pairs, records.edges.pairs);
        take(lists[k].weights, records.edges.weights);
        take(types[k].nodes, records.types.of);
        take(pieces[k].timestamps, records.timestamps);
    }
    return records;
}

/// Refuses a graph that the rows give, but their owner hardly meant.
inline void reject_doubtful_edges(const TableReader& table, const GraphLayout& layout, const ReadOptions& options,
                                  const NamedEdges& named, Workspace& workspace) {
    const auto is_known = [&](Index column) {
        return column < std::ssize(layout.header) && role_of(layout.header[column]) != Role::unknown;
    };
    if (layout.sides || options.triples || options.direction == Direction::directed) return;
    if ((!is_known(layout.source_column) || !is_known(layout.target_column)) && !options.bipartite)
        reject_separate_numberings(table.source(), named.names, named.lists);
    if (!options.direction) reject_lost_directions(table.source(), layout, named.names, named.lists, workspace);
}

}  // namespace detail

MEANDER_API GraphFile parse_edge_list(const Source& source, const ReadOptions& options) {
    const detail::TableReader table = detail::edge_table(source, options);
    GraphLayout layout = detail::choose_edge_layout(table, options);
    const detail::EdgeRowReader reader(table, layout, options);

    Workspace workspace(options.threads);
    std::vector<detail::RowReader> pieces = table.pieces(workspace.threads());
    std::vector<detail::EdgeRows> found(pieces.size(), detail::EdgeRows(source));
    workspace.for_each(std::ssize(pieces), [&](Index piece, Workspace&) {
        // On the thread's own stack, since neighbours in a vector would share cache lines.
        detail::RowReader rows = std::move(pieces[piece]);
        found[piece] = reader.read(rows);
        pieces[piece] = std::move(rows);
    });

    std::vector<detail::CodedEdges> coded;
    for (detail::EdgeRows& piece : found) coded.push_back(std::move(piece.ends));
    std::vector<std::string> ids = detail::number_names(coded, workspace);
    const auto is_text = [&](Index column) {
        return source.table && detail::holds_only_text(source.table->columns()[column]);
    };
    if (!options.literal_ids) detail::reject_missing_ids(source, ids);
    if (!options.literal_ids && !is_text(layout.source_column) && !is_text(layout.target_column))
        detail::merge_respelt_ids(source, ids, coded);
    detail::NamedEdges named = detail::named_edges(std::move(ids), coded, layout.sides);
    auto& [names, lists] = named;
    if (source.table)
        names = detail::with_id_types(names, source.table->columns()[layout.source_column],
                                      source.table->columns()[layout.target_column]);
    if (!options.table.comments && !source.table) detail::reject_commented_edges(table, layout, pieces, names);
    detail::reject_doubtful_edges(table, layout, options, named, workspace);

    const Direction direction =
        options.direction.value_or(options.triples ? Direction::directed : Direction::undirected);
    GraphFile file{.graph = Graph(names, lists, direction, workspace), .layout = std::move(layout)};
    if (table.header().empty() && !table.knows_header()) detail::reject_likely_header(table, file.layout, file.graph);
    for (const EdgeList& list : lists) {
        file.rows += list.size();
        file.zero_rows += std::count(list.weights.begin(), list.weights.end(), 0.0);
    }
    if (file.layout.type_column < 0 && file.layout.timestamp_column < 0 && !file.graph.has_repeats_in(lists))
        return file;
    EdgeRecords records = detail::joined_records(lists, found, workspace);
    // A column that was only guessed to hold times is left unread if it does not.
    file.untimed_rows =
        std::ssize(records.timestamps) - std::ranges::count_if(records.timestamps, detail::is_finite<double>);
    if (file.untimed_rows > 0) {
        records.timestamps = {};
        file.layout.timestamp_column = -1;
    }
    file.graph = file.graph.with_records(std::move(records));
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
