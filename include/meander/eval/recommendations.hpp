#pragma once

#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/edges.hpp>

namespace meander {

/// Means over the users with a held-out item.
struct RecommendationMetrics {
    double recall = 0;
    double ndcg = 0;
    Index users = 0;
};

/// Recall and NDCG at `top`. The lists have each user's items in order, and a held-out pair may be
/// either way round.
[[nodiscard]] RecommendationMetrics evaluate_recommendations(std::span<const ScoredPair> lists,
                                                             std::vector<NodePair> held_out, Index top = 20);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/eval/detail/recommendations.ipp>
#endif
