#pragma once

#include <cmath>
#include <compare>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <meander/core/error.hpp>
#include <meander/core/types.hpp>

namespace meander {

enum class Direction : std::uint8_t { undirected, directed };

struct NodePair {
    Node source = 0;
    Node target = 0;

    friend auto operator<=>(const NodePair&, const NodePair&) = default;
};

struct ScoredPair {
    Node source = 0;
    Node target = 0;
    float score = 0;

    friend bool operator==(const ScoredPair&, const ScoredPair&) = default;
};

namespace detail {

inline void require_nodes(std::span<const Node> nodes, Index size) {
    for (const Node node : nodes)
        require(node >= 0 && node < size, "node ", node, " is outside a graph of ", size, " nodes");
}

}  // namespace detail

struct EdgeList {
    std::vector<NodePair> pairs{};
    /// One per pair, or none for an unweighted list.
    std::vector<double> weights{};

    [[nodiscard]] Index size() const { return std::ssize(pairs); }
    [[nodiscard]] double weight(Index edge) const { return weights.empty() ? 1 : weights[edge]; }

    /// Of their magnitudes; 1 for an empty list.
    [[nodiscard]] double mean_weight() const {
        double sum = 0;
        for (const double each : weights) sum += std::abs(each);
        return weights.empty() ? 1 : sum / static_cast<double>(weights.size());
    }

    void add(NodePair pair, double weight) {
        pairs.push_back(pair);
        weights.push_back(weight);
    }
};

/// The positive edges for a sign of 1, and the negative ones for -1.
[[nodiscard]] inline std::vector<NodePair> edges_of_sign(const EdgeList& edges, int sign) {
    std::vector<NodePair> pairs;
    for (Index e = 0; e < edges.size(); ++e) {
        if (sign * edges.weight(e) > 0) pairs.push_back(edges.pairs[e]);
    }
    return pairs;
}

}  // namespace meander
