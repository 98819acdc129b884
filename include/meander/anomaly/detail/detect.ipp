#pragma once

#include <algorithm>
#include <array>
#include <numbers>
#include <span>
#include <utility>

#include <meander/anomaly/detail/structure.hpp>
#include <meander/anomaly/detail/wavelet_pass.hpp>
#include <meander/anomaly/detect.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/learn/detail/cross_entropy.hpp>
#include <meander/walk/standard.hpp>

namespace meander {
namespace detail {

inline Anomalies with_groups(const Graph& graph, std::vector<double> scores, int threads) {
    Anomalies found{.groups = anomalous_groups(graph, scores, threads),
                    .group_of = std::vector<Node>(graph.size(), -1)};
    found.scores = std::move(scores);
    for (Node g = 0; g < std::ssize(found.groups); ++g) {
        for (const Node node : found.groups[g].nodes) found.group_of[node] = g;
    }
    return found;
}

inline Anomalies by_structure(const Graph& graph, const AnomalyOptions& options) {
    const Matrix<double> counts = structure_of(graph, run_as<SurpriseOptions>(options));
    Matrix<double> each(graph.size(), 3);
    for (Index c = 0; c < each.cols(); ++c) set_surprises({counts.col(c).begin(), counts.col(c).end()}, each, c);
    std::vector<double> scores;
    std::vector<std::string> reasons;
    for (Index u = 0; u < graph.size(); ++u) {
        // Every graph has its stars and bridges, so they must be rarer to count as much.
        const std::array weighed{each(u, dense_count), each(u, star_count) - 2, each(u, bridge_count) - 2};
        const auto count = std::ranges::max_element(weighed) - weighed.begin();
        scores.push_back(weighed[count]);
        const std::span<const Node> neighbors = graph.neighbors(u);
        const auto leaves = std::ranges::count_if(neighbors, [&](Node v) { return graph.neighbors(v).size() == 1; });
        const std::string pattern =
            count == star_count ? concat("star: ", leaves, " of its ", neighbors.size(), " neighbours have no other")
            : count == bridge_count
                ? concat("bridge: its ", neighbors.size(), " neighbours are in unrelated parts")
                : concat(counts(u, clique_count) > 0 ? "near-clique" : "dense block", ": it shares ",
                         counts(u, shared_count), " of its ", neighbors.size(), " neighbours with one node");
        reasons.push_back(counts(u, count) > 0 ? pattern + rarity(each(u, count), graph.size()) : "nothing stands out");
    }
    Anomalies found = with_groups(graph, std::move(scores), options.threads);
    found.reasons = std::move(reasons);
    found.choices = kept(options);
    return found;
}

inline Anomalies by_features(const Graph& graph, const Features& features, const AnomalyOptions& options) {
    const SurpriseOptions chosen =
        resolved(run_as<SurpriseOptions>(options, {.order = options.order, .project = options.project}), features);
    const Matrix<double> each = surprises(graph, features, chosen);
    const Vector<double> scores = each.rowwise().sum();
    Anomalies found = with_groups(graph, {scores.begin(), scores.end()}, options.threads);
    found.reasons = feature_reasons(features, FeatureScaling::of(features), each);
    found.choices = kept(options);
    found.choices.project = chosen.project;
    return found;
}

}  // namespace detail

MEANDER_API Anomalies anomalies(const WaveletModel& model, const Graph& graph, const Features& given, int threads) {
    detail::require_valid(model);
    const Features features = model.scaling.arranged(detail::features_or_structure(graph, given, threads));
    features.require_rows(graph.size());
    Workspace workspace(threads);
    const std::optional<bool> project =
        detail::resolved({.project = with_choices(AnomalyOptions(), model.choices).project}, features).project;
    detail::WaveletPass<float> pass(graph, features, model.scaling, model.network.filters, workspace, project);
    std::vector<double> scores = pass.scores(model.network, all_nodes(graph.size()));
    if (!model.trees.empty())
        detail::add_trees(model, model.trees.logits(detail::tree_inputs(model, graph, features, workspace), workspace),
                          scores);
    for (Node u = 0; u < graph.size(); ++u) {
        // Damped values grow by the usual range for each factor of e.
        const double excess =
            (std::abs(detail::furthest_measurement(features, model.scaling, u).second) - model.largest) /
            detail::usual_range;
        if (excess > std::numbers::ln10) scores[u] = std::max(scores[u], excess);
    }
    Anomalies found = detail::with_groups(graph, std::move(scores), threads);
    found.reasons = detail::feature_reasons(features, model.scaling, pass.surprises_by_node());
    found.choices.threads = threads;
    return found;
}

MEANDER_API Anomalies anomalies(const Graph& graph, const Features& features, const Labels& labels,
                                const AnomalyOptions& options) {
    const bool supervised = labels.size() > 0;
    detail::refuse(supervised && options.model, "labels", detail::with_model);
    detail::refuse(!supervised && !options.normal.empty(), "normal", WaveletOptions::without_labels);
    detail::check_options(options, {{options.model.has_value(), detail::with_model},
                                    {supervised, AnomalyOptions::with_labels},
                                    {!supervised, WaveletOptions::without_labels},
                                    {!supervised && features.empty(), detail::without_features}});
    const ProgressScope scope(options.progress);
    if (options.model) return anomalies(*options.model, graph, features, options.threads);
    if (!supervised)
        return features.empty() ? detail::by_structure(graph, options) : detail::by_features(graph, features, options);

    WaveletOptions network = detail::run_as(options, options.network);
    if (options.project) network.project = options.project;
    WaveletTraining training = train_wavelet_network(graph, features, anomaly_classes(labels, options.normal), network);
    Anomalies found = anomalies(training.model, graph, features, options.threads);
    found.model = std::move(training.model);
    found.validation_auc = training.validation_auc;
    found.epochs = training.epochs;
    found.choices = detail::kept(options);
    found.choices.project = training.choices.project;
    found.choices.network = std::move(training.choices);
    return found;
}

}  // namespace meander
