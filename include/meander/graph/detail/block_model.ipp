#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include <meander/core/random.hpp>
#include <meander/graph/block_model.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API PlantedGraph block_model(const BlockModelOptions& options) {
    detail::require(options.blocks >= 1 && options.blocks <= options.nodes, "cannot divide ", options.nodes,
                    " nodes into ", options.blocks, " blocks");
    detail::require(options.edges >= 0, "a graph cannot have ", options.edges, " edges");
    detail::require(options.mixing >= 0 && options.mixing <= 1, "mixing must be from 0 to 1, not ", options.mixing);
    detail::require(options.skew >= 0 && options.skew < 1, "skew must be at least 0 and below 1, not ", options.skew);
    detail::require_graph_size(options.nodes, static_cast<double>(options.edges));

    const std::vector<Node> node_of_rank = Random(options.seed, -1).permutation(options.nodes);
    std::vector<Node> groups(options.nodes);
    std::vector<double> activity(options.nodes);
    std::vector<std::vector<double>> block_activity(options.blocks);
    for (Node rank = 0; rank < options.nodes; ++rank) {
        // The offset keeps the largest hubs from asking for more neighbours than their block has.
        activity[rank] = std::pow(rank + 1.0 + options.blocks, -options.skew);
        groups[node_of_rank[rank]] = rank % options.blocks;
        block_activity[rank % options.blocks].push_back(activity[rank]);
    }
    const detail::AliasTable anywhere(activity);
    const std::vector<detail::AliasTable> within(block_activity.begin(), block_activity.end());

    constexpr Index edges_per_list = Index{1} << 16;
    std::vector<EdgeList> lists(detail::ceil_div(options.edges, edges_per_list));
    Workspace workspace(options.threads);
    workspace.for_ranges(options.edges, edges_per_list, [&](Index begin, Index end) {
        Random random(options.seed, begin);
        std::vector<NodePair>& pairs = lists[begin / edges_per_list].pairs;
        pairs.reserve(end - begin);
        for (Index edge = begin; edge < end; ++edge) {
            const Node u = anywhere(random);
            const Node block = u % options.blocks;
            const Node v =
                random.uniform() < options.mixing ? anywhere(random) : within[block](random) * options.blocks + block;
            if (u != v) pairs.push_back({node_of_rank[u], node_of_rank[v]});
        }
    });
    return {.graph = Graph(NodeNames::numbered(options.nodes), lists, Direction::undirected, workspace),
            .groups = std::move(groups)};
}

}  // namespace meander
