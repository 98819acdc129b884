#pragma once

#include <algorithm>
#include <numeric>

#include <meander/core/random.hpp>
#include <meander/eval/holdout.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API std::vector<Node> only_at(std::span<const Node> classes, std::span<const Node> nodes) {
    std::vector<Node> kept(classes.size(), -1);
    for (const Node node : nodes) kept[node] = classes[node];
    return kept;
}

}  // namespace detail

MEANDER_API NodeSplit split_nodes(std::span<const Node> classes, double share, std::uint64_t seed) {
    detail::require(share >= 0 && share < 1, "the share to hold out must be from 0 to below 1, not ", share);
    std::vector<double> due(classes.empty() ? 0 : std::max(std::ranges::max(classes) + 1, 0));
    NodeSplit split;
    for (const Node node : Random(seed).permutation(std::ssize(classes))) {
        if (classes[node] < 0) continue;
        const bool held = (due[classes[node]] += share) >= 1 - 1e-9;
        due[classes[node]] -= held ? 1 : 0;
        (held ? split.held_out : split.train).push_back(node);
    }
    std::ranges::sort(split.train);
    std::ranges::sort(split.held_out);
    return split;
}

MEANDER_API double accuracy(std::span<const Node> predicted, std::span<const Node> classes) {
    detail::require(predicted.size() == classes.size(), "there are ", predicted.size(), " predictions for ",
                    classes.size(), " nodes");
    double right = 0;
    double labelled = 0;
    for (std::size_t node = 0; node < classes.size(); ++node) {
        labelled += classes[node] >= 0 ? 1 : 0;
        right += classes[node] >= 0 && predicted[node] == classes[node] ? 1 : 0;
    }
    detail::require(labelled > 0, "no node has a label");
    return right / labelled;
}

MEANDER_API std::vector<double> ranks(std::span<const double> values) {
    std::vector<Node> order = all_nodes(std::ssize(values));
    std::ranges::sort(order, {}, [&](Node k) { return values[k]; });
    std::vector<double> result(values.size());
    for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
        for (++last; last < order.size() && values[order[last]] == values[order[first]];) ++last;
        for (std::size_t k = first; k < last; ++k) result[order[k]] = static_cast<double>(first + last + 1) / 2;
    }
    return result;
}

MEANDER_API double roc_auc(std::span<const double> scores, std::span<const Node> classes) {
    detail::require(scores.size() == classes.size(), "there are ", scores.size(), " scores for ", classes.size(),
                    " nodes");
    std::vector<double> pooled;
    for (std::size_t node = 0; node < classes.size(); ++node) {
        if (classes[node] > 0) pooled.push_back(scores[node]);
    }
    const Index positives = std::ssize(pooled);
    for (std::size_t node = 0; node < classes.size(); ++node) {
        if (classes[node] == 0) pooled.push_back(scores[node]);
    }
    detail::require(positives > 0 && positives < std::ssize(pooled), "AUC needs nodes of class 0 and of another class");
    const std::vector<double> rank = ranks(pooled);
    const double mean_rank =
        std::accumulate(rank.begin(), rank.begin() + positives, 0.0) / static_cast<double>(positives);
    return (mean_rank - static_cast<double>(positives + 1) / 2) / static_cast<double>(std::ssize(pooled) - positives);
}

}  // namespace meander
