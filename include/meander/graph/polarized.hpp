#pragma once

#include <meander/graph/block_model.hpp>

namespace meander {

/// A block model whose blocks are factions: edges are positive within one and negative between two, except that a
/// share `noise` of them has the other sign. Two factions without noise are perfectly balanced.
[[nodiscard]] inline PlantedGraph polarized_graph(const BlockModelOptions& options = {.blocks = 2},
                                                  double noise = 0.05) {
    require(noise >= 0 && noise <= 1, "noise must be from 0 to 1, not ", noise);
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
