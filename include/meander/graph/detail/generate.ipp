#pragma once

#include <algorithm>
#include <cmath>

#include <meander/graph/generate.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/graph/planted.hpp>
#include <meander/graph/polarized.hpp>

namespace meander {

MEANDER_API PlantedGraph generate(GraphFamily family, const GenerateOptions& options) {
    using enum GraphFamily;

    const bool has_blocks = family == blocks || family == polarized;
    detail::check_options(options, {{family == karate, GenerateOptions::on_karate},
                                    {!has_blocks && family != lfr, GenerateOptions::unless_random},
                                    {!has_blocks && family != ring_of_cliques, GenerateOptions::without_blocks},
                                    {!has_blocks, GenerateOptions::without_skew},
                                    {family != polarized, GenerateOptions::without_signs}});
    const BlockModelOptions usual;
    const Node nodes = options.nodes.value_or(usual.nodes);
    const BlockModelOptions model{.nodes = nodes,
                                  .edges = options.edges.value_or(Index{10} * nodes),
                                  .blocks = options.blocks.value_or(family == polarized ? 2 : usual.blocks),
                                  .mixing = options.mixing.value_or(usual.mixing),
                                  .skew = options.skew.value_or(usual.skew),
                                  .seed = options.seed,
                                  .threads = options.threads};

    const double degree = 2 * static_cast<double>(model.edges) / nodes;
    const auto side = static_cast<Node>(std::sqrt(nodes));
    switch (family) {
        case blocks:
            return block_model(model);
        case lfr:
            return lfr_graph({.nodes = nodes,
                              .mean_degree = degree,
                              .largest_degree = static_cast<Node>(std::min<double>(3 * degree, nodes)),
                              .largest_community = std::max(nodes / 5, 10),
                              .mixing = model.mixing,
                              .seed = model.seed});
        case polarized:
            return polarized_graph(model, options.noise.value_or(0.05));
        case ring_of_cliques:
            return meander::ring_of_cliques(model.blocks, nodes / model.blocks);
        case karate:
            return karate_club();
        case path:
            return {path_graph(nodes), {}};
        case cycle:
            return {cycle_graph(nodes), {}};
        case star:
            return {star_graph(nodes), {}};
        case complete:
            return {complete_graph(nodes), {}};
        case bipartite:
            return {complete_bipartite_graph(nodes / 2, nodes - nodes / 2), {}};
        default:
            return {grid_graph(side, side), {}};
    }
}

}  // namespace meander
