#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include <meander/graph/graph.hpp>
#include <meander/linalg/detail/simd.hpp>

namespace meander::detail {

/// An undirected graph laid out for visits in random order, each of which then misses the cache about once.
class WalkTable {
public:
    struct Edge {
        Node target;
        float weight;
    };
    struct Row {
        Node begin;
        Node count;
        /// 0 for an isolated node.
        float inverse_degree;
        float log_degree;
    };

    /// The weights should be of the order of 1.
    explicit WalkTable(const Graph& graph) {
        rows_.reserve(graph.size());
        edges_.reserve(graph.adjacency().nonZeros());
        for (Node u = 0; u < graph.size(); ++u) {
            const double degree = graph.degree(u);
            rows_.push_back({static_cast<Node>(edges_.size()), static_cast<Node>(graph.neighbors(u).size()),
                             degree > 1e-30 ? static_cast<float>(1 / degree) : 0,
                             std::log(static_cast<float>(1 + degree))});
            for (std::size_t k = 0; k < graph.neighbors(u).size(); ++k)
                edges_.push_back({graph.neighbors(u)[k], static_cast<float>(graph.weights(u)[k])});
        }
    }

    [[nodiscard]] Index size() const { return std::ssize(rows_); }
    [[nodiscard]] const Row& row(Node node) const { return rows_[node]; }
    [[nodiscard]] std::span<const Edge> edges(Node node) const {
        return std::span(edges_).subspan(rows_[node].begin, rows_[node].count);
    }

    /// Starts loading the edges of a node's neighbours.
    void fetch_around(Node node) const {
        for (const Edge& edge : edges(node)) prefetch(edges(edge.target).data());
    }

private:
    std::vector<Row> rows_;
    std::vector<Edge> edges_;
};

/// Single entries of D M^t for t = 2, 3 and 4, from one source at a time. Two steps are taken forward from the source,
/// and the others back from each target, so the cost follows the neighbourhoods and not the size of the graph.
class LocalWalk {
public:
    /// Walks of three and four steps leave out those through a node with more edges than this. Each of them weighs
    /// next to nothing, and together they would take quadratic time.
    static constexpr Index hub_edges = 1024;

    /// Borrows the table.
    explicit LocalWalk(const WalkTable& table)
        : table_(table), one_(table.size()), two_(table.size()), three_(table.size(), unknown) {}

    /// Entries of one and two steps are held divided by their node's degree, as the next step needs them.
    void start_from(Node source) {
        for (const auto [w, weight] : first_steps_) {
            for (const WalkTable::Edge& edge : onward(w)) two_[edge.target] = 0;
        }
        for (const Node node : known_) three_[node] = unknown;
        for (const auto [w, weight] : first_steps_) one_[w] = 0;
        known_.clear();
        first_steps_ = table_.edges(source);
        table_.fetch_around(source);
        for (const auto [w, weight] : first_steps_) {
            const float flow = one_[w] = weight * table_.row(w).inverse_degree;
            for (const auto [v, further] : onward(w))
                two_[v] += is_hub(v) ? 0 : flow * further * table_.row(v).inverse_degree;
        }
    }

    [[nodiscard]] std::array<double, 3> flows_to(Node target) {
        float two = 0;
        float four = 0;
        for (const auto [w, weight] : table_.edges(target)) {
            two += weight * one_[w];
            if (!is_hub(w)) four += weight * table_.row(w).inverse_degree * three(w);
        }
        return {two, three(target), four};
    }

private:
    static constexpr float unknown = -1;

    [[nodiscard]] bool is_hub(Node node) const { return table_.row(node).count > hub_edges; }

    [[nodiscard]] std::span<const WalkTable::Edge> onward(Node node) const {
        return is_hub(node) ? std::span<const WalkTable::Edge>() : table_.edges(node);
    }

    float three(Node node) {
        if (three_[node] != unknown) return three_[node];
        const std::span<const WalkTable::Edge> edges = table_.edges(node);
        std::array<float, 2> sums{};
        std::size_t e = 0;
        for (; e + 1 < edges.size(); e += 2) {
            sums[0] += edges[e].weight * two_[edges[e].target];
            sums[1] += edges[e + 1].weight * two_[edges[e + 1].target];
        }
        if (e < edges.size()) sums[0] += edges[e].weight * two_[edges[e].target];
        known_.push_back(node);
        return three_[node] = sums[0] + sums[1];
    }

    const WalkTable& table_;
    std::span<const WalkTable::Edge> first_steps_;
    std::vector<float> one_;
    std::vector<float> two_;
    std::vector<float> three_;
    std::vector<Node> known_;
};

}  // namespace meander::detail
