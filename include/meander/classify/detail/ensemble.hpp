/// The ensemble that classifies a node: the network, the trees and label spreading.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <meander/learn/detail/cross_entropy.hpp>

namespace meander::detail {

/// For the same nodes. The last two may be empty.
struct Ensemble {
    Matrix<float> network{};
    Matrix<float> trees{};
    /// Probabilities, where the others are logits.
    Matrix<float> spread{};
    /// Of the three logits. Without a third, label spreading is averaged with the others' probabilities.
    std::vector<double> weights{};

    [[nodiscard]] Matrix<float> spread_logits() const { return (spread.array() + 0.01F).log(); }

    [[nodiscard]] Matrix<float> probabilities() && {
        Matrix<float> result = std::move(network);
        result *= static_cast<float>(weights[0]);
        if (trees.size() > 0) result += static_cast<float>(weights[1]) * trees;
        if (spread.size() > 0 && weights.size() > 2) result += static_cast<float>(weights[2]) * spread_logits();
        require_finite(view(result), "the model's output");
        for (Index k = 0; k < result.rows(); ++k) softmax(std::span(view(result).row(k), result.cols()));
        if (spread.size() > 0 && weights.size() == 2) result = (result + spread) / 2;
        return result;
    }

    /// Sets the weights from the nodes' true classes.
    void fit_weights(std::span<const Node> classes) {
        const Matrix<float> none = Matrix<float>::Zero(network.rows(), network.cols());
        weights = ensemble_weights(std::array{network, trees.size() > 0 ? trees : none, spread_logits()}, classes);
    }
};

}  // namespace meander::detail
