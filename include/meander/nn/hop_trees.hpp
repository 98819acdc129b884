/// A second opinion for tasks with labels: boosted trees on a node's own features, and apart from them on their means
/// after one and two steps. It suits tables of numbers, and graphs in which neighbours differ.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/nn/boosted_trees.hpp>
#include <meander/nn/feature_scaling.hpp>
#include <meander/nn/node_training.hpp>

namespace meander::detail {

/// Fewer held-out labels cannot tell how far to trust each opinion.
inline constexpr Index fewest_labels_to_weigh = 100;

struct HopTrees {
    /// The features that they see.
    std::vector<Node> features{};
    BoostedTrees trees{};

    /// Each with the logarithm of the degree.
    [[nodiscard]] Index inputs() const { return 3 * (std::ssize(features) + 1); }

    /// The 128 in which most nodes have a value.
    [[nodiscard]] static HopTrees on_commonest(const Features& given) {
        std::vector<Index> counts(given.width());
        for (Index e = 0; e < given.matrix()->nonZeros(); ++e) ++counts[given.matrix()->innerIndexPtr()[e]];
        HopTrees chosen{.features = all_nodes(given.width())};
        sort_descending(chosen.features, [&](Node j) { return counts[j]; });
        chosen.features.resize(std::min<Index>(128, given.width()));
        return chosen;
    }

    /// A row for each node. `step` applies the walk, whose `stationary` distribution stands for the degrees.
    [[nodiscard]] Matrix<float> describe(const Features& given, const FeatureScaling& scaling,
                                         std::span<const double> stationary,
                                         FunctionRef<void(View<const float>, View<float>)> step,
                                         Workspace& workspace) const {
        scaling.require_width(given);
        const Index width = inputs() / 3;
        require_memory(4 * static_cast<double>(given.size() * inputs()), "the trees' inputs", "set `trees = false`");
        std::vector<Node> position(given.width(), -1);
        for (Node k = 0; k + 1 < width; ++k) position[features[k]] = k;
        Matrix<float> rows = allocate_matrix<float>(given.size(), inputs());
        for_rows(rows.rows(), width, workspace, [&](Index u) {
            std::fill_n(view(rows).row(u), width, 0.0F);
            scaling.for_each_entry(given, u, [&](Node j, double value, bool) {
                if (position[j] >= 0) rows(u, position[j]) = static_cast<float>(value);
            });
            rows(u, width - 1) = static_cast<float>(std::log(stationary[u] * static_cast<double>(given.size()) + 1e-6));
        });
        for (const Index from : {Index{0}, width})
            step(view(rows).middle_cols(from, width), view(rows).middle_cols(from + width, width));
        return rows;
    }

    /// Grows up to `most` trees on the nodes of `train`, and keeps as many as do best on those of `valid`, if any.
    void fit(View<const float> rows, std::span<const Node> classes, Index class_count, std::vector<Node> train,
             std::span<const Node> valid, Index most, std::uint64_t seed, const ProgressCallback& progress,
             Workspace& workspace) {
        constexpr Index patience = 40;
        constexpr Index most_rows = 50'000;
        Random random(seed);
        random.shuffle(train);
        train.resize(std::min(most_rows, std::ssize(train)));
        const Matrix<float> train_rows = at(rows, train);
        const Matrix<float> valid_rows = at(rows, valid);
        const std::vector<Node> train_classes = classes_at(classes, train);
        const std::vector<Node> valid_classes = classes_at(classes, valid);
        TreeGrower grower(train_rows, train_classes, class_count, random.bits(), workspace);
        Matrix<float> held_out = Matrix<float>::Zero(valid_rows.rows(), class_count);
        std::pair<double, Index> best{INFINITY, 0};
        for (trees = {}; trees.size() < std::min(most, best.second + patience);) {
            report(progress, "growing trees", static_cast<double>(trees.size()) / static_cast<double>(most));
            grower.grow(trees);
            trees.add_logits(valid_rows, held_out, workspace, trees.size() - 1);
            Matrix<float> spent = held_out;
            const double loss = valid.empty() ? 0 : cross_entropy(view(spent), valid_classes);
            if (loss <= best.first) best = {loss, trees.size()};
        }
        trees.keep_first(best.second);
    }

    [[nodiscard]] Matrix<float> logits(View<const float> rows, Workspace& workspace) const {
        Matrix<float> result = Matrix<float>::Zero(rows.rows(), trees.classes());
        trees.add_logits(rows, result, workspace);
        return result;
    }

    [[nodiscard]] static Matrix<float> at(View<const float> rows, std::span<const Node> nodes) {
        Matrix<float> chosen(std::ssize(nodes), rows.cols());
        gather_rows(rows, nodes, view(chosen));
        return chosen;
    }
};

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
        for (double before = INFINITY; least < before;) {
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
