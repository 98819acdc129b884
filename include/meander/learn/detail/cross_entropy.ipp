#pragma once

#include <utility>

#include <meander/learn/detail/cross_entropy.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API std::vector<double> ensemble_weights(std::span<const Matrix<float>> logits, std::span<const Node> classes) {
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
