#pragma once

#include <cmath>
#include <concepts>
#include <span>
#include <utility>
#include <vector>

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

}  // namespace detail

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
    constexpr int longest = 10'000;
    require(span.time > 0 && span.time <= longest, "the Markov time must be above 0 and at most ", longest, ", not ",
            span.time);
}

}  // namespace detail

/// The chance of having taken 0, 1, 2, ... steps.
[[nodiscard]] inline std::vector<double> step_weights(MarkovTime<int> span) {
    detail::require_time(span);
    std::vector<double> weights(span.time + 1, span.average ? 1.0 / span.time : 0);
    weights.front() = 0;
    if (!span.average) weights.back() = 1;
    return weights;
}

/// In continuous time that is the Poisson distribution, cut off where the rest is below double-precision rounding.
[[nodiscard]] inline std::vector<double> step_weights(MarkovTime<double> span) {
    detail::require_time(span);
    std::vector<double> weights;
    for (double log_weight = -span.time;
         std::ssize(weights) <= static_cast<Index>(span.time) + 1 || log_weight > -42;) {
        weights.push_back(std::exp(log_weight));
        log_weight += std::log(span.time / static_cast<double>(weights.size()));
    }
    if (!span.average) return weights;
    // The time spent at exactly k steps is the chance of getting beyond k.
    double beyond = 0;
    for (auto weight = weights.rbegin(); weight != weights.rend(); ++weight) {
        beyond += std::exchange(*weight, beyond / span.time);
    }
    return weights;
}

}  // namespace meander
