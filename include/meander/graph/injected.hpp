/// Plants anomalies of several sizes in a graph with features (after Ding, Li, Bhanushali and Liu, 2019).
#pragma once

#include <cstdint>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/features.hpp>

namespace meander {

struct InjectOptions {
    struct Groups {
        Index count = 0;
        Index size = 0;
    };
    std::vector<Groups> groups{{100, 1}, {10, 5}, {3, 15}, {1, 75}};
    /// The chance that two nodes of a group are joined.
    double density = 0.7;
    /// Each anomalous node takes the features of the farthest of this many random nodes.
    int candidates = 50;
    std::uint64_t seed = 0;
};

struct InjectedGraph {
    Graph graph;
    Features features;
    /// For each node, its group or -1, and the size of that group or 0.
    std::vector<Node> groups;
    std::vector<Node> sizes;
};

[[nodiscard]] InjectedGraph inject_anomalies(const Graph& graph, const Features& features,
                                             const InjectOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/injected.ipp>
#endif
