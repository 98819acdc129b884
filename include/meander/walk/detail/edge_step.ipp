#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <meander/walk/detail/edge_step.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API EdgeStep::EdgeStep(const Graph& graph)
    : graph_(graph),
      forward_(graph.shared_adjacency(), graph.largest_weight()),
      backward_(graph.directed() ? SparseOperator(reversed_arcs(graph.adjacency()), graph.largest_weight()) : forward_),
      sparse_steps_(affordable_steps(graph)) {
    auto degrees = std::make_shared<Degrees>(Degrees{std::vector<double>(size()), std::vector<double>(size())});
    double volume = 0;
    for (Index u = 0; u < size(); ++u) {
        double degree = 0;
        for (const double weight : graph.weights(u)) degree += std::abs(weight);
        degree /= graph.largest_weight();
        const bool representable = is_finite(degree) && degree * std::numeric_limits<float>::max() >= 1;
        require(graph.weights(u).empty() || representable, "the weights at node '", graph.names()[u],
                "' are out of range: each node's must sum to a finite number above 1e-38 times the largest weight, ",
                graph.largest_weight());
        degrees->inverse[u] = degree > 0 ? 1 / degree : 0;
        degrees->share[u] = degree;
        volume += degree;
    }
    for (double& share : degrees->share) share = volume > 0 ? share / volume : 0;
    degrees_ = std::move(degrees);
}

MEANDER_API Index EdgeStep::affordable_steps(const Graph& graph) {
    // Following an edge for one column costs as much as this many entries of a product, for each of its columns.
    constexpr double scatter_cost = 64;
    constexpr Index most = 16;
    const auto entries = static_cast<double>(graph.adjacency().nonZeros());
    double branching = 0;
    for (Index u = 0; u < graph.size(); ++u)
        branching += std::pow(graph.neighbors(u).size(), 2) / std::max(entries, 1.0);
    Index steps = 1;
    while (steps < most && scatter_cost * std::pow(branching, steps) < static_cast<double>(graph.size())) ++steps;
    return steps;
}

}  // namespace meander::detail
