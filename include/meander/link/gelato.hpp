/// Gelato (Huang, Kosan, Silva and Singh, 2023; with Mattos, KDD 2025): node features reweigh and extend the edges,
/// and the autocovariance of that graph scores the links. This header applies a model; gelato_training.hpp makes one.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include <meander/core/options.hpp>
#include <meander/link/detail/edge_network.hpp>
#include <meander/link/predictor.hpp>
#include <meander/nn/feature_scaling.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/similarity/cosine.hpp>
#include <meander/walk/standard.hpp>

namespace meander {

struct GelatoSettings {
    /// How many pairs with the most similar features become edges, as a share of the edges. Above 0, finding them
    /// takes quadratic time, once.
    double eta = 0;
    /// An edge weighs alpha * its own weight + (1 - alpha) * (beta * the network's + (1 - beta) * the cosine).
    double alpha = 0;
    double beta = 1;
    /// A self-loop on every node, rather than on isolated ones only.
    bool self_loops = false;

    [[nodiscard]] bool needs_network() const { return alpha < 1 && beta > 0; }

    void validate() const {
        require(eta >= 0 && eta <= 10, "eta must be from 0 to 10, not ", eta);
        require(alpha >= 0 && alpha <= 1 && beta >= 0 && beta <= 1, "alpha and beta must be from 0 to 1, not ", alpha,
                " and ", beta);
    }
};

struct GelatoModel {
    GelatoSettings settings{};
    /// By magnitude.
    detail::FeatureScaling scaling{};
    detail::EdgeNetwork<float> network{};
    /// The ablation without a walk: the network scores each pair by itself.
    bool network_alone = false;
    Choices choices{};
};

namespace detail {

/// A graph's edges and the most similar pairs, with all that is fixed about their weights.
class AugmentedEdges {
public:
    AugmentedEdges(const Graph& graph, const FeatureCosine& cosine, double eta, Workspace& workspace,
                   const ProgressCallback& progress = {})
        : loops_(graph.size()) {
        require_undirected(graph, "Gelato");
        require_unsigned(graph, "Gelato");
        const auto entries = static_cast<Index>(eta * static_cast<double>(2 * graph.link_count()));
        std::vector<NodePair> similar = cosine.closest_pairs(ceil_div(entries, 2), workspace.threads(), progress);
        std::sort(similar.begin(), similar.end());
        const EdgeList edges = graph.edges();
        std::set_union(edges.pairs.begin(), edges.pairs.end(), similar.begin(), similar.end(),
                       std::back_inserter(pairs_));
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

    [[nodiscard]] const std::vector<NodePair>& pairs() const { return pairs_; }
    [[nodiscard]] bool is_edge(Index pair) const { return own_[pair] > 0; }
    /// Whether the pair stays while it is hidden from the graph.
    [[nodiscard]] bool is_similar(Index pair) const { return similar_[pair]; }

    /// A weight for each pair, and then for each node's self-loop. `logits` are the network's; without them, it
    /// weighs everything a half. The `hidden` pairs are not edges of the graph.
    [[nodiscard]] std::vector<double> weights(const GelatoSettings& settings, std::span<const double> logits,
                                              std::span<const Node> hidden = {}) const {
        constexpr double least_degree = 1e-12;
        std::vector<double> own = own_;
        for (const Node pair : hidden) own[pair] = 0;
        std::vector<double> result(pairs_.size());
        std::vector<double> degrees(loops_.size());
        for (std::size_t e = 0; e < pairs_.size(); ++e) {
            if (own[e] == 0 && !similar_[e]) continue;
            const double learned = logits.empty() ? 0.5 : sigmoid(logits[e]);
            result[e] =
                settings.alpha * own[e] +
                (1 - settings.alpha) * (settings.beta * learned + (1 - settings.beta) * std::max(cosines_[e], 0.0));
            degrees[pairs_[e].source] += result[e];
            degrees[pairs_[e].target] += result[e];
        }
        for (std::size_t u = 0; u < loops_.size(); ++u)
            result.push_back(loops_[u] + (settings.self_loops || degrees[u] < least_degree ? 1 : 0));
        return result;
    }

    [[nodiscard]] Graph weighted_graph(const NodeNames& names, const GelatoSettings& settings,
                                       std::span<const double> logits, int threads) const {
        EdgeList edges{.pairs = pairs_, .weights = weights(settings, logits)};
        for (Node u = 0; u < names.size(); ++u) edges.pairs.push_back({u, u});
        return {names, edges, Direction::undirected, threads};
    }

private:
    std::vector<NodePair> pairs_;
    std::vector<double> own_;
    std::vector<bool> similar_;
    std::vector<double> cosines_;
    std::vector<double> loops_;
};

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

/// The graph as the model reweighs and extends it. Any method can run on that.
[[nodiscard]] inline Graph gelato_graph(const GelatoModel& model, const Graph& graph, const Features& features,
                                        int threads = 0) {
    model.settings.validate();
    features.require_rows(graph.size());
    const Features scaled = model.scaling.scaled(features);
    Workspace workspace(threads);
    const detail::AugmentedEdges edges(graph, FeatureCosine(scaled), model.settings.eta, workspace);
    const std::vector<double> logits = model.settings.needs_network()
                                           ? detail::edge_logits(model.network, scaled, edges.pairs(), workspace)
                                           : std::vector<double>();
    return edges.weighted_graph(graph.names(), model.settings, logits, threads);
}

/// Scores by the exact autocovariance, a row at a time. It is not standardised, since that changes no ranking.
[[nodiscard]] inline LinkPredictor gelato_predictor(const GelatoModel& model, const Graph& graph,
                                                    const Features& features, int threads = 0) {
    features.require_rows(graph.size());
    if (model.network_alone)
        return predictor_from(detail::NetworkScores(model.network, model.scaling.scaled(features)), graph);
    return predictor_from(autocovariance(standard_walk(gelato_graph(model, graph, features, threads))), graph);
}

}  // namespace meander
