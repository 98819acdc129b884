#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <meander/embed/factorize.hpp>
#include <meander/link/pictures.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

/// A histogram of the pairs' cosines.
inline Series distribution(const std::string& name, const std::vector<NodePair>& pairs, const DotProducts& cosine) {
    constexpr Index bins = 25;
    Series series{.name = name};
    for (Index bin = 0; bin < bins; ++bin) series.points.push_back({.x = static_cast<double>(2 * bin + 1) / bins - 1});
    for (const auto [u, v] : pairs) {
        series.points[std::clamp<Index>(static_cast<Index>((cosine(u, v) + 1) / 2 * bins), 0, bins - 1)].y +=
            1 / static_cast<double>(pairs.size());
    }
    return series;
}

}  // namespace detail

MEANDER_API Chart sign_chart(const Graph& graph, const SignedLinkOptions& options) {
    const DotProducts cosine =
        cosine_similarity(factorize(pole(graph, options.time),
                                    detail::run_as<FactorizeOptions>(options, {.dimensions = options.dimensions}))
                              .vectors);
    Random random(options.seed);
    std::vector<NodePair> absent;
    for (int draw = 0; draw < 100'000; ++draw) {
        const NodePair pair{random.below(static_cast<Node>(graph.size())),
                            random.below(static_cast<Node>(graph.size()))};
        if (pair.source != pair.target && graph.weight(pair.source, pair.target) == 0) absent.push_back(pair);
    }
    const EdgeList edges = graph.edges();
    Chart chart{.title = "Similarity of positive, negative and absent pairs",
                .x_label = "cosine of the POLE vectors",
                .y_label = "share of the pairs",
                .series = {detail::distribution("absent", absent, cosine),
                           detail::distribution("positive", edges_of_sign(edges, 1), cosine),
                           detail::distribution("negative", edges_of_sign(edges, -1), cosine)}};
    chart.series[0].muted = true;
    return chart;
}

}  // namespace meander
