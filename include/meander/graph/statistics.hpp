#pragma once

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>

namespace meander {

struct GraphStatistics {
    Index negative_edges = 0;
    double total_weight = 0;
    /// In edges, of both directions.
    Index largest_degree = 0;
    Index isolated_nodes = 0;
    Index components = 0;
    Index largest_component = 0;
};

[[nodiscard]] GraphStatistics statistics(const Graph& graph);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/statistics.ipp>
#endif
