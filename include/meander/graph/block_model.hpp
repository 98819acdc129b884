/// Seeded random graphs with planted groups, in time proportional to their edges.
#pragma once

#include <cstdint>

#include <meander/core/config.hpp>
#include <meander/graph/families.hpp>

namespace meander {

struct BlockModelOptions {
    Node nodes = 1000;
    /// Pairs drawn. Repeats and self-loops are dropped, so a dense graph ends up with fewer.
    Index edges = 10000;
    /// Groups of equal size; 1 gives a random graph.
    Node blocks = 10;
    /// The share of edges drawn without regard to the blocks.
    double mixing = 0.2;
    /// Expected degrees follow a power law with exponent 1 + 1 / skew: 0 makes them equal, and 0.5 to 0.7 is typical
    /// of social networks.
    double skew = 0.5;
    std::uint64_t seed = 0;
    int threads = 0;
};

/// A degree-corrected block model (Karrer and Newman, 2011). Nodes are numbered at random, as in real files, so that
/// the numbering reveals nothing and flatters no cache.
[[nodiscard]] PlantedGraph block_model(const BlockModelOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/block_model.ipp>
#endif
