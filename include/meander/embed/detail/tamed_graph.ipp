#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <meander/embed/detail/tamed_graph.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API double damped_weight(double weight, double median) {
    const double ratio = std::clamp(std::abs(weight) / median, 1e-30, 1e300);
    return std::copysign(ratio == 1 ? 1 : std::log1p(ratio) / std::numbers::ln2, weight);
}

[[nodiscard]] inline Graph with_damped_weights(const Graph& graph) {
    if (!graph.weighted()) return graph;
    const double* const weights = graph.adjacency().valuePtr();
    std::vector<double> sizes(graph.adjacency().nonZeros());
    std::transform(weights, weights + sizes.size(), sizes.begin(), [](double weight) { return std::abs(weight); });
    const auto middle = sizes.begin() + std::ssize(sizes) / 2;
    std::nth_element(sizes.begin(), middle, sizes.end());
    const double median = *middle;
    sizes = std::vector<double>();
    return graph.reweighted([median](double weight) { return damped_weight(weight, median); });
}

/// Node 2u is u as a source, and 2u + 1 is u as a target. An arc joins its source to its target. The two roles of a
/// node are joined too, so that a walk can pass along arcs, and so that a node with arcs of one kind has both vectors.
[[nodiscard]] inline Graph with_two_roles(const Graph& directed, int threads) {
    require_graph_size(2.0 * static_cast<double>(directed.size()), static_cast<double>(directed.edge_count()));
    EdgeList edges = directed.edges();
    std::vector<bool> has_arcs(directed.size());
    for (auto& [source, target] : edges.pairs) {
        has_arcs[source] = has_arcs[target] = true;
        source = 2 * source;
        target = 2 * target + 1;
    }
    for (Node u = 0; u < directed.size(); ++u) {
        if (has_arcs[u] && directed.weight(u, u) == 0) edges.add({2 * u, 2 * u + 1}, 1);
    }
    if (!directed.weighted()) edges.weights.clear();
    return {NodeNames::numbered(2 * directed.size()), edges, Direction::undirected, threads};
}

MEANDER_API Graph tamed(const Graph& graph, int threads) {
    return graph.directed() ? with_two_roles(with_damped_weights(graph), threads) : with_damped_weights(graph);
}

}  // namespace meander::detail
