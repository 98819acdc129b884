#pragma once

#include <span>

#include <meander/walk/detail/edge_step.hpp>
#include <meander/walk/sampler.hpp>
#include <meander/walk/walk.hpp>

namespace meander {

/// The walk on an undirected graph that follows an edge in proportion to its weight: M = D^-1 A, pi = d / sum(d).
/// It never visits an isolated node.
class StandardWalk : public detail::EdgeStep {
public:
    static constexpr bool reversible = true;

    explicit StandardWalk(const Graph& graph) : EdgeStep(graph) {
        detail::require_undirected(graph, "the standard walk");
        detail::require_unsigned(graph, "the standard walk");
    }

    [[nodiscard]] std::span<const double> stationary() const { return degree_shares(); }
    [[nodiscard]] EdgeSampler sampler() const { return EdgeSampler(graph()); }

    using EdgeStep::sparse_columns;
    using EdgeStep::sparse_steps;
};

template <>
inline constexpr bool detail::known_stochastic<StandardWalk> = true;

[[nodiscard]] inline StandardWalk standard_walk(const Graph& graph) { return StandardWalk(graph); }

}  // namespace meander
