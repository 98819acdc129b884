#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <meander/embed/factorize.hpp>
#include <meander/eval/detail/logistic.hpp>
#include <meander/graph/transform.hpp>
#include <meander/link/detail/reranker.hpp>
#include <meander/link/signed.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

/// An embedding's dot products, and their root mean square over all pairs.
struct PoleScores {
    DotProducts products{{}};
    double typical = 1;

    PoleScores(const Graph& graph, double time, const SignedLinkOptions& options) {
        Embedding<float> embedding =
            factorize(pole(graph, time), run_as<FactorizeOptions>(options, {.dimensions = options.dimensions}));
        if (embedding.values[0] > 0) typical = embedding.values.norm() / static_cast<double>(graph.size());
        products = link_scores(std::move(embedding));
    }

    [[nodiscard]] double relative(Node u, Node v) const {
        const View<const float> vectors = products.sources();
        return products.weights()[0] * dot(vectors.row(u), vectors.row(v), vectors.cols()) / typical;
    }
};

class SignedFeatures {
public:
    SignedFeatures(const Graph& graph, const SignedLinkOptions& options)
        : graph_(graph), degrees_(graph.size()), lengths_(graph.size()) {
        for (const Graph& version : {graph, without_signs(graph)}) {
            for (const double time : {options.time, options.time / pole_time})
                scores_.emplace_back(version, time, options);
        }
        const double mean_degree =
            static_cast<double>(graph.adjacency().nonZeros()) / static_cast<double>(graph.size());
        for (Node u = 0; u < graph.size(); ++u) {
            const auto friends = std::count_if(graph.weights(u).begin(), graph.weights(u).end(),
                                               [](double weight) { return weight > 0; });
            const auto feature = [&](Index count) {
                return static_cast<float>(std::log(static_cast<double>(count) / mean_degree + 0.1));
            };
            degrees_[u] = {feature(friends), feature(std::ssize(graph.weights(u)) - friends)};
            for (std::size_t k = 0; k < scores_.size(); ++k)
                lengths_[u][k] = static_cast<float>(std::sqrt(scores_[k].relative(u, u)) + 1e-6);
        }
    }

    [[nodiscard]] const Graph& graph() const { return graph_; }
    [[nodiscard]] static Index width() { return 12; }
    [[nodiscard]] static Node anchor(NodePair pair) { return pair.source; }
    [[nodiscard]] AnySimilarity rough_order(Index rare_class) const {
        return rare_class == 0 ? scores_[0].products : scores_[0].products.negated();
    }

    [[nodiscard]] std::vector<EdgeList> propose(RankOptions request) const {
        const Index size = std::max<Index>(graph_.size(), 1);
        request.top = std::max(candidates_per_node(size), 4 * request.top);
        const Index longest = std::max({Index{4096}, 4 * request.top, 1'000'000'000 / size});
        std::vector<EdgeList> lists;
        for (const DotProducts& products : {scores_[0].products, scores_[0].products.negated(), scores_[2].products})
            lists.push_back(propose_by(products, longest, graph_, request));
        return lists;
    }

    void compute(std::span<const NodePair> pairs, View<float> out) const {
        for (Index i = 0; i < out.rows(); ++i) {
            const auto [u, v] = pairs[i];
            float* feature = out.row(i);
            for (std::size_t k = 0; k < scores_.size(); ++k) {
                const auto product = static_cast<float>(scores_[k].relative(u, v));
                *feature++ = std::copysign(std::log(1 + std::abs(product)), product);
                *feature++ = product / (lengths_[u][k] * lengths_[v][k]);
            }
            const auto [lower, higher] = std::minmax(degrees_[u], degrees_[v]);
            std::copy(higher.begin(), higher.end(), std::copy(lower.begin(), lower.end(), feature));
        }
    }

private:
    Graph graph_;
    /// Signed at the long and the short time, then unsigned.
    std::vector<PoleScores> scores_;
    /// Positive and negative.
    std::vector<std::array<float, 2>> degrees_;
    std::vector<std::array<float, 4>> lengths_;
};

MEANDER_API void require_valid(const SignedModel& model) {
    if (model.method == SignedMethod::learned) require_valid(model.network, SignedFeatures::width(), 2);
}

/// The edges of one sign against all non-edges, or on a large graph a weighted sample of them. The fitted score is
/// linear in the two dot products, so it is again a dot product.
inline DotProducts fit_existence(const Graph& graph, const std::array<PoleScores, 2>& scores, double sign,
                                 const SignedLinkOptions& options) {
    constexpr Index most_pairs = 1'000'000;
    std::vector<double> features;
    std::vector<double> targets;
    std::vector<double> weights;
    const auto add = [&](NodePair pair, double target, double weight) {
        for (const PoleScores& score : scores) features.push_back(score.relative(pair.source, pair.target));
        targets.push_back(target);
        weights.push_back(weight);
    };
    const EdgeList edges = graph.edges();
    for (Index e = 0; e < edges.size(); ++e) {
        if (sign * edges.weights[e] > 0 && edges.pairs[e].source != edges.pairs[e].target) add(edges.pairs[e], 1, 1);
    }
    if (targets.empty()) return sign > 0 ? scores[0].products : scores[0].products.negated();
    const Index n = graph.size();
    const Index draws = std::min(n * n, most_pairs);
    Random random(options.seed);
    for (Index draw = 0; draw < draws; ++draw) {
        const Index cell = draws == n * n ? draw : random.below(n * n);
        const NodePair pair{static_cast<Node>(cell / n), static_cast<Node>(cell % n)};
        if (pair.source < pair.target && graph.weight(pair.source, pair.target) == 0)
            add(pair, 0, static_cast<double>(n * n) / static_cast<double>(draws));
    }
    Workspace workspace(options.threads);
    const LogisticModel model =
        fit_logistic({features.data(), std::ssize(targets), 2}, {targets.data(), std::ssize(targets), 1},
                     {.sample_weights = weights}, workspace);

    Matrix<float> both(n, 2 * options.dimensions);
    std::vector<double> factors;
    for (Index k = 0; k < 2; ++k) {
        copy(scores[k].products.sources(), view(both).middle_cols(k * options.dimensions, options.dimensions),
             workspace);
        for (const double weight : scores[k].products.weights())
            factors.push_back(weight * model.coefficients(k, 0) / scores[k].typical);
    }
    return DotProducts(std::move(both), std::move(factors));
}

}  // namespace detail

MEANDER_API SignedModel train_signed(const Graph& graph, const SignedLinkOptions& options) {
    const ProgressScope scope(options.progress);
    SignedModel model{options.method, options.time, options.unsigned_time, options.dimensions, options.seed};
    if (model.method == SignedMethod::learned && !detail::enough_edges_to_learn(graph))
        model.method = SignedMethod::similarity;
    if (model.method != SignedMethod::learned) return model;
    const auto describe = [&](const Graph& visible) { return detail::SignedFeatures(visible, options); };
    model.network = detail::train_reranker(
        graph, describe, detail::run_as<detail::RerankerOptions>(options, {.rare_classes = 2, .hidden = 1.0 / 6}));
    return model;
}

MEANDER_API SignedPredictors signed_predictors(const SignedModel& model, const Graph& graph, int threads) {
    const SignedLinkOptions options{model.method,     model.time, model.unsigned_time,
                                    model.dimensions, model.seed, threads};
    if (model.method == SignedMethod::learned) {
        detail::require_valid(model);
        const auto features = std::make_shared<const detail::SignedFeatures>(graph, options);
        return {.positive = detail::reranking_predictor(features, model.network, 0, options.threads),
                .negative = detail::reranking_predictor(features, model.network, 1, options.threads)};
    }
    const detail::PoleScores scores(graph, options.time, options);
    if (options.method != SignedMethod::with_existence) {
        return {.positive = predictor_from(scores.products, graph),
                .negative = predictor_from(scores.products.negated(), graph)};
    }
    const std::array both{scores, detail::PoleScores(without_signs(graph), options.unsigned_time, options)};
    return {.positive = predictor_from(detail::fit_existence(graph, both, 1, options), graph),
            .negative = predictor_from(detail::fit_existence(graph, both, -1, options), graph)};
}

MEANDER_API SignedPredictors signed_predictors(const Graph& graph, const SignedLinkOptions& options) {
    const ProgressScope scope(options.progress);
    return signed_predictors(train_signed(graph, options), graph, options.threads);
}

}  // namespace meander
