/// Factions of a signed graph, with friends inside and foes between: correlation clustering (Bansal, Blum and Chawla,
/// 2004) by the Leiden algorithm. Each edge counts by its sign alone.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>

namespace meander {

/// The share of the edges that are negative within a group, or positive between two.
[[nodiscard]] double disagreement(const Graph& graph, std::span<const Node> groups);

namespace detail {

/// The best of several starts, numbered from the largest.
std::vector<Node> factions(const Graph& graph, Index starts, std::uint64_t seed, int threads,
                           const ProgressCallback& progress);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/community/detail/factions.ipp>
#endif
