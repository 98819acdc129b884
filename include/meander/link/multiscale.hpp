/// The multiscale link predictor. Where Gelato fixes the Markov time at 3, this learns from hidden edges how to weigh
/// the times, the degrees and any features against each other. Its scores are probabilities that a pair is a missing
/// edge, when about a tenth are missing.
#pragma once

#include <cstdint>
#include <functional>

#include <meander/core/config.hpp>
#include <meander/graph/features.hpp>
#include <meander/learn/detail/classifier.hpp>
#include <meander/link/predictor.hpp>

namespace meander {

/// It holds no node names or feature columns, so it applies to a later version of its graph, or to a similar one.
struct MultiscaleModel {
    detail::Classifier<float> network{};
    /// Whether its cosines were of features whose outsized columns were tamed. Those of format version 1 were not.
    bool tames_outsized = true;

    [[nodiscard]] bool uses_features() const { return is_for(true, false) || is_for(true, true); }
    [[nodiscard]] bool directed() const { return is_for(false, true) || is_for(true, true); }
    [[nodiscard]] bool is_for(bool features, bool arcs) const;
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

}  // namespace detail

[[nodiscard]] MultiscaleModel train_multiscale(const Graph& graph, const Features& features = {},
                                               const MultiscaleOptions& options = {});

[[nodiscard]] LinkPredictor multiscale_predictor(const MultiscaleModel& model, const Graph& graph,
                                                 const Features& features = {}, int threads = 0);

/// Trains a model and applies it to the same graph, searching for each node's closest features only once.
[[nodiscard]] LinkPredictor multiscale_predictor(const Graph& graph, const Features& features = {},
                                                 const MultiscaleOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/link/detail/multiscale.ipp>
#endif
