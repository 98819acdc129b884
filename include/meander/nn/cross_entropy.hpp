#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <meander/nn/layers.hpp>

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
/// too. A weak prior holds them near the first opinion alone.
inline std::vector<double> opinion_weights(std::span<const Matrix<float>> logits, std::span<const Node> classes) {
    std::vector<double> weights(logits.size());
    weights[0] = 1;
    const auto loss = [&] {
        Matrix<float> sum = Matrix<float>::Zero(logits[0].rows(), logits[0].cols());
        double penalty = 0;
        for (std::size_t k = 0; k < logits.size(); ++k) {
            sum += static_cast<float>(weights[k]) * logits[k];
            penalty += k == 0 ? std::pow(weights[k] - 1, 2) : 2 * weights[k];
        }
        return cross_entropy(view(sum), classes) + penalty / static_cast<double>(classes.size());
    };
    double least = loss();
    for (int halvings = 1; halvings <= 6; ++halvings) {
        for (double before = 2 * least + 1; least < before;) {
            before = least;
            for (double& weight : weights) {
                for (const double change : {std::ldexp(1.0, -halvings), -std::ldexp(1.0, -halvings)}) {
                    const double old = std::exchange(weight, std::max(0.0, weight + change));
                    const double now = loss();
                    weight = now < least ? weight : old;
                    least = std::min(least, now);
                }
            }
        }
    }
    return weights;
}

}  // namespace meander::detail
