/// The undirected graph that the default embedding walks on.
#pragma once

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>

namespace meander::detail {

/// log2(1 + |w| / median), with its sign. Counts have such heavy tails that walks would otherwise never leave their
/// largest edges.
[[nodiscard]] double damped_weight(double weight, double median);

[[nodiscard]] Graph tamed(const Graph& graph, int threads);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/embed/detail/tamed_graph.ipp>
#endif
