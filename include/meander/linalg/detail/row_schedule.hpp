/// The order in which the sparse kernel visits rows. It changes the speed, and not one bit of the result.
///
/// Rows of one community gather mostly the same rows of the block. Visiting them together turns reads from memory
/// into reads from cache, without renumbering anything.
#pragma once

#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/linalg/dense.hpp>

namespace meander::detail {

/// Compressed rows in visiting order, cut into pieces of about equal work however skewed the degrees.
class RowSchedule {
public:
    /// How far past its last entry the kernel may look.
    static constexpr Index most_lookahead = lines_in_flight;

    /// Row order[k] of the given arrays comes k-th; without an order, row k. No `values` means that all are 1.
    RowSchedule(std::span<const Node> offsets, const Node* columns, const double* values, double unit,
                std::vector<Node> order, Workspace& workspace);

    [[nodiscard]] Index rows() const { return std::ssize(order_); }

    /// out = diag(row_factors) * matrix * in.
    template <Real Scalar>
    void multiply(ConstView<Scalar> in, View<Scalar> out, std::span<const double> row_factors,
                  Workspace& workspace) const;

private:
    std::vector<Node> order_;
    std::vector<Node> offsets_;
    Buffer<Node> columns_;
    Buffer<float> floats_;
    Buffer<double> doubles_;
    std::vector<Node> pieces_{0};
};

/// An order for the rows that keeps communities together, if the first columns stand for them too; empty if the given
/// one is as good. A few steps of averaging over neighbours leave random vectors nearly constant on each community, so
/// their signs name it.
std::vector<Node> community_order(std::span<const Node> offsets, const Node* columns, Index cols, Workspace& workspace);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/linalg/detail/row_schedule.ipp>
#endif
