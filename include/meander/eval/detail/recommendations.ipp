#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include <meander/eval/recommendations.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/graph/graph.hpp>

namespace meander {

MEANDER_API RecommendationMetrics evaluate_recommendations(std::span<const ScoredPair> lists,
                                                           std::vector<NodePair> held_out, Index top) {
    detail::require(!held_out.empty(), "there are no held-out interactions");
    detail::require(top >= 1, "top must be at least 1, not ", top);
    std::vector<Node> users;
    for (const ScoredPair& pair : lists) users.push_back(pair.source);
    std::sort(users.begin(), users.end());
    for (NodePair& pair : held_out) {
        if (std::binary_search(users.begin(), users.end(), pair.target)) std::swap(pair.source, pair.target);
    }
    std::sort(held_out.begin(), held_out.end());
    held_out.erase(std::unique(held_out.begin(), held_out.end()), held_out.end());
    detail::require(held_out.front().source >= 0, "there is no user ", held_out.front().source);
    struct Tally {
        Index wanted = 0;
        Index listed = 0;
        double hits = 0;
        double gain = 0;
    };
    const auto gain_at = [](Index rank) { return 1 / std::log2(static_cast<double>(rank) + 2); };
    std::vector<Tally> tallies(held_out.back().source + 1);
    for (const NodePair pair : held_out) ++tallies[pair.source].wanted;
    for (const auto [user, item, score] : lists) {
        if (user < 0 || user >= std::ssize(tallies)) continue;
        Tally& tally = tallies[user];
        if (tally.listed++ >= top || !std::binary_search(held_out.begin(), held_out.end(), NodePair{user, item}))
            continue;
        ++tally.hits;
        tally.gain += gain_at(tally.listed - 1);
    }
    RecommendationMetrics metrics;
    for (const Tally& tally : tallies) {
        if (tally.wanted == 0) continue;
        double ideal = 0;
        for (Index rank = 0; rank < std::min(top, tally.wanted); ++rank) ideal += gain_at(rank);
        ++metrics.users;
        metrics.recall += tally.hits / static_cast<double>(tally.wanted);
        metrics.ndcg += tally.gain / ideal;
    }
    metrics.recall /= static_cast<double>(metrics.users);
    metrics.ndcg /= static_cast<double>(metrics.users);
    return metrics;
}

}  // namespace meander
