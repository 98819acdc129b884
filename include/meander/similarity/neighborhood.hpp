/// Scores that sum over the common neighbours w of two nodes (Liben-Nowell and Kleinberg, 2007). On a weighted graph,
/// each term is multiplied by the weights of its two edges, relative to the mean weight.
#pragma once

#include <cmath>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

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
        for (Index w = 0; w < size(); ++w) {
            const auto degree = static_cast<double>(graph_.neighbors(w).size());
            worths[w] = degree > 1 ? worth(degree) : 0;
        }
        worths_ = std::make_shared<const std::vector<double>>(std::move(worths));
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

    void add_row(Node source, detail::SparseRow& row) const {
        for (std::size_t k = 0; k < graph_.neighbors(source).size(); ++k) {
            const Node w = graph_.neighbors(source)[k];
            const double factor = (*worths_)[w] * (graph_.weights(source)[k] / unit_) / unit_;
            const std::span<const Node> further = graph_.neighbors(w);
            const std::span<const double> weights = graph_.weights(w);
            for (std::size_t e = 0; factor != 0 && e < further.size(); ++e) row.add(further[e], factor * weights[e]);
        }
    }

    template <Real Scalar>
    void rows(std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) const {
        detail::set_zero(out, workspace);
        detail::SparseRow row(size());
        for (Index j = 0; j < out.cols(); ++j, row.clear()) {
            add_row(nodes[j], row);
            for (const Node v : row.nodes()) out(v, j) = static_cast<Scalar>(row[v]);
        }
    }

private:
    Graph graph_;
    double unit_ = 1;
    std::shared_ptr<const std::vector<double>> worths_;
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
