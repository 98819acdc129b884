/// Drawing actual walks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <meander/core/random.hpp>
#include <meander/graph/graph.hpp>
#include <meander/walk/walk.hpp>

namespace meander {

/// A walk whose `sampler()` draws the next node from (previous, current, random). At the start, previous is -1.
template <class W>
concept SampledWalk = Stationary<W> && !Signed<W> && requires(const W& walk, Node node, Random& random) {
    { walk.sampler()(node, node, random) } -> std::same_as<Node>;
};

/// Follows an edge in proportion to its weight. A node without edges stays where it is.
class EdgeSampler {
public:
    explicit EdgeSampler(Graph graph)
        : graph_(std::move(graph)), running_(graph_.weighted() ? graph_.adjacency().nonZeros() : 0) {
        for (Index u = 0; graph_.weighted() && u < graph_.size(); ++u) {
            std::partial_sum(graph_.weights(u).begin(), graph_.weights(u).end(), running_.begin() + offset(u));
        }
    }

    [[nodiscard]] const Graph& graph() const { return graph_; }

    Node operator()(Node /*previous*/, Node current, Random& random) const {
        const std::span<const Node> neighbors = graph_.neighbors(current);
        if (neighbors.empty()) return current;
        if (running_.empty()) return neighbors[random.below(std::ssize(neighbors))];
        const std::span<const double> sums(&running_[offset(current)], neighbors.size());
        return neighbors[std::upper_bound(sums.begin(), sums.end() - 1, random.uniform() * sums.back()) - sums.begin()];
    }

private:
    [[nodiscard]] Index offset(Index node) const { return graph_.adjacency().outerIndexPtr()[node]; }

    Graph graph_;
    std::vector<double> running_;
};

namespace detail {

/// Fills `paths` with consecutive walks of `length` nodes, each of whose first node is already there.
/// The walks advance together, so that their cache misses overlap.
template <std::invocable<Node, Node, Random&> Sampler>
void continue_walks(const Sampler& sampler, std::span<Node> paths, Index length, Random& random) {
    for (Index step = 1; step < length; ++step) {
        for (Index k = step; k < std::ssize(paths); k += length) {
            paths[k] = sampler(step > 1 ? paths[k - 2] : -1, paths[k - 1], random);
        }
    }
}

}  // namespace detail

struct WalkOptions {
    Index walks_per_node = 10;
    /// Nodes in each walk.
    Index length = 80;
    std::uint64_t seed = 0;
    int threads = 0;
};

using Walks = Eigen::Matrix<Node, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign>;

/// One walk in each row, for use elsewhere; row r starts at node r modulo the number of nodes.
template <SampledWalk W>
[[nodiscard]] Walks sample_walks(const W& walk, const WalkOptions& options = {}) {
    detail::require(options.walks_per_node >= 1 && options.length >= 1, "cannot draw ", options.walks_per_node,
                    " walks of length ", options.length);
    detail::require_memory(4.0 * static_cast<double>(walk.size()) * static_cast<double>(options.walks_per_node) *
                               static_cast<double>(options.length),
                           "storing the walks", "ask for fewer or shorter ones");
    const auto sampler = walk.sampler();
    Walks walks(walk.size() * options.walks_per_node, options.length);
    Workspace(options.threads).for_ranges(walks.rows(), 32, [&](Index begin, Index end) {
        Random random(options.seed, begin);
        for (Index row = begin; row < end; ++row) walks(row, 0) = static_cast<Node>(row % walk.size());
        detail::continue_walks(sampler, std::span(&walks(begin, 0), (end - begin) * options.length), options.length,
                               random);
    });
    return walks;
}

}  // namespace meander
