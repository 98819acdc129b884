/// The three opinions on a node's class: the network's, the trees' and that of label spreading.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <meander/classify/detail/label_spreading.hpp>
#include <meander/classify/detail/step.hpp>

namespace meander::detail {

/// What classification needs of a walk.
struct ErasedWalk {
    Step<float> step;
    std::span<const double> stationary;
    /// From the known classes, with -1 for the rest, to probabilities for all nodes.
    std::function<Matrix<float>(std::span<const Node> classes, Index count)> spread;

    /// Borrows the walk.
    template <DiscreteWalk W>
    ErasedWalk(const W& walk, Diffusion diffusion, int threads)
        : step(step_for<float>(diffusion, walk)),
          stationary(walk.stationary()),
          spread([&walk, threads](std::span<const Node> classes, Index count) {
              return spread_labels(walk, classes, count, threads);
          }) {}

    [[nodiscard]] Matrix<float> tree_inputs(const DiffusionModel& model, const Features& features,
                                            Workspace& workspace) const {
        return model.trees.describe(
            features, model.scaling, stationary,
            [&](View<const float> in, View<float> out) { step(false, in, out, workspace); }, workspace);
    }
};

/// For the same nodes. The last two may be empty.
struct Opinions {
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
    void weigh(std::span<const Node> classes) {
        const Matrix<float> none = Matrix<float>::Zero(network.rows(), network.cols());
        weights = opinion_weights(std::array{network, trees.size() > 0 ? trees : none, spread_logits()}, classes);
    }
};

}  // namespace meander::detail
