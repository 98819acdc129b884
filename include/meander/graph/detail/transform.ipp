#pragma once

#include <optional>
#include <utility>

#include <meander/graph/transform.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API NodeNames merged_names(const NodeNames& a, const NodeNames& b) {
    const NodeNames all = appended_names(a, b);
    return all.select(all.in_order());
}

/// Gives `to` the records and the node types of `from`, whose node u is position[u] there, or is gone if that is -1.
inline Graph with_extras_of(const Graph& from, Graph to, std::span<const Node> position) {
    if (const EdgeRecords* const records = from.records()) {
        EdgeRecords kept{.types = {.names = records->types.names}};
        for (Index row = 0; row < records->size(); ++row) {
            const NodePair pair{position[records->edges.pairs[row].source], position[records->edges.pairs[row].target]};
            if (pair.source >= 0 && pair.target >= 0) kept.add(*records, row, pair);
        }
        to = to.with_records(std::move(kept));
    }
    if (from.node_types() == nullptr || to.size() > from.size()) return to;
    Types types{from.node_types()->names, std::vector<Node>(to.size())};
    for (Node u = 0; u < from.size(); ++u) {
        if (position[u] >= 0) types.of[position[u]] = from.node_types()->of[u];
    }
    return to.with_node_types(std::move(types));
}

inline std::vector<Node> positions_among(const NodeNames& own, const NodeNames& names) {
    std::vector<Node> position;
    for (Node u = 0; u < own.size(); ++u) {
        const std::optional<Node> same = names.match(own, u);
        position.push_back(same ? *same : names.at(own.unique(u)));
    }
    return position;
}

}  // namespace detail

MEANDER_API Graph subgraph(const Graph& graph, std::span<const Node> nodes, Workspace& workspace) {
    std::vector<Node> position(graph.size(), -1);
    const NodeNames names = graph.names().select(nodes);
    for (Node k = 0; k < names.size(); ++k) position[nodes[k]] = k;
    constexpr Index rows_per_list = 8192;
    std::vector<EdgeList> lists(detail::ceil_div(graph.size(), rows_per_list));
    workspace.for_ranges(graph.size(), rows_per_list, [&](Index begin, Index end) {
        EdgeList list;
        for (Index u = begin; u < end; ++u) {
            for (std::size_t k = 0; position[u] >= 0 && k < graph.neighbors(u).size(); ++k) {
                const Node v = graph.neighbors(u)[k];
                if ((v < u && !graph.directed()) || position[v] < 0) continue;
                list.pairs.push_back({position[u], position[v]});
                if (graph.weighted()) list.weights.push_back(graph.weights(u)[k]);
            }
        }
        lists[begin / rows_per_list] = std::move(list);
    });
    return detail::with_extras_of(graph, {names, lists, graph.direction(), workspace}, position);
}

MEANDER_API Graph with_names(const Graph& graph, const NodeNames& names, int threads) {
    if (names == graph.names()) return graph;
    const Graph plain(names, edges_among(graph, names), graph.direction(), threads);
    return graph.records() == nullptr && graph.node_types() == nullptr
               ? plain
               : detail::with_extras_of(graph, plain, detail::positions_among(graph.names(), names));
}

MEANDER_API EdgeList edges_among(const Graph& graph, const NodeNames& names) {
    const std::vector<Node> position = detail::positions_among(graph.names(), names);
    EdgeList edges = graph.edges();
    for (NodePair& pair : edges.pairs) pair = {position[pair.source], position[pair.target]};
    return edges;
}

MEANDER_API Graph reversed(const Graph& graph, int threads) {
    if (!graph.directed()) return graph;
    EdgeList arcs = graph.edges();
    for (NodePair& pair : arcs.pairs) std::swap(pair.source, pair.target);
    return {graph.names(), arcs, Direction::directed, threads};
}

MEANDER_API Graph with_node(const Graph& graph, const std::string& name, const std::vector<Neighbor>& neighbors,
                            int threads) {
    detail::require(!graph.names().contains(name), "two nodes are named '", name, "'");
    EdgeList edges = graph.edges();
    for (const Neighbor& neighbor : neighbors) {
        edges.add({static_cast<Node>(graph.size()), graph.names().at(neighbor.name)}, neighbor.weight);
    }
    return {appended_names(graph.names(), NodeNames({name})), edges, graph.direction(), threads};
}

}  // namespace meander
