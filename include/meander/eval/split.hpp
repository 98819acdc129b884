#pragma once

#include <cstdint>

#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
#include <meander/graph/graph.hpp>

namespace meander {

struct SplitOptions {
    double test = 0.1;
    double valid = 0;
    bool keep_connected = true;
    std::uint64_t seed = 0;
    int threads = 0;

    [[nodiscard]] OptionFields declared() const {
        return {{test,
                 {.name = "test",
                  .help = "The share of the edges between distinct nodes to test on",
                  .range = Range::within_zero_and_one()}},
                {valid, {.name = "valid", .help = "The share to validate on", .range = Range::below_one()}},
                {keep_connected,
                 {.name = "keep_connected",
                  .help = "Keep a random spanning forest for training, so that every component stays connected"}}};
    }
};

struct EdgeSplit {
    /// On all the nodes, with all the self-loops.
    Graph train;
    EdgeList valid;
    EdgeList test;
};

/// Holds out random edges, with their weights and so their signs, in near-linear time.
[[nodiscard]] EdgeSplit split_edges(const Graph& graph, const SplitOptions& options = {});

/// Removes the test edges that are training edges too, which no ranking of new pairs can find. Returns their number.
Index drop_known_test_edges(EdgeSplit& split);

/// The split that three graphs make, on the nodes of them all.
[[nodiscard]] EdgeSplit given_split(const Graph& train, const Graph& test, const Graph& valid = {}, int threads = 0);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/eval/detail/split.ipp>
#endif
