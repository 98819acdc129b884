/// The generated graphs behind one call, for programs that choose at run time.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
#include <meander/graph/families.hpp>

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
    std::optional<Node> nodes{};
    std::optional<Index> edges{};
    std::optional<Node> blocks{};
    std::optional<double> mixing{};
    std::optional<double> skew{};
    std::optional<double> noise{};
    std::uint64_t seed = 0;
    int threads = 0;

    static constexpr Situation on_karate = "on the karate club";
    static constexpr Situation unless_random = "on a graph that is not random";
    static constexpr Situation without_blocks = "on a family other than blocks, polarized and ring-of-cliques";
    static constexpr Situation without_skew = "on a family other than blocks and polarized";
    static constexpr Situation without_signs = "on a family other than polarized";

    [[nodiscard]] OptionFields declared() const {
        return {{nodes,
                 {.name = "nodes",
                  .help = "1000 by default; rounded down to fill a ring or a square grid",
                  .range = {1},
                  .unused = {on_karate}}},
                {edges,
                 {.name = "edges",
                  .help = "Pairs to draw (blocks, lfr, polarized); ten for each node by default",
                  .range = {0},
                  .unused = {unless_random}}},
                {blocks,
                 {.name = "blocks",
                  .help = "Groups or cliques, 10 by default; or factions, 2",
                  .range = {1},
                  .unused = {without_blocks}}},
                {mixing,
                 {.name = "mixing",
                  .help = "The share of edges that ignore the blocks (0.2)",
                  .range = {0, 1},
                  .unused = {unless_random}}},
                {skew,
                 {.name = "skew",
                  .help = "0 for equal degrees, 0.7 for large hubs (0.5)",
                  .range = Range::below_one(),
                  .unused = {without_skew}}},
                {noise,
                 {.name = "noise",
                  .help = "The share of edges with the wrong sign (polarized; 0.05)",
                  .range = {0, 1},
                  .unused = {without_signs}}}};
    }
};

/// The groups are empty for a family that has none.
[[nodiscard]] PlantedGraph generate(GraphFamily family, const GenerateOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/generate.ipp>
#endif
