#pragma once

#include <functional>
#include <utility>
#include <vector>

#include <meander/similarity/ranking.hpp>

namespace meander {

/// Up to this many nodes, methods take steps whose time is quadratic.
inline constexpr Index most_nodes_for_all_pairs = 50'000;

/// Whether held-out edges can say anything: there must be 200 edges, and some pairs that are not edges.
[[nodiscard]] inline bool enough_edges_to_learn(const Graph& graph) {
    const Index links = graph.link_count();
    return links >= 200 && links < graph.size() * (graph.size() - 1) / (graph.directed() ? 1 : 2);
}

/// A link prediction method, made for one graph and ready to be asked.
struct LinkPredictor {
    /// The best pairs that are not edges yet.
    std::function<std::vector<ScoredPair>(const RankOptions&)> top;
    /// The scores of all pairs, for evaluate_links.
    std::function<AnySimilarity()> scores;
};

template <Similarity S>
[[nodiscard]] LinkPredictor predictor_from(const S& similarity, const Graph& graph) {
    return {.top = [=](const RankOptions& options) { return top_links(similarity, graph, options); },
            .scores = [=] { return AnySimilarity(similarity); }};
}

}  // namespace meander
