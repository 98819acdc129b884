#pragma once

#include <memory>

#include <meander/link/detail/multiscale_features.hpp>
#include <meander/link/multiscale.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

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

MEANDER_API bool MultiscaleModel::is_for(bool features, bool arcs) const {
    return network.hidden.inputs() == detail::MultiscaleFeatures::width_for(features, arcs);
}

MEANDER_API MultiscaleModel train_multiscale(const Graph& graph, const Features& features,
                                             const MultiscaleOptions& options) {
    const ProgressScope scope(options.progress);
    return detail::fit_multiscale(graph, detail::feature_space(graph, features, options.threads), options);
}

MEANDER_API LinkPredictor multiscale_predictor(const MultiscaleModel& model, const Graph& graph,
                                               const Features& features, int threads) {
    detail::require_valid(model.network, detail::MultiscaleFeatures::width_for(model.uses_features(), model.directed()),
                          1);
    detail::require(model.uses_features() != features.empty(), "the model was trained ",
                    model.uses_features() ? "with" : "without", " features, and must be used so");
    detail::require(model.directed() == graph.directed(), "the model was trained on ",
                    model.directed() ? "a directed" : "an undirected", " graph, and must be used so");
    const auto space = detail::feature_space(graph, features, threads, model.tames_outsized);
    return detail::apply_multiscale(model, graph, space, threads);
}

MEANDER_API LinkPredictor multiscale_predictor(const Graph& graph, const Features& features,
                                               const MultiscaleOptions& options) {
    const ProgressScope scope(options.progress);
    const auto space = detail::feature_space(graph, features, options.threads);
    return detail::apply_multiscale(detail::fit_multiscale(graph, space, options), graph, space, options.threads);
}

}  // namespace meander
