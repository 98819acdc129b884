/// The generated graphs behind one call, for programs that choose at run time.
#pragma once

#include <array>
#include <cmath>
#include <optional>

#include <meander/core/options.hpp>
#include <meander/graph/planted.hpp>
#include <meander/graph/polarized.hpp>

namespace meander {

enum class GraphFamily : std::uint8_t {
    blocks,
    lfr,
    polarized,
    ring_of_cliques,
    karate,
    path,
    cycle,
    star,
    complete,
    bipartite,
    grid
};

constexpr std::array<std::string_view, 11> names_of(GraphFamily) {
    return {"blocks", "lfr",  "polarized", "ring-of-cliques", "karate", "path",
            "cycle",  "star", "complete",  "bipartite",       "grid"};
}

/// See BlockModelOptions. An option that the family does not have is refused.
struct GenerateOptions {
    /// 1,000, and rounded down to fill a ring or a square grid.
    std::optional<Node> nodes{};
    /// Ten for each node.
    std::optional<Index> edges{};
    /// 10 groups or cliques, or 2 factions.
    std::optional<Node> blocks{};
    std::optional<double> mixing{};
    std::optional<double> skew{};
    /// The share of a polarized graph's edges with the wrong sign: 0.05.
    std::optional<double> noise{};
    std::uint64_t seed = 0;
    int threads = 0;
};

/// The groups are empty for a family that has none.
[[nodiscard]] inline PlantedGraph generate(GraphFamily family, const GenerateOptions& options = {}) {
    using enum GraphFamily;
    const std::string when = concat("on a ", name_of(family), " graph");
    const bool has_blocks = family == blocks || family == polarized;
    detail::refuse(options.nodes && family == karate, "nodes", when);
    detail::refuse(options.edges && !has_blocks && family != lfr, "edges", when);
    detail::refuse(options.mixing && !has_blocks && family != lfr, "mixing", when);
    detail::refuse(options.blocks && !has_blocks && family != ring_of_cliques, "blocks", when);
    detail::refuse(options.skew && !has_blocks, "skew", when);
    detail::refuse(options.noise && family != polarized, "noise", when);
    const BlockModelOptions usual;
    const Node nodes = options.nodes.value_or(usual.nodes);
    const BlockModelOptions model{.nodes = nodes,
                                  .edges = options.edges.value_or(Index{10} * nodes),
                                  .blocks = options.blocks.value_or(family == polarized ? 2 : usual.blocks),
                                  .mixing = options.mixing.value_or(usual.mixing),
                                  .skew = options.skew.value_or(usual.skew),
                                  .seed = options.seed,
                                  .threads = options.threads};
    require(nodes >= 1 && model.blocks >= 1, "there must be at least one node and one block");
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
