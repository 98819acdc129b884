#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include <meander/linalg/eigensolver.hpp>

namespace meander {

template <Real Scalar>
struct SingularTriplets {
    /// The singular values, with the right vectors. Residuals are those of A^T u - value v.
    Eigenpairs<Scalar> right;
    /// Zero for a value of zero.
    Matrix<Scalar> left;
};

/// The largest singular values, from the eigenpairs of A^T A. Those below a millionth of the first come out as zero.
template <Real Scalar = double, TransposableOperator Op>
[[nodiscard]] SingularTriplets<Scalar> singular_triplets(const Op& op, EigenOptions options, Workspace& workspace) {
    const FunctionOperator gram(op.size(), [&]<Real Number>(View<const Number> in, View<Number> out, Workspace& inner) {
        const detail::Scratch<Number> image(inner, in.rows(), in.cols());
        op.apply(in, image, inner);
        op.apply_transpose(image, out, inner);
    });
    options.select = Select::largest_value;
    SingularTriplets<Scalar> result{.right = eigenpairs<Scalar, Expect::many>(gram, options, workspace),
                                    .left = detail::allocate_matrix<Scalar>(op.size(), options.count)};
    std::vector<double> inverses(options.count);
    for (Index j = 0; j < options.count; ++j) {
        const double value = result.right.values[j] = std::sqrt(std::max(result.right.values[j], 0.0));
        inverses[j] = value > 0 ? 1 / value : 0;
        result.right.residuals[j] *= inverses[j];
    }
    constexpr Index width = 16;
    for (Index first = 0; first < options.count; first += width) {
        const Index cols = std::min(width, options.count - first);
        op.apply(view(result.right.vectors).middle_cols(first, cols), view(result.left).middle_cols(first, cols),
                 workspace);
    }
    detail::scale_columns(view(result.left), inverses, workspace);
    return result;
}

}  // namespace meander
