#pragma once

#include <functional>
#include <utility>
#include <vector>

#include <meander/similarity/ranking.hpp>

namespace meander {

/// A link prediction method, made for one graph and ready to be asked.
struct LinkPredictor {
    /// The best pairs that are not edges yet.
    std::function<std::vector<ScoredPair>(const RankOptions&)> top;
    /// The scores of all pairs, for evaluate_links.
    std::function<AnySimilarity()> scores;
};

template <Similarity S>
[[nodiscard]] LinkPredictor predictor_from(S similarity, const Graph& graph) {
    return {.top = [=](const RankOptions& options) { return top_links(similarity, graph, options); },
            .scores = [=] { return AnySimilarity(similarity); }};
}

}  // namespace meander
