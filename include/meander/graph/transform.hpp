/// Graphs made from other graphs.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <meander/graph/graph.hpp>

namespace meander {

/// The graph on the given nodes, with node k being nodes[k]. With all the nodes, it is a renumbering.
[[nodiscard]] inline Graph subgraph(const Graph& graph, std::span<const Node> nodes, Workspace& workspace) {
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
    return {names, lists, graph.direction(), workspace};
}

namespace detail {

/// The names in either list, in the order that a file of them all would give.
[[nodiscard]] inline NodeNames merged_names(const NodeNames& a, const NodeNames& b) {
    const NodeNames all = appended_names(a, b);
    return all.select(all.in_order());
}

}  // namespace detail

/// The graph's edges, with nodes numbered as in `names`, which must include the graph's own.
[[nodiscard]] inline EdgeList edges_among(const Graph& graph, const NodeNames& names) {
    std::vector<Node> position;
    for (Node u = 0; u < graph.size(); ++u) {
        const std::optional<Node> same = names.match(graph.names(), u);
        position.push_back(same ? *same : names.at(graph.names().unique(u)));
    }
    EdgeList edges = graph.edges();
    for (NodePair& pair : edges.pairs) pair = {position[pair.source], position[pair.target]};
    return edges;
}

/// The same edges on more nodes.
[[nodiscard]] inline Graph with_names(const Graph& graph, const NodeNames& names, int threads = 0) {
    return names == graph.names() ? graph : Graph(names, edges_among(graph, names), graph.direction(), threads);
}

/// With each arc turned round.
[[nodiscard]] inline Graph reversed(const Graph& graph, int threads = 0) {
    if (!graph.directed()) return graph;
    EdgeList arcs = graph.edges();
    for (NodePair& pair : arcs.pairs) std::swap(pair.source, pair.target);
    return {graph.names(), arcs, Direction::directed, threads};
}

/// A pair with arcs both ways gets the mean of their weights.
[[nodiscard]] inline Graph without_directions(const Graph& graph, int threads = 0) {
    return graph.directed() ? Graph(graph.names(), graph.edges(), Direction::undirected, threads) : graph;
}

struct Neighbor {
    std::string name;
    double weight = 1;
};

/// The graph with one more node, which comes last and has edges to the given nodes. If there are two sides, its
/// name is "side:name".
[[nodiscard]] inline Graph with_node(const Graph& graph, const std::string& name,
                                     const std::vector<Neighbor>& neighbors, int threads = 0) {
    require(!graph.names().contains(name), "two nodes are named '", name, "'");
    EdgeList edges = graph.edges();
    for (const Neighbor& neighbor : neighbors) {
        edges.add({static_cast<Node>(graph.size()), graph.names().at(neighbor.name)}, neighbor.weight);
    }
    return {appended_names(graph.names(), NodeNames({name})), edges, graph.direction(), threads};
}

/// The graph with the magnitude of each weight.
[[nodiscard]] inline Graph without_signs(const Graph& graph) {
    return graph.negative_edge() ? graph.reweighted([](double weight) { return std::abs(weight); }) : graph;
}

/// Rows that belong to the nodes `from`, rearranged for the nodes `to`. A node that had none gets zeros.
template <Real Scalar>
[[nodiscard]] Matrix<Scalar> rows_by_name(const Matrix<Scalar>& rows, const NodeNames& from, const NodeNames& to) {
    require(rows.rows() == from.size(), "there are ", rows.rows(), " rows for ", from.size(), " nodes");
    Matrix<Scalar> arranged;
    arranged.setZero(to.size(), rows.cols());
    for (Index node = 0; node < to.size(); ++node) {
        if (const auto old = from.match(to, node))
            std::copy_n(view(rows).row(*old), rows.cols(), view(arranged).row(node));
    }
    return arranged;
}

}  // namespace meander
