#pragma once

#include <meander/link/predictor.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API bool enough_edges_to_learn(const Graph& graph) {
    const Index links = graph.link_count();
    return links >= 200 && links < graph.size() * (graph.size() - 1) / (graph.directed() ? 1 : 2);
}

}  // namespace detail

MEANDER_API std::vector<ScoredPair> LinkPredictor::top(const RankOptions& options) const {
    detail::check_options(options);
    const ProgressScope scope(options.progress);
    detail::require_nodes(options.nodes.listed(), graph().size());
    return scorer().top(options);
}

MEANDER_API std::vector<ScoredPair> LinkPredictor::score(std::span<const NodePair> pairs, int threads) const {
    for (const auto [source, target] : pairs) detail::require_nodes(std::array{source, target}, graph().size());
    const std::vector<float> scores = scorer().score(pairs, threads);
    std::vector<ScoredPair> scored;
    for (std::size_t k = 0; k < pairs.size(); ++k) scored.push_back({pairs[k].source, pairs[k].target, scores[k]});
    return scored;
}

MEANDER_API const detail::LinkScorer& LinkPredictor::scorer() const {
    detail::require(scorer_ != nullptr, "the link predictor is empty");
    return *scorer_;
}

}  // namespace meander
