#pragma once

#include <algorithm>
#include <utility>

#include <meander/anomaly/groups.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/core/options.hpp>
#include <meander/eval/holdout.hpp>
#include <meander/graph/components.hpp>
#include <meander/graph/transform.hpp>

namespace meander::detail {

MEANDER_API void for_each_edge_support(const Graph& graph, FunctionRef<void(Node u, Node v, int common)> visit) {
    std::vector<Node> marked_by(graph.size(), -1);
    const auto rank = [&](Node u) { return std::pair(graph.neighbors(u).size(), u); };
    for (Node u = 0; u < graph.size(); ++u) {
        checkpoint(u);
        for (const Node v : graph.neighbors(u)) marked_by[v] = u;
        marked_by[u] = -1;
        for (const Node v : graph.neighbors(u)) {
            if (rank(v) >= rank(u)) continue;
            int common = 0;
            for (const Node w : graph.neighbors(v)) common += marked_by[w] == u && w != v ? 1 : 0;
            visit(u, v, common);
        }
    }
}

/// Joins neighbours that share many of their neighbours. A node that is left over joins a set if it is tied to a
/// quarter of it.
inline std::vector<std::vector<Node>> tight_sets(const Graph& graph) {
    DisjointSets sets(graph.size());
    std::vector<bool> joined(graph.size());
    for_each_edge_support(graph, [&](Node u, Node v, int common) {
        if (common == 0 || 4 * common < std::ssize(graph.neighbors(u)) - 1) return;
        sets.unite(u, v);
        joined[u] = joined[v] = true;
    });
    std::vector<Index> sizes(graph.size());
    for (Node u = 0; u < graph.size(); ++u) ++sizes[sets.root(u)];
    std::vector<std::vector<Node>> members(graph.size());
    for (Node u = 0; u < graph.size(); ++u) {
        std::vector<Node> around;
        for (const Node v : graph.neighbors(u)) {
            if (!joined[u] && joined[v]) around.push_back(sets.root(v));
        }
        std::ranges::sort(around);
        const Node home = around.empty() ? sets.root(u) : around[around.size() / 2];
        const Index ties = std::ranges::count(around, home);
        if (joined[u] || (ties >= 2 && 4 * ties >= sizes[home])) members[home].push_back(u);
    }
    std::erase_if(members, [](const std::vector<Node>& set) { return set.size() < 3; });
    return members;
}

MEANDER_API std::vector<AnomalousGroup> anomalous_groups(const Graph& graph, const std::vector<double>& scores,
                                                         int threads) {
    constexpr double least_quantile = 0.8;
    constexpr double least_mean_quantile = 0.85;
    require(std::ssize(scores) == graph.size(), "there are ", scores.size(), " scores for ", graph.size(), " nodes");
    require_finite(View<const double>(scores.data(), graph.size(), 1), "the scores");
    const std::vector<double> rank = ranks(scores);
    const auto quantile = [&](Node u) { return rank[u] / static_cast<double>(graph.size()); };
    std::vector<Node> suspects = all_nodes(graph.size());
    std::erase_if(suspects, [&](Node u) { return quantile(u) <= least_quantile; });
    Workspace workspace(threads);
    std::vector<AnomalousGroup> groups;
    for (std::vector<Node>& nodes : detail::tight_sets(subgraph(graph, suspects, workspace))) {
        for (Node& node : nodes) node = suspects[node];
        const auto size = static_cast<double>(nodes.size());
        double score = 0;
        double standing = 0;
        double volume = 0;
        double cut = 0;
        double ends = 0;
        for (const Node u : nodes) {
            score += scores[u] / size;
            standing += quantile(u) / size;
            for (std::size_t k = 0; k < graph.neighbors(u).size(); ++k, ++ends) {
                volume += graph.weights(u)[k];
                cut += std::ranges::binary_search(nodes, graph.neighbors(u)[k]) ? 0 : graph.weights(u)[k];
            }
        }
        // A whole component counts as if one edge left it.
        if (standing > least_mean_quantile) groups.push_back({std::move(nodes), score, cut > 0 ? volume / cut : ends});
    }
    std::ranges::sort(groups, {}, [](const AnomalousGroup& group) { return std::pair(-group.score, group.nodes[0]); });
    return groups;
}

}  // namespace meander::detail
