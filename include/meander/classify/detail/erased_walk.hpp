#pragma once

#include <functional>
#include <span>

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

}  // namespace meander::detail
