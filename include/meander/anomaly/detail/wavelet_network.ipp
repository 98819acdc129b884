#pragma once

#include <algorithm>
#include <functional>

#include <meander/anomaly/detail/wavelet_pass.hpp>
#include <meander/anomaly/wavelet_network.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/learn/detail/feature_input.hpp>
#include <meander/learn/detail/node_training.hpp>
#include <meander/table/detail/column_names.hpp>
#include <meander/walk/detail/symmetric.hpp>
#include <meander/walk/standard.hpp>

namespace meander {
namespace detail {

/// How far the normal nodes' measurements deviate, but for the furthest one and the furthest thousandth.
inline double usual_extreme(const Features& features, const FeatureScaling& scaling, std::span<const Node> classes) {
    std::vector<double> deviations(2, WaveletModel().largest);
    for (Node u = 0; u < features.size(); ++u) {
        if (classes[u] == 0) deviations.push_back(std::abs(furthest_measurement(features, scaling, u).second));
    }
    std::ranges::sort(deviations, std::greater());
    return std::max(WaveletModel().largest, deviations[1 + deviations.size() / 1000]);
}

/// Grows the trees and weighs them against the network's log odds of the held-out nodes, which it updates.
inline void fit_trees(WaveletModel& model, const Graph& graph, const Features& features, std::span<const Node> classes,
                      const NodeSplit& split, std::vector<double>& odds, const WaveletOptions& options,
                      Workspace& workspace) {
    model.trees = HopTrees::on_commonest(features);
    Matrix<float> network = Matrix<float>::Zero(std::ssize(odds), 2);
    for (Index k = 0; k < network.rows(); ++k) network(k, 1) = static_cast<float>(odds[k] + model.prior);
    const Matrix<float> logits =
        model.trees.learn(tree_inputs(model, graph, features, workspace), classes, network, split.train, split.held_out,
                          split_nodes(classes, 0).train, options.seed, options.progress, workspace);
    add_trees(model, logits, odds);
}

}  // namespace detail

MEANDER_API WaveletTraining train_wavelet_network(const Graph& graph, const Features& given,
                                                  std::span<const Node> known, const WaveletOptions& options) {
    detail::check_options(options);
    const ProgressScope scope(options.progress);
    const Features features = detail::features_or_structure(graph, given, options.threads);
    features.require_rows(graph.size());
    detail::require(std::ssize(known) == graph.size(), "there are labels for ", known.size(),
                    " nodes, but the graph has ", graph.size());

    const detail::Schedule schedule{options.epochs, options.patience, options.learning_rate, 1e-3};

    std::vector<Node> classes(known.size());
    std::ranges::transform(known, classes.begin(), [](Node label) { return std::clamp(label, -1, 1); });
    const Index rarer = std::min(std::ranges::count(classes, 0), std::ranges::count(classes, 1));
    detail::require(rarer > 0, "training needs both normal and anomalous nodes, but the labels have one kind only");
    const NodeSplit split = split_nodes(classes, rarer >= 5 ? 0.2 : 0, options.seed);

    Workspace workspace(options.threads);
    Random random(options.seed);
    WaveletTraining result{.model = {detail::FeatureScaling::by_rank(features),
                                     {options.filters, features.width(), options.width, random}}};
    result.choices = detail::kept(options);
    result.choices.project = detail::resolved(detail::SurpriseOptions{.project = options.project}, features).project;
    const bool grows = detail::settle(result.choices.trees, rarer >= detail::fewest_labels_to_weigh);
    detail::require(!grows || !split.held_out.empty(), "`trees` need enough labels to hold some out");
    result.model.choices = {{"project", detail::setting_text(*result.choices.project)}};
    result.model.prior = std::log(static_cast<double>(std::ranges::count(classes, 1)) /
                                  static_cast<double>(std::ranges::count(classes, 0)));
    result.model.largest = detail::usual_extreme(features, result.model.scaling, classes);
    detail::WaveletNetwork<float>& network = result.model.network;
    // The fewer anomalies there are for each feature, the slower its weights are learned.
    network.layers[0].weight.pace = std::min(1.0, static_cast<double>(rarer) / static_cast<double>(features.width()));
    detail::WaveletPass<float> pass(graph, features, result.model.scaling, options.filters, workspace,
                                    result.choices.project);
    const auto validate = [&] {
        return split.held_out.empty()
                   ? 0
                   : roc_auc(pass.scores(network, split.held_out), detail::classes_at(classes, split.held_out));
    };
    result.epochs = detail::train_epochs(
        network.parameters(), schedule, options.progress,
        [&] {
            const std::vector<Node> nodes = detail::loss_sample(split.train, random);
            pass.backpropagate(network, nodes, detail::classes_at(classes, nodes));
        },
        validate);
    if (split.held_out.empty()) return result;
    std::vector<double> odds = pass.scores(network, split.held_out);
    if (grows) detail::fit_trees(result.model, graph, features, classes, split, odds, options, workspace);
    result.validation_auc = roc_auc(odds, detail::classes_at(classes, split.held_out));
    return result;
}

}  // namespace meander
