/// Trains a SubtreeModel: a support vector machine for each class against the rest, with the squared hinge loss, by
/// coordinate descent on the dual (Hsieh, Chang, Lin, Keerthi and Sundararajan, 2008).
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/core/progress.hpp>
#include <meander/learn/detail/cross_entropy.hpp>
#include <meander/substructure/subtrees.hpp>

namespace meander::detail {

/// Deals the items into folds, each with its share of each class.
inline std::vector<std::vector<Node>> stratified_folds(std::vector<Node> items, std::span<const Node> classes,
                                                       Index count, Random& random) {
    random.shuffle(items);
    std::vector<std::pair<Node, Index>> order;
    for (Index k = 0; k < std::ssize(items); ++k) order.emplace_back(classes[items[k]], k);
    std::ranges::sort(order);
    std::vector<std::vector<Node>> folds(count);
    for (Index k = 0; k < std::ssize(order); ++k) folds[k % count].push_back(items[order[k].second]);
    return folds;
}

inline std::vector<Node> all_but(const std::vector<std::vector<Node>>& folds, Index left_out) {
    std::vector<Node> items;
    for (Index f = 0; f < std::ssize(folds); ++f) {
        if (f != left_out) items.insert(items.end(), folds[f].begin(), folds[f].end());
    }
    return items;
}

class SubtreeTrainer {
public:
    /// A feature that no training graph has keeps the weight 0, so folds can share the one table.
    SubtreeTrainer(const GraphSet& set, double c, Workspace& workspace)
        : labels_(distinct(set.classes)), c_(c), rows_(set.graphs.size()) {
        constexpr Index together = 1024;
        std::vector<std::vector<Subtree>> found(together);
        for (Index first = 0; first < std::ssize(rows_); first += together) {
            const Index count = std::min(together, std::ssize(rows_) - first);
            workspace.for_each(count, [&](Index k, Workspace&) { found[k] = subtrees_of(set.graphs[first + k]); });
            for (Index k = 0; k < count; ++k) {
                for (const Subtree& subtree : found[k])
                    rows_[first + k].push_back({features_.insert(subtree.key), subtree.value});
            }
        }
        for (std::vector<Entry>& row : rows_) row.push_back({features_.size(), intercept_value});
        for (const Label label : set.classes)
            classes_.push_back(static_cast<Node>(std::ranges::lower_bound(labels_, label) - labels_.begin()));
        require_memory(4.0 * (workspace.threads() + 1) * features_.size() * static_cast<double>(labels_.size()),
                       concat("a model of ", labels_.size(), " classes"),
                       "merge some, since each has a weight for each subtree");
    }

    [[nodiscard]] const std::vector<Node>& classes() const { return classes_; }

    struct Fit {
        Matrix<float> weights;
        /// By cross-validation within the graphs that it was given.
        double accuracy = NAN;
    };

    /// The margins are scaled to the likeliest probabilities, on folds within these graphs.
    [[nodiscard]] Fit fit(const std::vector<Node>& graphs, std::uint64_t seed, const ProgressCallback& progress,
                          Workspace& workspace) const {
        constexpr Index inner_folds = 5;
        Random random(seed);
        const auto folds = stratified_folds(graphs, classes_, inner_folds, random);
        const std::vector<Node> order = all_but(folds, -1);
        Matrix<float> held_out(std::ssize(order), std::ssize(labels_));
        Fit result;
        for_each_with_progress(inner_folds + 1, workspace, progress, "training", [&](Index f, Workspace&) {
            Matrix<float> weights = separate(all_but(folds, f), Random(seed, f + 1));
            if (f == inner_folds) {
                result.weights.swap(weights);
                return;
            }
            Index row = 0;
            for (Index before = 0; before < f; ++before) row += std::ssize(folds[before]);
            for (const Node g : folds[f]) margins(weights, g, view(held_out).row(row++));
        });
        std::vector<Node> truth;
        double right = 0;
        for (const Node g : order) {
            right += likeliest(view(held_out), std::ssize(truth)) == classes_[g] ? 1 : 0;
            truth.push_back(classes_[g]);
        }
        result.accuracy = right / static_cast<double>(order.size());
        result.weights *= static_cast<float>(std::max(0.1, ensemble_weights({&held_out, 1}, truth)[0]));
        return result;
    }

    void margins(View<const float> weights, Node graph, float* out) const {
        std::fill_n(out, weights.cols(), 0.0F);
        for (const auto [feature, value] : rows_[graph]) axpy(value, weights.row(feature), out, weights.cols());
    }

    [[nodiscard]] SubtreeModel model(Matrix<float> weights) && {
        for (Index c = 0; c < weights.cols(); ++c) weights(features_.size(), c) *= intercept_value;
        return {std::move(labels_), std::move(features_), std::move(weights)};
    }

private:
    static constexpr float intercept_value = 0.5F;
    struct Entry {
        Node feature;
        float value;
    };

    [[nodiscard]] Matrix<float> separate(std::vector<Node> graphs, Random random) const {
        const Index count = std::ssize(labels_);
        Matrix<float> weights(features_.size() + 1, count);
        for (Index c = 0; c < count; ++c) {
            // Of two classes, each is the other's rest.
            const bool mirrored = count == 2 && c == 1;
            const std::vector<float> own = mirrored ? std::vector<float>() : separate(graphs, c, random);
            for (Index j = 0; j < weights.rows(); ++j) weights(j, c) = mirrored ? -weights(j, 0) : own[j];
        }
        return weights;
    }

    [[nodiscard]] std::vector<float> separate(std::vector<Node>& graphs, Index wanted, Random& random) const {
        constexpr int most_epochs = 100;
        const auto softness = static_cast<float>(0.5 / c_);
        std::vector<float> weights(features_.size() + 1);
        std::vector<float> duals(rows_.size());
        for (int epoch = 0; epoch < most_epochs; ++epoch) {
            random.shuffle(graphs);
            float largest_change = 0;
            for (const Node g : graphs) {
                const float side = classes_[g] == wanted ? 1 : -1;
                float margin = 0;
                float square = softness;
                for (const auto [feature, value] : rows_[g]) {
                    margin += weights[feature] * value;
                    square += value * value;
                }
                const float change = std::max(-duals[g], (1 - side * margin - softness * duals[g]) / square);
                if (change == 0) continue;
                duals[g] += change;
                largest_change = std::max(largest_change, std::abs(change));
                for (const auto [feature, value] : rows_[g]) weights[feature] += change * side * value;
            }
            if (largest_change < 0.01) break;
        }
        return weights;
    }

    std::vector<Label> labels_;
    double c_;
    KeyTable features_;
    std::vector<std::vector<Entry>> rows_;
    std::vector<Node> classes_;
};

}  // namespace meander::detail
