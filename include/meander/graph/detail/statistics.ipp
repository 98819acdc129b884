#pragma once

#include <algorithm>
#include <vector>

#include <meander/graph/components.hpp>
#include <meander/graph/statistics.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API GraphStatistics statistics(const Graph& graph) {
    GraphStatistics result;
    if (graph.size() == 0) return result;
    std::vector<Index> degrees(graph.size());
    const EdgeList edges = graph.edges();
    for (Index e = 0; e < edges.size(); ++e) {
        const auto [u, v] = edges.pairs[e];
        ++degrees[u];
        degrees[v] += u != v ? 1 : 0;
        result.negative_edges += edges.weights[e] < 0 ? 1 : 0;
        result.total_weight += edges.weights[e];
    }
    const Components components = connected_components(graph);
    result.largest_degree = std::ranges::max(degrees);
    result.isolated_nodes = std::ranges::count(degrees, 0);
    result.components = components.count();
    result.largest_component = std::ranges::max(components.sizes);
    return result;
}

}  // namespace meander
