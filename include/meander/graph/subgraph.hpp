#pragma once

#include <string>
#include <utility>
#include <vector>

#include <meander/graph/graph.hpp>

namespace meander {

/// The graph on the given nodes, with node k being nodes[k]. With all the nodes, it is a renumbering.
[[nodiscard]] inline Graph subgraph(const Graph& graph, std::span<const Node> nodes, Workspace& workspace) {
    std::vector<Node> position(graph.size(), -1);
    std::vector<std::string> names;
    for (const Node node : nodes) {
        require(node >= 0 && node < graph.size(), "node ", node, " is outside a graph of ", graph.size(), " nodes");
        position[node] = static_cast<Node>(names.size());
        names.push_back(graph.names()[node]);
    }
    constexpr Index rows_per_list = 8192;
    std::vector<EdgeList> lists(ceil_div(graph.size(), rows_per_list));
    workspace.for_ranges(graph.size(), rows_per_list, [&](Index begin, Index end) {
        EdgeList list;
        for (Index u = begin; u < end; ++u) {
            for (std::size_t k = 0; position[u] >= 0 && k < graph.neighbors(u).size(); ++k) {
                const Node v = graph.neighbors(u)[k];
                if ((v < u && !graph.directed()) || position[v] < 0) continue;
                list.pairs.push_back({position[u], position[v]});
                if (graph.weighted()) list.weights.push_back(graph.weights(u)[k]);
            }
        }
        lists[begin / rows_per_list] = std::move(list);
    });
    return {std::move(names), lists, graph.direction(), workspace};
}

}  // namespace meander
