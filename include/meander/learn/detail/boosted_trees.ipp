#pragma once

#include <meander/learn/detail/boosted_trees.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/learn/detail/cross_entropy.hpp>

namespace meander::detail {

MEANDER_API void BoostedTrees::add_logits(View<const float> rows, View<float> logits, Workspace& workspace,
                                          Index first) const {
    const Index count = logits.cols();
    for_rows(rows.rows(), 8 * (size() - first), workspace, [&](Index i) {
        for (Index tree = first; tree < size(); ++tree) {
            const float* const added = &values[(tree * leaves + leaf(tree, rows.row(i))) * count];
            for (Index c = 0; c < count; ++c) logits(i, c) += added[c];
        }
    });
}

MEANDER_API void BoostedTrees::keep_first(Index trees) {
    values.resize(trees * leaves * classes());
    columns.resize(trees * depth);
    thresholds.resize(trees * depth);
}

MEANDER_API TreeGrower::TreeGrower(View<const float> rows, std::span<const Node> classes, Matrix<float> logits,
                                   std::uint64_t seed, Workspace& workspace)
    : rows_(rows),
      classes_(classes),
      workspace_(workspace),
      random_(seed),
      cuts_(rows.cols()),
      bins_(rows.rows() * rows.cols()),
      logits_(std::move(logits)) {
    workspace.for_each(rows.cols(), [&](Index j, Workspace&) {
        std::vector<float> sorted(rows.rows());
        for (Index i = 0; i < rows.rows(); ++i) sorted[i] = rows(i, j);
        std::ranges::sort(sorted);
        std::vector<float>& cuts = cuts_[j];
        for (Index b = 1; b < bins; ++b) cuts.push_back(sorted[b * rows.rows() / bins]);
        cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
        for (Index i = 0; i < rows.rows(); ++i)
            bins_[j * rows.rows() + i] =
                static_cast<std::uint8_t>(std::ranges::lower_bound(cuts, rows(i, j)) - cuts.begin());
    });
}

MEANDER_API void TreeGrower::grow(BoostedTrees& trees) {
    constexpr Index most_rows = 8192;
    const Index count = logits_.cols();
    sample_ = random_.permutation(rows_.rows());
    sample_.resize(std::min(most_rows, (2 * rows_.rows() + 2) / 3));
    std::ranges::sort(sample_);
    leaf_.assign(sample_.size(), 0);
    // For each sampled row, how much each class's probability falls short, and then a 1.
    shortfalls_.resize(std::ssize(sample_), count + 1);
    Matrix<float> chances(std::ssize(sample_), count);
    gather_rows(view(logits_), sample_, view(chances));
    for (Index s = 0; s < chances.rows(); ++s) {
        softmax(std::span(view(chances).row(s), count));
        for (Index c = 0; c < count; ++c) shortfalls_(s, c) = (c == classes_[sample_[s]] ? 1.0F : 0.0F) - chances(s, c);
        shortfalls_(s, count) = 1;
    }
    for (Index level = 0; level < BoostedTrees::depth; ++level) split_level(level, trees);

    std::vector<float> steps(BoostedTrees::leaves * count);
    std::vector<float> curvatures(steps.size(), prior_rows / 4);
    for (Index s = 0; s < chances.rows(); ++s) {
        for (Index c = 0; c < count; ++c) {
            steps[leaf_[s] * count + c] += shortfalls_(s, c);
            curvatures[leaf_[s] * count + c] += chances(s, c) * (1 - chances(s, c));
        }
    }
    const float rate = learning_rate * static_cast<float>(count - 1) / static_cast<float>(count);
    for (std::size_t k = 0; k < steps.size(); ++k) trees.values.push_back(rate * steps[k] / curvatures[k]);
    trees.add_logits(rows_, logits_, workspace_, trees.size() - 1);
}

MEANDER_API std::pair<float, Index> TreeGrower::best_cut(Index column, Index leaves) const {
    const Index width = shortfalls_.cols();
    const Index cuts = std::ssize(cuts_[column]);
    std::vector<float> sums(leaves * (cuts + 1) * width);
    const std::uint8_t* const bin_of = &bins_[column * rows_.rows()];
    for (Index s = 0; s < shortfalls_.rows(); ++s) {
        float* const sum = &sums[(leaf_[s] * (cuts + 1) + bin_of[sample_[s]]) * width];
        for (Index c = 0; c < width; ++c) sum[c] += shortfalls_(s, c);
    }
    std::vector<float> gains(cuts);
    for (Index leaf = 0; leaf < leaves; ++leaf) {
        float* const below = &sums[leaf * (cuts + 1) * width];
        for (Index k = width; k < (cuts + 1) * width; ++k) below[k] += below[k - width];
        const float* const all = below + cuts * width;
        for (Index cut = 0; cut < cuts; ++cut) {
            const float* const left = below + cut * width;
            float left_squares = 0;
            float right_squares = 0;
            for (Index c = 0; c + 1 < width; ++c) {
                left_squares += left[c] * left[c];
                right_squares += (all[c] - left[c]) * (all[c] - left[c]);
            }
            gains[cut] += left_squares / (left[width - 1] + prior_rows) +
                          right_squares / (all[width - 1] - left[width - 1] + prior_rows);
        }
    }
    const auto best = std::ranges::max_element(gains);
    return {*best, best - gains.begin()};
}

MEANDER_API void TreeGrower::split_level(Index level, BoostedTrees& trees) {
    std::vector<Node> columns = random_.permutation(rows_.cols());
    columns.resize(std::min<Index>(48, (rows_.cols() + 1) / 2));
    // Columns that have served before get another chance, or among many they would seldom be drawn.
    for (int k = 0; k < 8 && rows_.cols() > 96 && !trees.columns.empty(); ++k)
        columns.push_back(trees.columns[random_.below(trees.columns.size())]);
    std::vector<std::pair<float, Index>> found(columns.size());
    workspace_.for_ranges(std::ssize(columns), 8, [&](Index begin, Index end) {
        for (Index k = begin; k < end; ++k) found[k] = best_cut(columns[k], Index{1} << level);
    });
    const auto best = std::ranges::max_element(found);
    const Node column = columns[best - found.begin()];
    trees.columns.push_back(column);
    trees.thresholds.push_back(cuts_[column][best->second]);
    for (std::size_t s = 0; s < sample_.size(); ++s)
        leaf_[s] = 2 * leaf_[s] + (bins_[column * rows_.rows() + sample_[s]] > best->second ? 1 : 0);
}

}  // namespace meander::detail
