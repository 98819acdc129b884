/// Seeded random graphs whose communities are unequal or nested, in time proportional to their edges.
#pragma once

#include <cstdint>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/families.hpp>

namespace meander {

/// A graph with its groups at each level, coarsest first.
struct NestedGraph {
    Graph graph;
    std::vector<std::vector<Node>> levels;
};

/// Blocks of the given sizes, in which pairs are joined with the chance `inside`, and otherwise with `between`.
[[nodiscard]] PlantedGraph unequal_blocks(const std::vector<Node>& sizes, double inside, double between,
                                          std::uint64_t seed = 0);

/// The shape {4, 4, 40} is 4 groups of 4 groups of 40 nodes. There is a chance for each entry: the first for pairs
/// that share no group, and the last for pairs in one of the smallest.
[[nodiscard]] NestedGraph nested_blocks(const std::vector<Node>& shape, const std::vector<double>& chances,
                                        std::uint64_t seed = 0);

struct LfrOptions {
    Node nodes = 1000;
    double mean_degree = 15;
    /// Degrees follow a power law with exponent 2.5, up to this.
    Node largest_degree = 50;
    /// Sizes follow a power law with exponent 1.5.
    Node smallest_community = 10;
    Node largest_community = 200;
    /// The share of each node's edges that leave its community.
    double mixing = 0.3;
    std::uint64_t seed = 0;
};

/// In the style of Lancichinetti, Fortunato and Radicchi (2008). Nodes are numbered at random.
[[nodiscard]] PlantedGraph lfr_graph(const LfrOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/planted.ipp>
#endif
