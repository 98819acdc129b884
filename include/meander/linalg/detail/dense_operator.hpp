#pragma once

#include <algorithm>

#include <meander/linalg/dense.hpp>

namespace meander::detail {

/// A dense square matrix as an operator. It borrows the matrix.
class DenseOperator {
public:
    explicit DenseOperator(View<const float> matrix) : matrix_(matrix) {}

    [[nodiscard]] Index size() const { return matrix_.rows(); }

    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        if constexpr (std::same_as<Scalar, float>) {
            multiply(matrix_, in, out, workspace);
        } else {
            workspace.for_each(ceil_div(size(), slab), [&](Index piece, Workspace& local) {
                const Index rows = std::min(slab, size() - piece * slab);
                const Scratch<double> wide(local, rows, size());
                copy(matrix_.middle_rows(piece * slab, rows), wide, local);
                multiply(wide, in, out.middle_rows(piece * slab, rows), local);
            });
        }
    }

    template <Real Scalar>
    void apply_transpose(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        workspace.for_each(ceil_div(size(), slab), [&](Index piece, Workspace& local) {
            const Index cols = std::min(slab, size() - piece * slab);
            const Scratch<Scalar> strip(local, size(), cols);
            copy(matrix_.middle_cols(piece * slab, cols), strip, local);
            const Matrix<double> part = cross_product<Scalar>(strip, in, local);
            copy(view(part), out.middle_rows(piece * slab, cols), local);
        });
    }

private:
    static constexpr Index slab = 48;
    View<const float> matrix_;
};

}  // namespace meander::detail
