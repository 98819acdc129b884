#pragma once

#include <algorithm>
#include <utility>

#include <meander/community/detail/leiden.hpp>
#include <meander/community/factions.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/core/distinct.hpp>

namespace meander {
namespace detail {

struct SignAgreement {
    /// The sum of the signs, and the number of positive edges.
    using Link = Weights<float, 2>;
    struct Totals {};
    static constexpr bool counts_links = false;

    static double gain(Totals /*a*/, Totals /*b*/, const Link& link) { return link.values[0]; }
    static void join(Totals& /*a*/, Totals /*b*/, const Link& /*link*/) {}
    static void detach(Totals& /*a*/, Totals /*b*/, const Link& /*link*/) {}
};

/// A group joins the largest faction that it has no quarrel with, if they have a foe in common. That costs no
/// agreement, and leaves few factions. They are numbered by size before the joining.
inline std::vector<Node> allied(const Network<SignAgreement::Link>& network, std::vector<Node> groups) {
    const Node count = renumber(groups);
    const Members members(groups, count);
    const Network<SignAgreement::Link> between = aggregated(network, groups, count);
    std::vector<Node> order = all_nodes(count);
    sort_descending(order, [&](Node group) { return members[group].size(); });
    std::vector<Node> faction(count, -1);
    // For each faction, its first few foes, which are the largest.
    std::vector<std::vector<Node>> foes;
    SparseRow standing(count);
    for (const Node group : order) {
        standing.clear();
        for (Index e = between.offsets[group]; e < between.offsets[group + 1]; ++e) {
            if (faction[between.targets[e]] >= 0) standing.add(faction[between.targets[e]], between.links[e].values[0]);
        }
        auto own = static_cast<Node>(foes.size());
        for (const Node other : standing.nodes()) {
            for (const Node ally : foes[other])
                own = standing[other] < 0 && standing[ally] >= 0 ? std::min(own, ally) : own;
        }
        faction[group] = own;
        if (own == std::ssize(foes)) foes.emplace_back();
        for (const Node other : standing.nodes()) {
            for (const auto& [a, b] : {std::pair(own, other), std::pair(other, own)}) {
                if (standing[other] < 0 && foes[a].size() < 16 && std::ranges::count(foes[a], b) == 0)
                    foes[a].push_back(b);
            }
        }
    }
    for (Node& group : groups) group = faction[group];
    return groups;
}

MEANDER_API std::vector<Node> factions(const Graph& graph, Index starts, std::uint64_t seed, int threads,
                                       const ProgressCallback& progress) {
    Network<SignAgreement::Link> network;
    for (Node u = 0; u < graph.size(); ++u, network.end_row()) {
        for (std::size_t k = 0; k < graph.neighbors(u).size(); ++k) {
            const bool friendly = graph.weights(u)[k] > 0;
            if (graph.neighbors(u)[k] != u)
                network.add(graph.neighbors(u)[k], {{friendly ? 1.0F : -1.0F, friendly ? 1.0F : 0.0F}});
        }
    }
    const std::vector<SignAgreement::Totals> totals(graph.size());
    std::vector<std::pair<double, std::vector<Node>>> tries(starts);
    Workspace workspace(threads);
    for_each_with_progress(starts, workspace, progress, "finding factions", [&](Index start, Workspace&) {
        Random random(seed, start);
        std::vector<Node> groups = leiden<SignAgreement>(network, totals, {}, 10, random);
        for (int round = 0; round < 3; ++round) {
            groups = allied(network, std::move(groups));
            improve_partition<SignAgreement>(network, totals, {}, groups, random);
        }
        groups = allied(network, std::move(groups));
        tries[start].first = disagreement(graph, groups);
        tries[start].second = std::move(groups);
    });
    std::vector<Node> best = std::ranges::min(tries).second;
    const Node count = renumber(best);
    const Members members(best, count);
    std::vector<Node> order = all_nodes(count);
    sort_descending(order, [&](Node group) { return members[group].size(); });
    for (Node k = 0; k < count; ++k) {
        for (const Node u : members[order[k]]) best[u] = k;
    }
    return best;
}

}  // namespace detail

MEANDER_API double disagreement(const Graph& graph, std::span<const Node> groups) {
    detail::require(std::ssize(groups) == graph.size(), "there are groups for ", groups.size(), " of ", graph.size(),
                    " nodes");
    const EdgeList edges = graph.edges();
    double wrong = 0;
    for (Index e = 0; e < edges.size(); ++e) {
        const auto [u, v] = edges.pairs[e];
        wrong += u != v && (groups[u] == groups[v]) != (edges.weights[e] > 0) ? 1 : 0;
    }
    return wrong / static_cast<double>(std::max<Index>(graph.link_count(), 1));
}

}  // namespace meander
