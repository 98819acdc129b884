#pragma once

#include <map>
#include <tuple>
#include <utility>

#include <meander/graph/relations.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API Graph Relation::graph(const NodeNames& names, int threads) const {
    EdgeList weighted = arcs.edges;
    weighted.weights.resize(weighted.size(), 1);
    return {names, weighted, Direction::directed, threads};
}

MEANDER_API Types node_types_or_sides(const Graph& graph) {
    if (graph.node_types() != nullptr) return *graph.node_types();
    if (!graph.names().two_sided()) return {};
    const Sides& sides = graph.names().sides();
    return {NodeNames({sides.names[0], sides.names[1]}), {sides.of_node.begin(), sides.of_node.end()}};
}

MEANDER_API std::vector<Relation> relations(const Graph& graph) {
    // Rows that only repeat say nothing about relations, and the matrix has merged them by the usual rule.
    const bool listed = graph.has_edge_types() || graph.has_timestamps();
    const EdgeRecords merged{.edges = listed ? EdgeList() : graph.edges()};
    const EdgeRecords& rows = listed ? *graph.records() : merged;
    const Types kinds = node_types_or_sides(graph);
    const auto kind = [&](Node u) { return kinds.empty() ? 0 : kinds.of[u]; };

    // By the edges' type or their ends' types, and then by direction.
    std::map<std::tuple<Node, Node, bool>, Relation> found;
    for (Index row = 0; row < rows.size(); ++row) {
        detail::checkpoint(row);
        if (rows.edges.weight(row) == 0) continue;
        auto [u, v] = rows.edges.pairs[row];
        if (!graph.directed() && kind(u) > kind(v)) std::swap(u, v);
        const bool symmetric = !graph.directed() && kind(u) == kind(v);
        const auto add = [&](NodePair arc, bool backward, NodePair ends) {
            const auto key = rows.types.empty() ? std::tuple(kind(ends.source), kind(ends.target), backward)
                                                : std::tuple(rows.types.of[row], 0, backward);
            const auto [entry, fresh] = found.try_emplace(key);
            Relation& relation = entry->second;
            if (fresh) {
                relation.name = !rows.types.empty() ? rows.types.names[rows.types.of[row]]
                                : kinds.empty()     ? ""
                                                    : detail::concat(kinds.names[kind(ends.source)], '-',
                                                                     kinds.names[kind(ends.target)]);
                relation.backward = backward;
                relation.arcs.types.names = rows.types.names;
            }
            relation.arcs.add(rows, row, arc);
        };
        add({u, v}, false, {u, v});
        if (!symmetric || u != v) add({v, u}, !symmetric, {u, v});
    }
    std::vector<Relation> all;
    for (auto& entry : found) all.push_back(std::move(entry.second));
    return all;
}

MEANDER_API Graph counted(const Graph& graph, int threads) {
    if (graph.records() == nullptr) return graph.reweighted([](double) { return 1.0; });
    const EdgeList& rows = graph.records()->edges;
    EdgeList ones;
    for (Index row = 0; row < rows.size(); ++row) {
        const auto [u, v] = rows.pairs[row];
        ones.add(graph.directed() || u < v ? NodePair{u, v} : NodePair{v, u}, rows.weight(row) != 0 ? 1 : 0);
    }
    const Graph plain(graph.names(), ones, graph.direction(), threads);
    return graph.node_types() != nullptr ? plain.with_node_types(*graph.node_types()) : plain;
}

MEANDER_API std::string left_out(const Graph& graph, Uses uses) {
    std::vector<std::string_view> parts;
    if (graph.has_edge_types() && !uses.edge_types) parts.emplace_back("edge types");
    if (graph.node_types() != nullptr && !uses.node_types) parts.emplace_back("node types");
    if (graph.has_timestamps() && !uses.timestamps) parts.emplace_back("timestamps");
    std::string text;
    for (std::size_t k = 0; k < parts.size(); ++k)
        text += detail::concat(k == 0 ? "" : k + 1 < parts.size() ? ", " : " and ", parts[k]);
    return text;
}

}  // namespace meander
