#pragma once

#include <bit>
#include <mutex>
#include <numeric>
#include <span>
#include <utility>

#include <meander/core/random.hpp>
#include <meander/eval/links.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

/// Places scores among the distinct scores of the positives. Slot 2i is below the i-th of those, and 2i + 1 is on it.
class ScoreSlots {
public:
    explicit ScoreSlots(std::vector<float> scores) : levels_(std::move(scores)) {
        std::sort(levels_.begin(), levels_.end());
        levels_.erase(std::unique(levels_.begin(), levels_.end()), levels_.end());
        lowest_ = ordinal(levels_.front());
        const std::uint32_t range = ordinal(levels_.back()) - lowest_;
        shift_ =
            std::max(0, static_cast<int>(std::bit_width(range)) - static_cast<int>(std::bit_width(4 * levels_.size())));
        guide_.resize((range >> shift_) + 2);
        for (const float level : levels_) ++guide_[bucket(level) + 1];
        std::partial_sum(guide_.begin(), guide_.end(), guide_.begin());
    }

    [[nodiscard]] Index size() const { return 2 * std::ssize(levels_) + 1; }

    [[nodiscard]] Index operator()(float score) const {
        if (score < levels_.front()) return 0;
        if (score > levels_.back()) return size() - 1;
        const std::uint32_t near = bucket(score);
        const auto level = std::lower_bound(levels_.begin() + guide_[near], levels_.begin() + guide_[near + 1], score);
        return 2 * (level - levels_.begin()) + (*level == score ? 1 : 0);
    }

private:
    /// An integer that rises with the number, and is the same for both zeros.
    static std::uint32_t ordinal(float score) {
        const auto bits = std::bit_cast<std::uint32_t>(score + 0.0F);
        return score < 0 ? ~bits : bits | 0x80000000U;
    }
    [[nodiscard]] std::uint32_t bucket(float score) const { return (ordinal(score) - lowest_) >> shift_; }

    std::vector<float> levels_;
    /// Where each range of ordinals starts among the levels, which saves most of a binary search.
    std::vector<Node> guide_;
    std::uint32_t lowest_ = 0;
    int shift_ = 0;
};

inline LinkMetrics metrics_from(const std::vector<Index>& positives, const std::vector<Index>& negatives) {
    LinkMetrics metrics{.negatives = std::accumulate(negatives.begin(), negatives.end(), Index{0})};
    require(metrics.negatives > 0, "there are no unconnected pairs to rank the held-out edges against");
    Index ahead = 0;
    for (Index slot = std::ssize(positives) - 1; slot >= 0; --slot) {
        ahead += negatives[slot];
        if (positives[slot] == 0) continue;
        metrics.negatives_ahead.insert(metrics.negatives_ahead.end(), positives[slot], ahead);
        const auto here = static_cast<double>(positives[slot]);
        metrics.average_precision +=
            here * static_cast<double>(metrics.positives()) / static_cast<double>(metrics.positives() + ahead);
        metrics.auc +=
            here * (static_cast<double>(metrics.negatives - ahead) + static_cast<double>(negatives[slot]) / 2);
    }
    metrics.average_precision /= static_cast<double>(metrics.positives());
    metrics.auc /= static_cast<double>(metrics.positives()) * static_cast<double>(metrics.negatives);
    return metrics;
}

}  // namespace detail

MEANDER_API double LinkMetrics::precision_at(Index k) const {
    detail::require(k >= 1, "k must be at least 1, not ", k);
    Index hits = 0;
    while (hits < positives() && negatives_ahead[hits] + hits < k) ++hits;
    return static_cast<double>(hits) / static_cast<double>(k);
}

MEANDER_API double LinkMetrics::hits_at(Index k) const {
    const auto hits = std::lower_bound(negatives_ahead.begin(), negatives_ahead.end(), k) - negatives_ahead.begin();
    return static_cast<double>(hits) / static_cast<double>(positives());
}

MEANDER_API LinkMetrics evaluate_links(const AnySimilarity& scores, const Graph& train,
                                       const std::vector<NodePair>& held_out, const LinkEvaluationOptions& options) {
    const Index n = train.size();
    detail::require(scores.size() == n, "the scores are for ", scores.size(), " nodes, but the graph has ", n);
    const Graph test(train.names(), EdgeList{.pairs = held_out}, train.direction(), options.threads);
    const Graph ignored(train.names(), EdgeList{.pairs = options.ignored}, train.direction(), options.threads);
    const bool sampled = options.most_sources < n;
    std::vector<Node> sources = sampled ? Random(options.seed).permutation(n) : all_nodes(n);
    if (sampled) sources.resize(options.most_sources);
    // With every row at hand, an undirected pair is taken from its lower node only.
    const bool triangle = !train.directed() && !sampled;

    std::vector<NodePair> positives;
    for (const Node u : sources) {
        for (const Node v : test.neighbors(u)) {
            if (train.weight(u, v) != 0 && u != v)
                throw InvalidInput(
                    detail::concat("the held-out edge ", train.describe({u, v}), " is a training edge too"));
            if (triangle ? u < v : u != v) positives.push_back({u, v});
        }
    }
    detail::require(!positives.empty(), "there are no held-out edges to evaluate");
    const std::vector<float> positive_scores = pair_scores<float>(scores, positives, options.threads);
    const auto require_number = [&](float score, NodePair pair) {
        if (detail::is_nan(score)) throw InvalidInput(detail::concat("the pair ", train.describe(pair), " scores nan"));
    };
    for (std::size_t k = 0; k < positives.size(); ++k) require_number(positive_scores[k], positives[k]);
    const detail::ScoreSlots slot_of(positive_scores);
    std::vector<Index> positive_counts(slot_of.size());
    for (const float score : positive_scores) ++positive_counts[slot_of(score)];

    std::vector<Index> negative_counts(slot_of.size());
    std::mutex merging;
    Workspace workspace(options.threads);
    const Index grain = detail::row_block * std::clamp<Index>(slot_of.size() / n, 1, 16);
    detail::for_each_with_progress(
        detail::ceil_div(std::ssize(sources), grain), workspace, options.progress, "evaluating",
        [&](Index piece, Workspace& local) {
            const auto nodes = std::span<const Node>(sources).subspan(
                piece * grain, std::min(grain, std::ssize(sources) - piece * grain));
            std::vector<Index> counts(slot_of.size());
            Workspace serial(1);
            // Every pair is counted, and those that are not negatives are then taken back.
            detail::for_each_row_block<float>(
                scores, nodes, local.threads() == 1 ? local : serial, [&](Index first, View<float> block, Workspace&) {
                    for (Node v = triangle ? nodes[first] + 1 : 0; v < n; ++v) {
                        const Index cols = triangle ? std::min<Index>(block.cols(), v - nodes[first]) : block.cols();
                        for (Index j = 0; j < cols; ++j) {
                            require_number(block(v, j), {nodes[first + j], v});
                            ++counts[slot_of(block(v, j))];
                        }
                    }
                    for (Index j = 0; j < block.cols(); ++j) {
                        const Node u = nodes[first + j];
                        std::vector<Node> others{u};
                        for (const Graph* graph : {&train, &test, &ignored})
                            others.insert(others.end(), graph->neighbors(u).begin(), graph->neighbors(u).end());
                        std::sort(others.begin(), others.end());
                        others.erase(std::unique(others.begin(), others.end()), others.end());
                        for (const Node v : others) {
                            if (!triangle || v > u) --counts[slot_of(block(v, j))];
                        }
                    }
                });
            const std::lock_guard lock(merging);
            for (Index slot = 0; slot < slot_of.size(); ++slot) negative_counts[slot] += counts[slot];
        });
    return detail::metrics_from(positive_counts, negative_counts);
}

}  // namespace meander
