/// Anomalies as groups: tightly knit sets of nodes that all score high.
#pragma once

#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>

namespace meander {

struct AnomalousGroup {
    /// Ascending.
    std::vector<Node> nodes{};
    /// Their mean.
    double score = 0;
    /// How many steps a walk stays in the group: its volume over its cut. That is 1 for a single node, and the inverse
    /// of the group's frequency.
    double scale = 1;
};

namespace detail {

/// Calls visit(u, v, common neighbours) for each edge. Only the shorter of the two lists is read, so hubs cost nothing
/// extra.
void for_each_edge_support(const Graph& graph, FunctionRef<void(Node u, Node v, int common)> visit);

/// Finds the groups for any scores. Members are among the highest fifth of the nodes, and on average in the highest
/// 15%; so they are leads, and some are found in any graph.
[[nodiscard]] std::vector<AnomalousGroup> anomalous_groups(const Graph& graph, const std::vector<double>& scores,
                                                           int threads);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/anomaly/detail/groups.ipp>
#endif
