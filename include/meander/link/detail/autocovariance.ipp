#pragma once

#include <algorithm>

#include <meander/embed/factorize.hpp>
#include <meander/eval/links.hpp>
#include <meander/eval/split.hpp>
#include <meander/link/autocovariance.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/link/detail/push.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/walk/pagerank.hpp>
#include <meander/walk/standard.hpp>

namespace meander {
namespace detail {

/// An isolated node would score zero with everyone, which is above most pairs. A self-loop puts it below.
inline Graph with_isolated_nodes_looped(const Graph& graph, int threads) {
    EdgeList edges = graph.edges();
    const double weight = edges.mean_weight();
    for (Node u = 0; u < graph.size(); ++u) {
        if (graph.neighbors(u).empty()) edges.add({u, u}, weight);
    }
    return edges.size() == graph.edge_count() ? graph : Graph(graph.names(), edges, Direction::undirected, threads);
}

inline LinkPredictor score_by(Scoring scoring, const Graph& graph, const AutocovarianceLinkOptions& options) {
    const auto on = [&](const auto& walk) {
        const auto similarity = autocovariance(walk, {.time = options.time});
        if (scoring == Scoring::exact) return predictor_from(similarity, graph);
        const FactorizeOptions own{.dimensions = options.dimensions, .select = Select::largest_magnitude};
        return predictor_from(link_scores(factorize(similarity, run_as(options, own))), graph);
    };
    if (graph.directed()) return on(pagerank_walk(graph, {.threads = options.threads}));
    require_unsigned(graph, "autocovariance");
    if (scoring != Scoring::exact) return on(standard_walk(graph));
    const Graph looped = with_isolated_nodes_looped(graph, options.threads);
    const PushedAutocovariance pushed(looped, options.time);
    return pushed.pays() ? predictor_from(pushed, graph) : on(standard_walk(looped));
}

MEANDER_API Scoring chosen_scoring(const Graph& graph, const AutocovarianceLinkOptions& options) {
    if (options.scoring != Scoring::automatic) return options.scoring;
    if (graph.size() <= options.dimensions || !enough_edges_to_learn(graph)) return Scoring::exact;
    const EdgeSplit split =
        split_edges(graph, {.keep_connected = false, .seed = options.seed, .threads = options.threads});
    const Index sources = std::clamp<Index>(2'000'000'000 / (graph.size() + graph.edge_count()), 512, 8192);
    const auto precision = [&](Scoring scoring) {
        return evaluate_links(score_by(scoring, split.train, options).scores(), split.train, split.test.pairs,
                              {.most_sources = sources, .threads = options.threads})
            .average_precision;
    };
    return precision(Scoring::exact) >= precision(Scoring::embedding) ? Scoring::exact : Scoring::embedding;
}

}  // namespace detail

MEANDER_API LinkPredictor autocovariance_predictor(const Graph& graph, const AutocovarianceLinkOptions& options) {
    return detail::score_by(detail::chosen_scoring(graph, options), graph, options);
}

}  // namespace meander
