/// Scores that sum over the common neighbours w of two nodes (Liben-Nowell and Kleinberg, 2007). On a weighted graph,
/// each term is multiplied by the weights of its two edges, relative to the mean weight.
#pragma once

#include <cmath>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/distinct.hpp>
#include <meander/graph/graph.hpp>
#include <meander/linalg/detail/sparse_sums.hpp>

namespace meander {

class Neighborhood {
public:
    static constexpr bool symmetric = true;

    /// A common neighbour with `degree` edges counts `worth(degree)`.
    Neighborhood(Graph graph, FunctionRef<double(double degree)> worth);

    [[nodiscard]] Index size() const { return graph_.size(); }

    /// Takes the smaller degree times a logarithm.
    [[nodiscard]] double operator()(Node u, Node v) const;

    /// The pairs that only a hub joins are left to the tail, so ranking is not quadratic in its degree.
    detail::RowTail add_row(Node source, detail::SparseRow& row) const;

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
    [[nodiscard]] std::size_t dominant_neighbor(Node source) const;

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

#ifndef MEANDER_COMPILED
#include <meander/similarity/detail/neighborhood.ipp>
#endif
