/// Rotating an embedding onto an earlier one: the orthogonal Procrustes problem (Schönemann, 1966).
#pragma once

#include <algorithm>
#include <cmath>

#include <meander/embed/embedding.hpp>
#include <meander/linalg/detail/matrix_function.hpp>

namespace meander::detail {

/// Turns the vectors, which changes no dot product, to be as near as can be to `start`. If there are targets, it is
/// they that are compared.
template <Real Scalar>
void align(Embedding<Scalar>& embedding, View<const float> start, Workspace& workspace) {
    const Matrix<Scalar>& compared = embedding.targets.size() > 0 ? embedding.targets : embedding.vectors;
    Matrix<double> overlap;
    if constexpr (std::same_as<Scalar, float>) {
        overlap = cross_product<float>(compared, start, workspace);
    } else {
        overlap = cross_product<float>(converted<float>(view(compared), workspace), start, workspace);
    }
    double largest = 0;
    for (Index k = 0; k < overlap.size(); ++k) largest = std::max(largest, std::abs(overlap.data()[k]));
    if (largest == 0) return;
    // Directions in which the two have nothing in common stay as they are, instead of being lost.
    for (Index j = 0; j < overlap.rows(); ++j) overlap(j, j) += 1e-3 * largest;
    // The nearest rotation to C is C (C^T C)^-1/2.
    const auto inverse_root = [](double value, double top) { return 1 / std::sqrt(std::max(value, 1e-15 * top)); };
    multiply_in_place(view(overlap),
                      matrix_function(cross_product<double>(overlap, overlap, workspace), inverse_root, workspace),
                      workspace);
    const Matrix<Scalar> rotation = converted<Scalar>(view(overlap), workspace);
    multiply_in_place(view(embedding.vectors), rotation, workspace);
    multiply_in_place(view(embedding.targets), rotation, workspace);
}

}  // namespace meander::detail
