/// A second learner for tasks with labels: boosted trees on a node's own features, and apart from them on their means
/// after one and two steps. It suits tables of numbers, and graphs in which neighbours differ.
///
/// The trees start from a logistic regression on the node's profile: its degree and its number of features, with their
/// means. Those often have a smooth effect, which trees would need many labels to trace.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/features/detail/scaling.hpp>
#include <meander/learn/detail/boosted_trees.hpp>
#include <meander/learn/detail/layers.hpp>

namespace meander::detail {

/// Fewer held-out labels cannot tell how far to trust each learner.
inline constexpr Index fewest_labels_to_weigh = 100;

struct HopTrees {
    static constexpr Index profile_width = 3;
    static constexpr Index profile_inputs = 3 * profile_width;

    /// The features that they see.
    std::vector<Node> features{};
    /// The logistic regression: a row for each input of the profile, and the intercepts.
    Matrix<float> start{};
    BoostedTrees trees{};
    /// Of the task's network's logits, and of these.
    std::array<double, 2> weights{1, 0};

    [[nodiscard]] bool empty() const { return start.size() == 0; }
    /// For each hop, the profile and then the features.
    [[nodiscard]] Index inputs() const { return 3 * (profile_width + std::ssize(features)); }

    /// The 128 in which most nodes have a value.
    [[nodiscard]] static HopTrees on_commonest(const Features& given);

    /// A row for each node. `step` applies the walk, whose `stationary` distribution stands for the degrees.
    [[nodiscard]] Matrix<float> describe(const Features& given, const FeatureScaling& scaling,
                                         std::span<const double> stationary,
                                         FunctionRef<void(View<const float>, View<float>)> step,
                                         Workspace& workspace) const;

    /// Learns from the nodes of `train`, and sets the weights by the `network`'s logits of those of `valid`. Unless
    /// that leaves these without a say, it then learns again from `all`. Returns its logits of `valid` before that.
    Matrix<float> learn(View<const float> rows, std::span<const Node> classes, const Matrix<float>& network,
                        std::span<const Node> train, std::span<const Node> valid, std::span<const Node> all,
                        std::uint64_t seed, const ProgressCallback& progress, Workspace& workspace);

    [[nodiscard]] Matrix<float> logits(View<const float> rows, Workspace& workspace) const;

    [[nodiscard]] static Matrix<float> at(View<const float> rows, std::span<const Node> nodes);

private:
    /// With a last column of ones.
    [[nodiscard]] static Matrix<float> profiles(View<const float> rows);

    void fit_start(View<const float> rows, std::span<const Node> classes, Index class_count);

    /// Grows up to `most` trees, and keeps as many as do best on the nodes of `valid`, if there are any.
    void fit(View<const float> rows, std::span<const Node> classes, Index class_count, std::span<const Node> nodes,
             std::span<const Node> valid, Index most, std::uint64_t seed, const ProgressCallback& progress,
             Workspace& workspace);
};

void require_valid(const HopTrees& hops, Index features, Index classes);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/learn/detail/hop_trees.ipp>
#endif
