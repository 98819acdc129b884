#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/learn/detail/layers.hpp>

namespace meander::detail {

/// The mean loss of rows of logits, which it replaces by their gradient. With `class_weights`, the mean is weighted.
template <Real Scalar>
double cross_entropy(View<Scalar> logits, std::span<const Node> classes, std::span<const double> class_weights = {}) {
    const auto weight_of = [&](Index i) { return class_weights.empty() ? 1 : class_weights[classes[i]]; };
    double total = 0;
    for (Index i = 0; i < logits.rows(); ++i) total += weight_of(i);
    double loss = 0;
    for (Index i = 0; i < logits.rows(); ++i) {
        const std::span<Scalar> row(logits.row(i), logits.cols());
        const double share = weight_of(i) / total;
        const double own = row[classes[i]];
        loss += share * (softmax(row) - own);
        row[classes[i]] -= 1;
        // Subnormal numbers would follow from tiny slopes, and they are slow.
        for (Scalar& slope : row) slope = std::abs(slope) < 1e-12 ? 0 : static_cast<Scalar>(slope * share);
    }
    return loss;
}

/// The column of a row's largest entry.
template <class T>
[[nodiscard]] Node likeliest(View<T> scores, Index row) {
    return static_cast<Node>(std::max_element(scores.row(row), scores.row(row) + scores.cols()) - scores.row(row));
}

/// The weights, none negative, whose sum of the logits has the least cross-entropy. They calibrate the probabilities
/// too. A weak prior holds them near the first member alone.
std::vector<double> ensemble_weights(std::span<const Matrix<float>> logits, std::span<const Node> classes);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/learn/detail/cross_entropy.ipp>
#endif
