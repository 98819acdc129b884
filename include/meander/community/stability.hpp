/// Markov Stability (Delvenne, Yaliraki and Barahona, 2010): the partition with the most autocovariance within its
/// communities at one time. Longer times give larger communities.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>

namespace meander {

struct StabilityOptions {
    double time = 1;
    /// To first order in the time, stability is modularity with the resolution 1 / time, and takes linear memory. The
    /// exact one takes 32 bytes for each pair of nodes.
    bool linearized = true;
    /// Of the Leiden algorithm. Each improves on the one before.
    int passes = 2;
    /// See CommunityOptions. It is for the linearized one, and makes one pass.
    std::optional<bool> batched{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
};

struct Partition {
    /// Each node's community, which is connected, from 0 to count - 1.
    std::vector<Node> labels{};
    Index count = 0;
    double time = 0;
    double stability = 0;
};

[[nodiscard]] Partition markov_stability(const Graph& graph, const StabilityOptions& options = {});

namespace detail {

inline constexpr Index most_nodes_for_exact_scan = 1000;

}  // namespace detail

struct ScanOptions {
    /// Ascending. Unless given, half octaves from 1/32, or the graph's density if that is less, to 256, ending early
    /// when each component is one community.
    std::vector<double> times{};
    /// Unless given, exact up to most_nodes_for_exact_scan.
    std::optional<bool> linearized{};
    /// At each time.
    Index runs = 8;
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
};

struct StabilityScan {
    /// The best at each time.
    std::vector<Partition> partitions{};
    /// The mean variation of information from it to the other runs, and to the best at the times beside it.
    std::vector<double> among_runs{};
    std::vector<double> across_times{};
    /// Positions of the distinct partitions at which both are low, the most robust first.
    std::vector<Index> robust{};
};

/// Looks for the times at which repeated runs agree, and so do neighbouring times (Lambiotte et al., 2014).
[[nodiscard]] StabilityScan scan_stability(const Graph& graph, const ScanOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/community/detail/stability.ipp>
#endif
