#pragma once

#include <algorithm>
#include <iterator>
#include <utility>

#include <meander/eval/detail/logistic.hpp>
#include <meander/link/gelato.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/similarity/autocovariance.hpp>
#include <meander/walk/standard.hpp>

namespace meander {
namespace detail {

MEANDER_API void require_valid(const GelatoModel& model) {
    model.settings.validate();
    require_valid(model.scaling);
    if (!model.settings.needs_network() && !model.network_alone) return;
    const EdgeNetwork<float>& network = model.network;
    require(network.units() > 0, "the model is not trained");
    require_valid(network.linear[0], 2 * std::ssize(model.scaling.factors), network.units());
    require_valid(network.linear[1], network.units(), network.units());
    require_valid(network.linear[2], network.units(), 2);
    for (const BatchNorm<float>& norm : network.norm) require_valid(norm, network.units());
}

MEANDER_API AugmentedEdges::AugmentedEdges(const Graph& graph, const FeatureCosine& cosine, double eta,
                                           Workspace& workspace, const ProgressCallback& progress)
    : loops_(graph.size()) {
    require_undirected(graph, "Gelato");
    require_unsigned(graph, "Gelato");
    const auto entries = static_cast<Index>(eta * static_cast<double>(2 * graph.link_count()));
    std::vector<NodePair> similar = cosine.closest_pairs(ceil_div(entries, 2), workspace.threads(), progress);
    std::sort(similar.begin(), similar.end());
    const EdgeList edges = graph.edges();
    std::set_union(edges.pairs.begin(), edges.pairs.end(), similar.begin(), similar.end(), std::back_inserter(pairs_));
    std::erase_if(pairs_, [](NodePair pair) { return pair.source == pair.target; });

    // The network's weights and the cosine are at most 1, so the graph's own are taken relative to their mean.
    const double unit = edges.mean_weight();
    for (const NodePair pair : pairs_) {
        own_.push_back(graph.weight(pair.source, pair.target) / unit);
        similar_.push_back(std::binary_search(similar.begin(), similar.end(), pair));
    }
    for (Node u = 0; u < graph.size(); ++u) loops_[u] = graph.weight(u, u) / unit;
    cosines_ = cosine.of_pairs(pairs_, workspace);
}

MEANDER_API std::vector<double> AugmentedEdges::weights(const GelatoSettings& settings, std::span<const double> logits,
                                                        std::span<const Node> hidden) const {
    constexpr double least_degree = 1e-12;
    std::vector<double> own = own_;
    for (const Node pair : hidden) own[pair] = 0;
    std::vector<double> result(pairs_.size());
    std::vector<double> degrees(loops_.size());
    for (std::size_t e = 0; e < pairs_.size(); ++e) {
        if (own[e] == 0 && !similar_[e]) continue;
        const double learned = logits.empty() ? 0.5 : sigmoid(logits[e]);
        result[e] = settings.alpha * own[e] +
                    (1 - settings.alpha) * (settings.beta * learned + (1 - settings.beta) * std::max(cosines_[e], 0.0));
        degrees[pairs_[e].source] += result[e];
        degrees[pairs_[e].target] += result[e];
    }
    for (std::size_t u = 0; u < loops_.size(); ++u)
        result.push_back(loops_[u] + (settings.self_loops || degrees[u] < least_degree ? 1 : 0));
    return result;
}

MEANDER_API Graph AugmentedEdges::weighted_graph(const NodeNames& names, const GelatoSettings& settings,
                                                 std::span<const double> logits, int threads) const {
    EdgeList edges{.pairs = pairs_, .weights = weights(settings, logits)};
    for (Node u = 0; u < names.size(); ++u) edges.pairs.push_back({u, u});
    return {names, edges, Direction::undirected, threads};
}

/// The network's log odds for all pairs.
class NetworkScores {
public:
    static constexpr bool symmetric = true;

    NetworkScores(EdgeNetwork<float> network, Features features)
        : network_(std::move(network)), features_(std::move(features)) {}

    [[nodiscard]] Index size() const { return features_.size(); }

    void rows(std::span<const Node> nodes, View<float> out, Workspace& workspace) const {
        std::vector<NodePair> pairs;
        for (Node v = 0; v < size(); ++v) {
            for (const Node u : nodes) pairs.push_back({v, u});
        }
        const std::vector<double> logits = edge_logits(network_, features_, pairs, workspace);
        copy(View<const double>(logits.data(), out.rows(), out.cols()), out, workspace);
    }

private:
    EdgeNetwork<float> network_;
    Features features_;
};

}  // namespace detail

MEANDER_API void GelatoSettings::validate() const {
    detail::require(eta >= 0 && eta <= 10, "eta must be from 0 to 10, not ", eta);
    detail::require(alpha >= 0 && alpha <= 1 && beta >= 0 && beta <= 1, "alpha and beta must be from 0 to 1, not ",
                    alpha, " and ", beta);
}

MEANDER_API Graph gelato_graph(const GelatoModel& model, const Graph& graph, const Features& features, int threads) {
    detail::require_valid(model);
    features.require_rows(graph.size());
    const Features scaled = model.scaling.scaled(features);
    Workspace workspace(threads);
    const detail::AugmentedEdges edges(graph, FeatureCosine(scaled), model.settings.eta, workspace);
    const std::vector<double> logits = model.settings.needs_network()
                                           ? detail::edge_logits(model.network, scaled, edges.pairs(), workspace)
                                           : std::vector<double>();
    return edges.weighted_graph(graph.names(), model.settings, logits, threads);
}

MEANDER_API LinkPredictor gelato_predictor(const GelatoModel& model, const Graph& graph, const Features& features,
                                           int threads) {
    features.require_rows(graph.size());
    detail::require_valid(model);
    if (model.network_alone)
        return predictor_from(detail::NetworkScores(model.network, model.scaling.scaled(features)), graph);
    return predictor_from(autocovariance(standard_walk(gelato_graph(model, graph, features, threads))), graph);
}

}  // namespace meander
