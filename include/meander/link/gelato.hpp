/// Gelato (Huang, Kosan, Silva and Singh, 2023; with Mattos, KDD 2025): node features reweigh and extend the edges,
/// and the autocovariance of that graph scores the links. This header applies a model; gelato_training.hpp makes one.
#pragma once

#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/features/detail/scaling.hpp>
#include <meander/link/detail/edge_network.hpp>
#include <meander/link/predictor.hpp>
#include <meander/similarity/cosine.hpp>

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

    void validate() const;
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
                   const ProgressCallback& progress = {});

    [[nodiscard]] const std::vector<NodePair>& pairs() const { return pairs_; }
    [[nodiscard]] bool is_edge(Index pair) const { return own_[pair] > 0; }
    /// Whether the pair stays while it is hidden from the graph.
    [[nodiscard]] bool is_similar(Index pair) const { return similar_[pair]; }

    /// A weight for each pair, and then for each node's self-loop. `logits` are the network's; without them, it
    /// weighs everything a half. The `hidden` pairs are not edges of the graph.
    [[nodiscard]] std::vector<double> weights(const GelatoSettings& settings, std::span<const double> logits,
                                              std::span<const Node> hidden = {}) const;

    [[nodiscard]] Graph weighted_graph(const NodeNames& names, const GelatoSettings& settings,
                                       std::span<const double> logits, int threads) const;

private:
    std::vector<NodePair> pairs_;
    std::vector<double> own_;
    std::vector<bool> similar_;
    std::vector<double> cosines_;
    std::vector<double> loops_;
};

}  // namespace detail

/// The graph as the model reweighs and extends it. Any method can run on that.
[[nodiscard]] Graph gelato_graph(const GelatoModel& model, const Graph& graph, const Features& features,
                                 int threads = 0);

/// Scores by the exact autocovariance, a row at a time. It is not standardised, since that changes no ranking.
[[nodiscard]] LinkPredictor gelato_predictor(const GelatoModel& model, const Graph& graph, const Features& features,
                                             int threads = 0);

namespace detail {

void require_valid(const GelatoModel& model);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/link/detail/gelato.ipp>
#endif
