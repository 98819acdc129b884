/// Anomalies as groups: tightly knit sets of nodes that all score high.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <meander/core/options.hpp>
#include <meander/eval/holdout.hpp>
#include <meander/graph/components.hpp>
#include <meander/graph/transform.hpp>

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

struct AnomalyOptions {
    /// Of the wavelets. More bands are narrower, and reach further.
    int order = 4;
    /// Project the features to 256 random directions, which keeps their distances to about a tenth. Unless given, where
    /// they are very many and sparse.
    std::optional<bool> project{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static void each_choice(auto& self, const auto& visit) { visit("project", self.project); }
};

struct Anomalies {
    /// For each node; higher is more anomalous.
    std::vector<double> scores{};
    /// Of three or more nodes, with the highest score first.
    std::vector<AnomalousGroup> groups{};
    /// Each node's position in `groups`, or -1.
    std::vector<Node> group_of{};
    /// For each node, the count on which it stands out most, and how far.
    std::vector<std::string> reasons{};
    AnomalyOptions choices{};
};

namespace detail {

/// Calls visit(u, v, common neighbours) for each edge. Only the shorter of the two lists is read, so hubs cost nothing
/// extra.
inline void for_each_edge_support(const Graph& graph, FunctionRef<void(Node u, Node v, int common)> visit) {
    std::vector<Node> marked_by(graph.size(), -1);
    const auto rank = [&](Node u) { return std::pair(graph.neighbors(u).size(), u); };
    for (Node u = 0; u < graph.size(); ++u) {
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

/// Finds the groups for any scores. Members are among the highest fifth of the nodes, and on average in the highest
/// 15%; so they are leads, and some are found in any graph.
[[nodiscard]] inline Anomalies with_groups(const Graph& graph, std::vector<double> scores, int threads = 0) {
    require(std::ssize(scores) == graph.size(), "there are ", scores.size(), " scores for ", graph.size(), " nodes");
    require_finite(View<const double>(scores.data(), graph.size(), 1), "the scores");
    const std::vector<double> rank = ranks(scores);
    const auto quantile = [&](Node u) { return rank[u] / static_cast<double>(graph.size()); };
    std::vector<Node> suspects = all_nodes(graph.size());
    std::erase_if(suspects, [&](Node u) { return quantile(u) <= 0.8; });
    Workspace workspace(threads);
    Anomalies result{.scores = std::move(scores), .group_of = std::vector<Node>(graph.size(), -1)};
    for (std::vector<Node>& nodes : detail::tight_sets(subgraph(graph, suspects, workspace))) {
        for (Node& node : nodes) node = suspects[node];
        const auto size = static_cast<double>(nodes.size());
        double score = 0;
        double standing = 0;
        double volume = 0;
        double cut = 0;
        double ends = 0;
        for (const Node u : nodes) {
            score += result.scores[u] / size;
            standing += quantile(u) / size;
            for (std::size_t k = 0; k < graph.neighbors(u).size(); ++k, ++ends) {
                volume += graph.weights(u)[k];
                cut += std::ranges::binary_search(nodes, graph.neighbors(u)[k]) ? 0 : graph.weights(u)[k];
            }
        }
        // A whole component counts as if one edge left it.
        if (standing > 0.85) result.groups.push_back({std::move(nodes), score, cut > 0 ? volume / cut : ends});
    }
    std::ranges::sort(result.groups, {},
                      [](const AnomalousGroup& group) { return std::pair(-group.score, group.nodes[0]); });
    for (Node g = 0; g < std::ssize(result.groups); ++g) {
        for (const Node node : result.groups[g].nodes) result.group_of[node] = g;
    }
    return result;
}

}  // namespace detail

}  // namespace meander
