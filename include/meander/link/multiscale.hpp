/// The multiscale link predictor. Where Gelato fixes the Markov time at 3, this learns from hidden edges how to weigh
/// the times, the degrees and any features against each other. Its scores are probabilities that a pair is a missing
/// edge, when about a tenth are missing.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include <meander/link/detail/multiscale_features.hpp>

namespace meander {

/// It holds no node names or feature columns, so it applies to a later version of its graph, or to a similar one.
struct MultiscaleModel {
    detail::Classifier<float> network{};
    /// Whether its cosines were of features whose outsized columns were tamed. Those of format version 1 were not.
    bool tames_outsized = true;

    [[nodiscard]] bool uses_features() const { return is_for(true, false) || is_for(true, true); }
    [[nodiscard]] bool directed() const { return is_for(false, true) || is_for(true, true); }
    [[nodiscard]] bool is_for(bool features, bool arcs) const {
        return network.hidden.inputs() == detail::MultiscaleFeatures::width_for(features, arcs);
    }
};

struct MultiscaleOptions {
    /// Called with a first rough model and with the final one, so that they can be saved.
    std::function<void(const MultiscaleModel&)> on_best{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
};

namespace detail {

/// Whether the graph is one that the predictor can learn from.
[[nodiscard]] inline bool suits_multiscale(const Graph& graph) {
    return !graph.negative_edge() && enough_edges_to_learn(graph);
}

inline std::shared_ptr<const FeatureSpace> feature_space(const Graph& graph, const Features& features, int threads,
                                                         bool tames_outsized = true) {
    require_unsigned(graph, "the multiscale predictor");
    if (features.empty()) return nullptr;
    features.require_rows(graph.size());
    return std::make_shared<const FeatureSpace>(features, tames_outsized, threads);
}

inline MultiscaleModel fit_multiscale(const Graph& graph, const std::shared_ptr<const FeatureSpace>& space,
                                      const MultiscaleOptions& options) {
    require(suits_multiscale(graph),
            "the multiscale predictor needs 200 edges and some unconnected pairs to learn from, but the graph has ",
            graph.size(), " nodes and ", graph.edge_count(), " edges; use autocovariance");
    const auto describe = [&](const Graph& visible) {
        return MultiscaleFeatures(visible, space, options.seed, options.threads);
    };
    const auto announce = [&](const Classifier<float>& network) {
        if (options.on_best) options.on_best({network});
    };
    return {train_reranker(
        graph, describe,
        {.on_best = announce, .seed = options.seed, .threads = options.threads, .progress = options.progress})};
}

inline LinkPredictor apply_multiscale(const MultiscaleModel& model, const Graph& graph,
                                      const std::shared_ptr<const FeatureSpace>& space, int threads) {
    return reranking_predictor(std::make_shared<const MultiscaleFeatures>(graph, space, 0, threads), model.network, 0,
                               threads);
}

}  // namespace detail

[[nodiscard]] inline MultiscaleModel train_multiscale(const Graph& graph, const Features& features = {},
                                                      const MultiscaleOptions& options = {}) {
    return detail::fit_multiscale(graph, detail::feature_space(graph, features, options.threads), options);
}

[[nodiscard]] inline LinkPredictor multiscale_predictor(const MultiscaleModel& model, const Graph& graph,
                                                        const Features& features = {}, int threads = 0) {
    require(model.network.hidden.inputs() > 0, "the model is not trained");
    require(model.uses_features() != features.empty(), "the model was trained ",
            model.uses_features() ? "with" : "without", " features, and must be used so");
    require(model.directed() == graph.directed(), "the model was trained on ",
            model.directed() ? "a directed" : "an undirected", " graph, and must be used so");
    const auto space = detail::feature_space(graph, features, threads, model.tames_outsized);
    return detail::apply_multiscale(model, graph, space, threads);
}

/// Trains a model and applies it to the same graph, searching for each node's closest features only once.
[[nodiscard]] inline LinkPredictor multiscale_predictor(const Graph& graph, const Features& features = {},
                                                        const MultiscaleOptions& options = {}) {
    const auto space = detail::feature_space(graph, features, options.threads);
    return detail::apply_multiscale(detail::fit_multiscale(graph, space, options), graph, space, options.threads);
}

}  // namespace meander
