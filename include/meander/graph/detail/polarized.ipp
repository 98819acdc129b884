#pragma once

#include <meander/core/random.hpp>
#include <meander/graph/polarized.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API PlantedGraph polarized_graph(const BlockModelOptions& options, double noise) {
    detail::require(noise >= 0 && noise <= 1, "noise must be from 0 to 1, not ", noise);
    PlantedGraph planted = block_model(options);
    EdgeList edges = planted.graph.edges();
    Random random(options.seed, -2);
    for (Index e = 0; e < edges.size(); ++e) {
        const bool allies = planted.groups[edges.pairs[e].source] == planted.groups[edges.pairs[e].target];
        edges.weights[e] = allies != (random.uniform() < noise) ? 1 : -1;
    }
    planted.graph = Graph(planted.graph.names(), edges, Direction::undirected, options.threads);
    return planted;
}

}  // namespace meander
