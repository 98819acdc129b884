#pragma once

#include <concepts>
#include <span>

#include <meander/linalg/operator.hpp>

namespace meander {

/// What every walk knows about itself. `stationary()` is its distribution pi in the long run, zero on nodes that it
/// never visits. It is `reversible` if pi_u M_uv = pi_v M_vu, which makes its similarities symmetric.
template <class W>
concept Stationary = std::copy_constructible<W> && requires(const W& walk) {
    { walk.size() } -> std::convertible_to<Index>;
    { walk.stationary() } -> std::convertible_to<std::span<const double>>;
    { std::bool_constant<W::reversible>::value };
};

/// A walk in steps: the operator is its transition matrix M. Similarities copy their walk, so copies should be cheap.
template <class W>
concept DiscreteWalk = Stationary<W> && TransposableOperator<W>;

/// How far a walk goes.
template <class Time>
    requires std::same_as<Time, int> || std::same_as<Time, double>
struct MarkovTime {
    /// Walk length. Short walks see neighbourhoods, long ones see communities.
    Time time = 3;
    /// Use the mean over all times up to `time`, which mixes the scales.
    bool average = false;
};

}  // namespace meander
