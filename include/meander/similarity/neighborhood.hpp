/// Scores that sum over the common neighbours w of two nodes (Liben-Nowell and Kleinberg, 2007). On a weighted graph,
/// each term is multiplied by the weights of its two edges, relative to the mean weight.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/graph/graph.hpp>
#include <meander/linalg/sparse_sums.hpp>

namespace meander {

class Neighborhood {
public:
    static constexpr bool symmetric = true;

    /// A common neighbour with `degree` edges counts `worth(degree)`.
    Neighborhood(Graph graph, FunctionRef<double(double degree)> worth) : graph_(std::move(graph)) {
        detail::require_undirected(graph_, "a neighbourhood score");
        detail::require_unsigned(graph_, "a neighbourhood score");
        const SparseMatrix& adjacency = graph_.adjacency();
        const double total = std::accumulate(adjacency.valuePtr(), adjacency.valuePtr() + adjacency.nonZeros(), 0.0);
        unit_ = total > 0 ? total / static_cast<double>(adjacency.nonZeros()) : 1;
        std::vector<double> worths(size());
        std::map<Index, HeaviestFirst> hubs;
        for (Index w = 0; w < size(); ++w) {
            if (graph_.neighbors(w).size() >= fewest_hub_edges) hubs.try_emplace(w, graph_, w);
            const auto degree = static_cast<double>(graph_.neighbors(w).size());
            worths[w] = degree > 1 ? worth(degree) : 0;
        }
        worths_ = std::make_shared<const std::vector<double>>(std::move(worths));
        hubs_ = std::make_shared<const std::map<Index, HeaviestFirst>>(std::move(hubs));
    }

    [[nodiscard]] Index size() const { return graph_.size(); }

    /// Takes the smaller degree times a logarithm.
    [[nodiscard]] double operator()(Node u, Node v) const {
        if (graph_.neighbors(u).size() > graph_.neighbors(v).size()) std::swap(u, v);
        double score = 0;
        for (std::size_t k = 0; k < graph_.neighbors(u).size(); ++k) {
            const Node w = graph_.neighbors(u)[k];
            score += (*worths_)[w] * (graph_.weights(u)[k] / unit_) / unit_ * graph_.weight(v, w);
        }
        return score;
    }

    /// The pairs that only a hub joins are left to the tail, so ranking is not quadratic in its degree.
    detail::RowTail add_row(Node source, detail::SparseRow& row) const {
        const std::span<const Node> neighbors = graph_.neighbors(source);
        const auto factor_of = [&](std::size_t k) {
            return (*worths_)[neighbors[k]] * (graph_.weights(source)[k] / unit_) / unit_;
        };
        const std::size_t hub = dominant_neighbor(source);
        for (std::size_t k = 0; k < neighbors.size(); ++k) {
            const double factor = k == hub ? 0 : factor_of(k);
            const std::span<const Node> further = graph_.neighbors(neighbors[k]);
            const std::span<const double> weights = graph_.weights(neighbors[k]);
            for (std::size_t e = 0; factor != 0 && e < further.size(); ++e) row.add(further[e], factor * weights[e]);
        }
        if (hub == neighbors.size()) return {};
        row.change([&](Node v, double sum) { return sum + factor_of(hub) * graph_.weight(v, neighbors[hub]); });
        const HeaviestFirst& edges = hubs_->at(neighbors[hub]);
        return {edges.nodes, edges.weights, factor_of(hub)};
    }

    template <Real Scalar>
    void rows(std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) const {
        detail::set_zero(out, workspace);
        detail::SparseRow row(size());
        for (Index j = 0; j < out.cols(); ++j, row.clear()) {
            const detail::RowTail tail = add_row(nodes[j], row);
            for (std::size_t k = 0; k < tail.nodes.size(); ++k)
                out(tail.nodes[k], j) = static_cast<Scalar>(tail.factor * tail.values[k]);
            for (const Node v : row.nodes()) out(v, j) = static_cast<Scalar>(row[v]);
        }
    }

private:
    static constexpr std::size_t fewest_hub_edges = 256;

    struct HeaviestFirst {
        std::vector<Node> nodes;
        std::vector<double> weights;

        HeaviestFirst(const Graph& graph, Index hub) : nodes(graph.neighbors(hub).begin(), graph.neighbors(hub).end()) {
            const auto weight = [&](Node v) { return graph.weight(v, static_cast<Node>(hub)); };
            if (graph.weighted()) detail::sort_descending(nodes, weight);
            for (const Node v : nodes) weights.push_back(weight(v));
        }
    };

    /// The position of a neighbour with far more edges than all the others together, or else their number.
    [[nodiscard]] std::size_t dominant_neighbor(Node source) const {
        const std::span<const Node> neighbors = graph_.neighbors(source);
        std::size_t total = 0;
        for (const Node w : neighbors) total += graph_.neighbors(w).size();
        const auto dominates = [&](Node w) {
            const std::size_t own = graph_.neighbors(w).size();
            return own >= fewest_hub_edges && own > 4 * (total - own) && (*worths_)[w] > 0;
        };
        return std::ranges::find_if(neighbors, dominates) - neighbors.begin();
    }

    Graph graph_;
    double unit_ = 1;
    std::shared_ptr<const std::vector<double>> worths_;
    std::shared_ptr<const std::map<Index, HeaviestFirst>> hubs_;
};

[[nodiscard]] inline Neighborhood common_neighbors(const Graph& graph) {
    return {graph, [](double) { return 1.0; }};
}

/// Adamic and Adar, 2003.
[[nodiscard]] inline Neighborhood adamic_adar(const Graph& graph) {
    return {graph, [](double degree) { return 1 / std::log(degree); }};
}

/// Zhou, Lü and Zhang, 2009.
[[nodiscard]] inline Neighborhood resource_allocation(const Graph& graph) {
    return {graph, [](double degree) { return 1 / degree; }};
}

}  // namespace meander
