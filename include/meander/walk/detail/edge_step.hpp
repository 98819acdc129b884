#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>
#include <meander/linalg/detail/sparse_sums.hpp>

namespace meander::detail {

/// D^-1 A, with D the row sums of |A|: one step along an edge. The row of a node without edges is zero.
/// Weights are taken relative to the largest, so that their unit cannot cause overflow.
class EdgeStep {
public:
    explicit EdgeStep(const Graph& graph);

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
    /// While walks from a node have reached few others, following them is cheaper than a product with the whole matrix.
    [[nodiscard]] Index sparse_steps() const { return sparse_steps_; }

    /// Columns of the sum of coefficients[k] M^k, by following the walks. For an undirected graph.
    template <Real Scalar>
    void sparse_columns(std::span<const double> coefficients, std::span<const Node> nodes, View<Scalar> out,
                        Workspace& workspace) const {
        set_zero(out, workspace);
        SparseRow column(size());
        SparseRow next(size());
        for (Index j = 0; j < out.cols(); ++j, column.clear()) {
            for (Index k = std::ssize(coefficients) - 1; k > 0; --k, next.clear()) {
                spread(column, [&](Node v, double share) { next.add(v, share); });
                next.add(nodes[j], coefficients[k]);
                std::swap(column, next);
            }
            // The last step has most of the walks. It needs no list of where they end, so its misses overlap.
            spread(column, [=](Node v, double share) { out(v, j) += static_cast<Scalar>(share); });
            out(nodes[j], j) += static_cast<Scalar>(coefficients[0]);
        }
    }

private:
    struct Degrees {
        std::vector<double> inverse;
        std::vector<double> share;
    };

    /// Calls add(node, term) with the terms of M column.
    template <std::invocable<Node, double> Add>
    void spread(const SparseRow& column, const Add& add) const {
        const double unit = graph_.largest_weight();
        const double* const inverse = degrees_->inverse.data();
        for (const Node u : column.nodes()) {
            const double value = column[u];
            const std::span<const Node> neighbors = graph_.neighbors(u);
            const std::span<const double> weights = graph_.weights(u);
            for (std::size_t e = 0; value != 0 && e < neighbors.size(); ++e)
                add(neighbors[e], value * (weights[e] / unit) * inverse[neighbors[e]]);
        }
    }

    /// By the typical number of walks, and not by the nodes at hand, so that a column does not depend on its block.
    static Index affordable_steps(const Graph& graph);

    static std::shared_ptr<const SparseMatrix> reversed_arcs(const SparseMatrix& matrix) {
        return std::make_shared<const SparseMatrix>(matrix.transpose());
    }

    Graph graph_;
    SparseOperator forward_;
    SparseOperator backward_;
    Index sparse_steps_;
    std::shared_ptr<const Degrees> degrees_;
};

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/walk/detail/edge_step.ipp>
#endif
