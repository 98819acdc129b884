/// Link prediction methods side by side, on held-out edges.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <meander/io/svg.hpp>
#include <meander/link/predict.hpp>

namespace meander {

struct ComparisonOptions {
    /// Unless given, all that suit the input.
    std::vector<LinkMethod> methods{};
    /// For each of them, as far as it applies. Its seed, threads and progress are those below.
    LinkOptions links{};
    /// Estimate from the pairs of this many random nodes. Unless given, 4,096 beyond 50,000 nodes.
    std::optional<Index> sources{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static void each_choice(auto& self, const auto& visit) { visit("sources", self.sources); }
};

struct MethodMetrics {
    /// The method's, and in a signed graph the sign.
    std::string name;
    LinkMetrics metrics;
};

struct LinkComparison {
    std::vector<MethodMetrics> methods{};
    ComparisonOptions choices{};
};

/// The validation edges are no negatives, and tell Gelato when to stop.
template <std::same_as<EdgeSplit> Split>
[[nodiscard]] LinkComparison compare_links(const Split& split, const Features& features = {},
                                           const ComparisonOptions& options = {}) {
    const Graph& train = split.train;
    LinkComparison result{.choices = detail::kept(options)};
    LinkOptions links = run_as(options, options.links);
    std::vector<LinkMethod>& methods = result.choices.methods;
    if (methods.empty()) methods = suitable_methods(train, features, links);
    detail::require_use(links, methods, features);
    links.gelato.validation = split.valid.pairs;
    const Index sources =
        detail::settle(result.choices.sources, train.size() > detail::most_nodes_for_all_pairs ? 4096 : train.size());
    const auto evaluation =
        run_as<LinkEvaluationOptions>(options, {.ignored = split.valid.pairs, .most_sources = sources});
    for (const LinkMethod method : methods) {
        const LinkPrediction found = detail::predict_links_by(method, train, features, links);
        const auto add = [&](const LinkPredictor& predictor, int sign, std::string_view suffix) {
            const std::vector<NodePair> held_out = edges_of_sign(split.test, sign);
            if (!held_out.empty())
                result.methods.push_back(
                    {concat(name_of(method), suffix), evaluate_links(predictor.scores(), train, held_out, evaluation)});
        };
        add(found.links, 1, found.conflicts ? ", positive" : "");
        if (found.conflicts) add(*found.conflicts, -1, ", negative");
    }
    require(!result.methods.empty(), "no held-out edge has a sign that these methods predict");
    return result;
}

[[nodiscard]] inline Chart precision_chart(const LinkComparison& comparison) {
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
