#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include <meander/graph/graph.hpp>
#include <meander/linalg/sparse.hpp>

namespace meander::detail {

/// D^-1 A, with D the row sums of |A|: one step along an edge. The row of a node without edges is zero.
/// Weights are taken relative to the largest, so that their unit cannot cause overflow.
class EdgeStep {
public:
    explicit EdgeStep(const Graph& graph)
        : graph_(graph),
          forward_(graph.shared_adjacency(), graph.largest_weight()),
          backward_(graph.directed() ? SparseOperator(reversed_arcs(graph.adjacency()), graph.largest_weight())
                                     : forward_) {
        auto degrees = std::make_shared<Degrees>(Degrees{std::vector<double>(size()), std::vector<double>(size())});
        double volume = 0;
        for (Index u = 0; u < size(); ++u) {
            double degree = 0;
            for (const double weight : graph.weights(u)) degree += std::abs(weight);
            degree /= graph.largest_weight();
            const bool representable = std::isfinite(degree) && degree * std::numeric_limits<float>::max() >= 1;
            require(
                graph.weights(u).empty() || representable, "the weights at node '", graph.names()[u],
                "' are out of range: each node's must sum to a finite number above 1e-38 times the largest weight, ",
                graph.largest_weight());
            degrees->inverse[u] = degree > 0 ? 1 / degree : 0;
            degrees->share[u] = degree;
            volume += degree;
        }
        for (double& share : degrees->share) share = volume > 0 ? share / volume : 0;
        degrees_ = std::move(degrees);
    }

    [[nodiscard]] Index size() const { return graph_.size(); }
    [[nodiscard]] const Graph& graph() const { return graph_; }
    /// Each node's part of the sum of degrees.
    [[nodiscard]] std::span<const double> degree_shares() const { return degrees_->share; }

    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        forward_.apply(in, out, workspace, degrees_->inverse);
    }

    template <Real Scalar>
    void apply_transpose(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        const Scratch<Scalar> scaled(workspace, size(), in.cols());
        scale_rows(degrees_->inverse, in, scaled, workspace);
        backward_.apply(scaled, out, workspace);
    }

protected:
    /// Columns of an undirected graph's matrix, read off its rows.
    template <Real Scalar>
    void symmetric_columns(std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) const {
        set_zero(out, workspace);
        for (Index j = 0; j < out.cols(); ++j) {
            const std::span<const double> weights = graph_.weights(nodes[j]);
            for (std::size_t k = 0; k < weights.size(); ++k) {
                const Node v = graph_.neighbors(nodes[j])[k];
                out(v, j) = static_cast<Scalar>(weights[k] / graph_.largest_weight() * degrees_->inverse[v]);
            }
        }
    }

private:
    struct Degrees {
        std::vector<double> inverse;
        std::vector<double> share;
    };

    static std::shared_ptr<const SparseMatrix> reversed_arcs(const SparseMatrix& matrix) {
        return std::make_shared<const SparseMatrix>(matrix.transpose());
    }

    Graph graph_;
    SparseOperator forward_;
    SparseOperator backward_;
    std::shared_ptr<const Degrees> degrees_;
};

}  // namespace meander::detail
