/// Gradient boosting (Friedman, 2001) of oblivious trees, in which all nodes of a level ask the same question
/// (Prokhorenkova et al., 2018). They see only the order of a column's values, so no unit and no outlier matters.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/random.hpp>
#include <meander/linalg/view.hpp>

namespace meander::detail {

struct BoostedTrees {
    static constexpr Index depth = 5;
    static constexpr Index leaves = 1 << depth;

    /// For each tree and level: is this column above that threshold?
    std::vector<Node> columns{};
    std::vector<float> thresholds{};
    /// For each tree and leaf, what it adds to each class's logit.
    std::vector<float> values{};

    [[nodiscard]] Index size() const { return std::ssize(columns) / depth; }
    [[nodiscard]] Index classes() const { return std::ssize(values) / std::max<Index>(size() * leaves, 1); }

    [[nodiscard]] Index leaf(Index tree, const float* row) const {
        Index found = 0;
        for (Index k = tree * depth; k < (tree + 1) * depth; ++k)
            found = 2 * found + (row[columns[k]] > thresholds[k] ? 1 : 0);
        return found;
    }

    /// Adds the trees from `first` on.
    void add_logits(View<const float> rows, View<float> logits, Workspace& workspace, Index first = 0) const;

    void keep_first(Index trees);
};

/// Grows one tree after another, on top of given logits. Borrows its arguments.
class TreeGrower {
public:
    TreeGrower(View<const float> rows, std::span<const Node> classes, Matrix<float> logits, std::uint64_t seed,
               Workspace& workspace);

    void grow(BoostedTrees& trees);

private:
    static constexpr Index bins = 32;
    static constexpr float learning_rate = 0.1F;
    static constexpr float prior_rows = 20;

    /// The largest fall in the squared shortfalls from a cut of this column, and that cut.
    [[nodiscard]] std::pair<float, Index> best_cut(Index column, Index leaves) const;

    void split_level(Index level, BoostedTrees& trees);

    View<const float> rows_;
    std::span<const Node> classes_;
    Workspace& workspace_;
    Random random_;
    std::vector<std::vector<float>> cuts_;
    /// Column by column.
    std::vector<std::uint8_t> bins_;
    Matrix<float> logits_;
    std::vector<Node> sample_;
    std::vector<Node> leaf_;
    Matrix<float> shortfalls_;
};

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/learn/detail/boosted_trees.ipp>
#endif
