/// Link prediction by autocovariance alone.
#pragma once

#include <cstdint>

#include <meander/core/config.hpp>
#include <meander/link/predictor.hpp>

namespace meander {

enum class Scoring : std::uint8_t {
    /// Whichever does better on held-out edges; on a tiny graph, the exact scores.
    automatic,
    /// The autocovariance itself, which usually wins on sparse graphs. Ranking all pairs takes quadratic time where
    /// the walks reach much of the graph, and on a directed graph.
    exact,
    /// Its embedding, which smooths out the noise of dense graphs, and ranks quickly.
    embedding
};

struct AutocovarianceLinkOptions {
    int time = 3;
    Index dimensions = 128;
    Scoring scoring = Scoring::automatic;
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
};

/// A directed graph gets the PageRank walk.
[[nodiscard]] LinkPredictor autocovariance_predictor(const Graph& graph, const AutocovarianceLinkOptions& options = {});

namespace detail {

Scoring chosen_scoring(const Graph& graph, const AutocovarianceLinkOptions& options);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/link/detail/autocovariance.ipp>
#endif
