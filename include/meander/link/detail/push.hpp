/// Short walks from one node, pushed along the edges, so that their cost follows its neighbourhood.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <meander/graph/graph.hpp>
#include <meander/linalg/detail/sparse_sums.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/walk/standard.hpp>

namespace meander::detail {

/// Leaves the `count` largest, in no order.
template <std::totally_ordered Score, std::totally_ordered Item>
void keep_largest(std::vector<std::pair<Score, Item>>& items, Index count) {
    const Index size = std::ssize(items);
    if (size <= count) return;
    // Selection mispredicts every other branch. So a score from a sample first sifts out most, without one.
    if (std::array<Score, 64> sample{}; size > 256 && size > 3 * count) {
        for (Index k = 0; k < std::ssize(sample); ++k) sample[k] = items[k * size / std::ssize(sample)].first;
        const auto bar = sample.begin() + 2 + 90 * count / size;
        std::nth_element(sample.begin(), bar, sample.end(), std::greater());
        const auto passes = [least = *bar](const auto& item) { return item.first >= least; };
        if (std::ranges::count_if(items, passes) >= count) {
            Index kept = 0;
            for (const std::pair<Score, Item>& item : items) {
                const bool stays = passes(item);
                items[kept] = item;
                kept += stays ? 1 : 0;
            }
            items.resize(kept);
        }
    }
    std::nth_element(items.begin(), items.begin() + count, items.end(), std::greater());
    items.resize(count);
}

/// Rows of D M^t for an undirected graph.
class Push {
public:
    explicit Push(Graph graph) : graph_(std::move(graph)) {
        for (Node u = 0; u < graph_.size(); ++u) degrees_.push_back(graph_.degree(u));
        volume_ = std::accumulate(degrees_.begin(), degrees_.end(), 0.0);
    }

    [[nodiscard]] const Graph& graph() const { return graph_; }
    [[nodiscard]] std::span<const double> degrees() const { return degrees_; }
    [[nodiscard]] double volume() const { return volume_; }

    /// A step that would follow more than about `budget` edges goes on only from the nodes that send most along each.
    void spread(Node source, int steps, SparseRow& row, Index budget = std::numeric_limits<Index>::max()) const {
        // What a hub sends along each edge is so little that a few of them will do.
        const auto followed = [&](Node node) {
            const Index edges = std::ssize(graph_.neighbors(node));
            return edges <= budget ? edges : budget / 16;
        };
        std::vector<std::pair<double, Node>> front;
        row.clear();
        row.add(source, degrees_[source]);
        for (int step = 0; step < steps; ++step) {
            front.clear();
            Index work = 0;
            for (std::size_t k = 0; k < row.nodes().size(); ++k) {
                const Node node = row.nodes()[k];
                front.emplace_back(row.values()[k] / degrees_[node], node);
                work += followed(node);
            }
            if (work > budget) keep_largest(front, 1 + std::ssize(front) * budget / work);
            row.clear();
            for (const auto& [flow, node] : front) {
                row.add_each(
                    graph_.neighbors(node).first(followed(node)),
                    [each = flow, weights = graph_.weights(node).data()](Index e) { return each * weights[e]; });
            }
        }
    }

    /// The `count` nodes that the walk reaches most often beyond chance, and that are not joined to the source yet.
    void propose(Node source, int steps, Index budget, Index count, SparseRow& row, std::vector<NodePair>& out) const {
        constexpr double never = std::numeric_limits<double>::lowest() / 4;
        spread(source, steps, row, budget);
        row.add(source, never);
        for (const Node v : graph_.neighbors(source)) row.add(v, never);
        // Two steps are resource allocation, which is not centred.
        const double chance = steps > 2 ? degrees_[source] / volume_ : 0;
        std::vector<std::pair<double, Node>> best(row.nodes().size());
        for (std::size_t k = 0; k < best.size(); ++k)
            best[k] = {row.values()[k] - chance * degrees_[row.nodes()[k]], row.nodes()[k]};
        keep_largest(best, count);
        for (const auto& [score, v] : best) {
            if (score > never / 2) out.push_back({source, v});
        }
    }

private:
    Graph graph_;
    std::vector<double> degrees_;
    double volume_ = 0;
};

/// The exact autocovariance, with sparse rows: a node that the walk does not reach scores by its degree alone. No node
/// may be isolated.
class PushedAutocovariance {
public:
    static constexpr bool symmetric = true;

    PushedAutocovariance(const Graph& graph, int time)
        : whole_(standard_walk(graph), {.time = time}), shared_(std::make_shared<const Shared>(graph)), time_(time) {}

    /// Whether a sample of rows is quicker so than by the kernel, which takes every edge, but many rows at once.
    [[nodiscard]] bool pays() const {
        constexpr Index samples = 64;
        constexpr Index kernel_advantage = 32;
        SparseRow row(size());
        Index reached = 0;
        for (Index k = 0; k < samples; ++k) {
            shared_->push.spread(static_cast<Node>(k * size() / samples), time_, row);
            reached += std::ssize(row.nodes());
        }
        return kernel_advantage * reached < samples * size();
    }

    [[nodiscard]] Index size() const { return whole_.size(); }

    template <Real Scalar>
    void rows(std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) const {
        rows_of(whole_, nodes, out, workspace);
    }

    RowTail add_row(Node source, SparseRow& row) const {
        const Push& push = shared_->push;
        const double share = push.degrees()[source] / push.volume();
        push.spread(source, time_, row);
        row.change([&](Node v, double flow) { return (flow - share * push.degrees()[v]) / push.volume(); });
        return {shared_->by_degree, shared_->ascending_degrees, -share / push.volume()};
    }

private:
    struct Shared {
        Push push;
        std::vector<Node> by_degree;
        std::vector<double> ascending_degrees;

        explicit Shared(const Graph& graph) : push(graph), by_degree(all_nodes(graph.size())) {
            std::ranges::sort(by_degree, {}, [&](Node u) { return std::pair(push.degrees()[u], u); });
            for (const Node u : by_degree) ascending_degrees.push_back(push.degrees()[u]);
        }
    };

    Autocovariance<StandardWalk> whole_;
    std::shared_ptr<const Shared> shared_;
    int time_;
};

}  // namespace meander::detail
