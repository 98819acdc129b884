/// Square matrices that are applied to blocks of vectors and need not be stored.
#pragma once

#include <concepts>
#include <span>
#include <utility>

#include <meander/core/workspace.hpp>
#include <meander/linalg/dense.hpp>

namespace meander {

/// `apply(in, out, workspace)` overwrites `out` with the matrix times `in`, in either precision. Both blocks have
/// size() rows and the same number of columns, and do not overlap. The result must not depend on the thread count.
template <class Op>
concept LinearOperator = requires(const Op& op, View<const float> floats_in, View<float> floats_out,
                                  View<const double> doubles_in, View<double> doubles_out, Workspace& workspace) {
    { op.size() } -> std::convertible_to<Index>;
    op.apply(floats_in, floats_out, workspace);
    op.apply(doubles_in, doubles_out, workspace);
};

/// `apply_transpose` does the same with the transposed matrix.
template <class Op>
concept TransposableOperator =
    LinearOperator<Op> && requires(const Op& op, View<const float> floats_in, View<float> floats_out,
                                   View<const double> doubles_in, View<double> doubles_out, Workspace& workspace) {
        op.apply_transpose(floats_in, floats_out, workspace);
        op.apply_transpose(doubles_in, doubles_out, workspace);
    };

namespace detail {

/// Applies an operator or its transpose, for code that is the same either way.
template <bool Transposed, TransposableOperator Op, Real Scalar>
void apply_oriented(const Op& op, ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) {
    if constexpr (Transposed) {
        op.apply_transpose(in, out, workspace);
    } else {
        op.apply(in, out, workspace);
    }
}

/// Overwrites `out` with the unit vectors of the given nodes.
template <Real Scalar>
void set_units(std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) {
    set_zero(out, workspace);
    for (Index j = 0; j < out.cols(); ++j) out(nodes[j], j) = 1;
}

/// Column j of `out` becomes column nodes[j] of the matrix. An operator that can do this faster than by multiplying
/// unit vectors has a member `columns(nodes, out, workspace)`.
template <LinearOperator Op, Real Scalar>
void columns_of(const Op& op, std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) {
    if constexpr (requires { op.columns(nodes, out, workspace); }) {
        op.columns(nodes, out, workspace);
    } else {
        const Scratch<Scalar> units(workspace, out.rows(), out.cols());
        set_units(nodes, units, workspace);
        op.apply(units, out, workspace);
    }
}

}  // namespace detail

/// An operator made from a generic callable (in, out, workspace).
template <std::invocable<View<const double>, View<double>, Workspace&> Function>
class FunctionOperator {
public:
    FunctionOperator(Index size, Function function) : size_(size), function_(std::move(function)) {}

    [[nodiscard]] Index size() const { return size_; }

    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        function_(in, out, workspace);
    }

private:
    Index size_;
    Function function_;
};

}  // namespace meander
