#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <span>
#include <type_traits>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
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

/// A walk that runs in continuous time says so with `static constexpr bool continuous = true`.
template <class W>
concept ContinuousTime = W::continuous;

/// A walk whose matrix has negative entries says so with `static constexpr bool is_signed = true`.
template <class W>
concept Signed = W::is_signed;

/// A walk that holds only some of the nodes, as on one of several machines, can add the others' share to sums over its
/// own.
template <class W>
concept Partial = requires(const W& walk, std::span<double> sums) { walk.complete_sums(sums); };

namespace detail {

template <Stationary W>
void complete_sums([[maybe_unused]] const W& walk, [[maybe_unused]] std::span<double> sums) {
    if constexpr (Partial<W>) walk.complete_sums(sums);
}

/// The library's own walks, whose rows sum to 1 by construction.
template <class W>
inline constexpr bool known_stochastic = false;

/// Throws InvalidInput unless each row of a walk sums to 1, or to less at a node that it never visits. Signs cancel,
/// and a part of a walk cannot be applied alone, so those are taken on trust.
template <Stationary W>
void require_stochastic([[maybe_unused]] const W& walk) {
    if constexpr (DiscreteWalk<W> && !Signed<W> && !Partial<W> && !known_stochastic<W>) {
        constexpr double tolerance = 1e-4;  // It may work in single precision.
        const Index size = walk.size();
        require(std::ssize(walk.stationary()) == size, "the walk has ", size,
                " nodes, but its stationary distribution has ", walk.stationary().size());
        const std::vector<double> ones(size, 1);
        std::vector<double> sums(size);
        Workspace workspace(1);
        walk.apply(View<const double>(ones.data(), size, 1), View<double>(sums.data(), size, 1), workspace);
        for (Index u = 0; u < size; ++u) {
            require(is_finite(sums[u]) &&
                        (std::abs(sums[u] - 1) <= tolerance || (walk.stationary()[u] == 0 && sums[u] <= 1)),
                    "each row of a walk must sum to 1, but row ", u, " sums to ", sums[u]);
        }
    }
}

}  // namespace detail

inline constexpr Range markov_times = Range::positive(10'000);

/// How far a walk goes.
template <class Time>
    requires std::same_as<Time, int> || std::same_as<Time, double>
struct MarkovTime {
    /// Walk length. Short walks see neighbourhoods, long ones see communities.
    Time time = 3;
    /// Use the mean over all times up to `time`, which mixes the scales.
    bool average = false;
};

/// Whole steps, or a real number for a walk in continuous time.
template <Stationary W>
using TimeOf = MarkovTime<std::conditional_t<ContinuousTime<W>, double, int>>;

namespace detail {

template <class Time>
void require_time(MarkovTime<Time> span) {
    require(markov_times.contains(span.time), "the Markov time must be ", markov_times.describe(), ", not ", span.time);
}

}  // namespace detail

/// The chance of having taken 0, 1, 2, ... steps.
[[nodiscard]] std::vector<double> step_weights(MarkovTime<int> span);

/// In continuous time that is the Poisson distribution, cut off where the rest is below double-precision rounding.
[[nodiscard]] std::vector<double> step_weights(MarkovTime<double> span);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/walk/detail/walk.ipp>
#endif
