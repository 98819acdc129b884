/// Graphs made from other graphs.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>

namespace meander {

/// The graph on the given nodes, with node k being nodes[k]. With all the nodes, it is a renumbering.
[[nodiscard]] Graph subgraph(const Graph& graph, std::span<const Node> nodes, Workspace& workspace);

/// The graph's edges, with nodes numbered as in `names`, which must include the graph's own.
[[nodiscard]] EdgeList edges_among(const Graph& graph, const NodeNames& names);

/// The same edges on more nodes.
/// It keeps its edges' types and times, and its nodes' types unless there are new nodes.
[[nodiscard]] Graph with_names(const Graph& graph, const NodeNames& names, int threads = 0);

/// With each arc turned round.
[[nodiscard]] Graph reversed(const Graph& graph, int threads = 0);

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
[[nodiscard]] Graph with_node(const Graph& graph, const std::string& name, const std::vector<Neighbor>& neighbors,
                              int threads = 0);

/// The graph with the magnitude of each weight.
[[nodiscard]] inline Graph without_signs(const Graph& graph) {
    return graph.negative_edge() ? graph.reweighted([](double weight) { return std::abs(weight); }) : graph;
}

/// Rows that belong to the nodes `from`, rearranged for the nodes `to`. A node that had none gets zeros.
template <Real Scalar>
[[nodiscard]] Matrix<Scalar> rows_by_name(const Matrix<Scalar>& rows, const NodeNames& from, const NodeNames& to) {
    detail::require(rows.rows() == from.size(), "there are ", rows.rows(), " rows for ", from.size(), " nodes");
    Matrix<Scalar> arranged;
    arranged.setZero(to.size(), rows.cols());
    for (Index node = 0; node < to.size(); ++node) {
        if (const auto old = from.match(to, node))
            std::copy_n(view(rows).row(*old), rows.cols(), view(arranged).row(node));
    }
    return arranged;
}

namespace detail {

/// The names in either list, in the order that a file of them all would give.
[[nodiscard]] NodeNames merged_names(const NodeNames& a, const NodeNames& b);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/transform.ipp>
#endif
