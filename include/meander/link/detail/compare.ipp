#pragma once

#include <algorithm>
#include <string_view>

#include <meander/link/compare.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API LinkComparison compare_links(const EdgeSplit& split, const Features& features,
                                         const ComparisonOptions& options) {
    detail::check_options(options);
    detail::refuse(options.links.method.has_value(), "method", "in a comparison, which takes `methods`");
    const ProgressScope scope(options.progress);
    const Graph& train = split.train;
    LinkComparison result{.choices = detail::kept(options)};
    LinkOptions links = detail::run_as(options, options.links);
    std::vector<LinkMethod>& methods = result.choices.methods;
    if (methods.empty()) methods = suitable_methods(train, features, links);
    detail::require_use(links, methods, features);
    links.gelato.validation = split.valid.pairs;
    const Index sources =
        detail::settle(result.choices.sources, train.size() > detail::most_nodes_for_all_pairs ? 4096 : train.size());
    const auto evaluation =
        detail::run_as<LinkEvaluationOptions>(options, {.ignored = split.valid.pairs, .most_sources = sources});
    for (const LinkMethod method : methods) {
        const LinkPrediction found = detail::predict_links_by(method, train, features, links);
        const auto add = [&](const LinkPredictor& predictor, int sign, std::string_view suffix) {
            const std::vector<NodePair> held_out = edges_of_sign(split.test, sign);
            if (!held_out.empty())
                result.methods.push_back({detail::concat(name_of(method), suffix),
                                          evaluate_links(predictor.scores(), train, held_out, evaluation)});
        };
        add(found.links, 1, found.conflicts ? ", positive" : "");
        if (found.conflicts) add(*found.conflicts, -1, ", negative");
    }
    detail::require(!result.methods.empty(), "no held-out edge has a sign that these methods predict");
    return result;
}

MEANDER_API Chart precision_chart(const LinkComparison& comparison) {
    Chart chart{
        .title = "Held-out edges among the k best pairs", .x_label = "k", .y_label = "precision", .log_x = true};
    for (const auto& [name, metrics] : comparison.methods) {
        Series& curve = chart.series.emplace_back(Series{.name = name});
        for (Index k = std::min<Index>(10, metrics.positives()); k <= 2 * metrics.positives(); k += 1 + k / 12)
            curve.points.push_back({.x = static_cast<double>(k), .y = metrics.precision_at(k)});
    }
    return chart;
}

}  // namespace meander
