#pragma once

#include <meander/graph/families.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API Graph generate(double nodes, double edges, FunctionRef<void(std::vector<NodePair>&)> fill) {
    require(nodes >= 0, "a graph cannot have ", nodes, " nodes");
    require_graph_size(nodes, edges);
    EdgeList list;
    fill(list.pairs);
    return {NodeNames::numbered(static_cast<Index>(nodes)), list, Direction::undirected, 1};
}

inline void add_clique(std::vector<NodePair>& pairs, Node first, Node size) {
    for (Node u = first; u < first + size; ++u) {
        for (Node v = first; v < u; ++v) pairs.push_back({u, v});
    }
}

}  // namespace detail

MEANDER_API Graph path_graph(Node nodes) {
    return detail::generate(nodes, nodes, [=](std::vector<NodePair>& pairs) {
        for (Node u = 1; u < nodes; ++u) pairs.push_back({u - 1, u});
    });
}

MEANDER_API Graph cycle_graph(Node nodes) {
    detail::require(nodes >= 3, "a cycle needs at least 3 nodes, not ", nodes);
    return detail::generate(nodes, nodes, [=](std::vector<NodePair>& pairs) {
        for (Node u = 0; u < nodes; ++u) pairs.push_back({u, (u + 1) % nodes});
    });
}

MEANDER_API Graph complete_graph(Node nodes) {
    return detail::generate(nodes, 0.5 * nodes * nodes,
                            [=](std::vector<NodePair>& pairs) { detail::add_clique(pairs, 0, nodes); });
}

MEANDER_API Graph complete_bipartite_graph(Node left, Node right) {
    detail::require(left >= 0 && right >= 0, "a bipartite graph cannot have sides of ", left, " and ", right, " nodes");
    return detail::generate(1.0 * left + right, 1.0 * left * right, [=](std::vector<NodePair>& pairs) {
        for (Node u = 0; u < left; ++u) {
            for (Node v = left; v < left + right; ++v) pairs.push_back({u, v});
        }
    });
}

MEANDER_API Graph star_graph(Node nodes) {
    detail::require(nodes >= 1, "a star needs at least 1 node, not ", nodes);
    return complete_bipartite_graph(1, nodes - 1);
}

MEANDER_API Graph grid_graph(Node rows, Node cols) {
    detail::require(rows >= 0 && cols >= 0, "a grid cannot be ", rows, " x ", cols);
    return detail::generate(1.0 * rows * cols, 2.0 * rows * cols, [=](std::vector<NodePair>& pairs) {
        for (Node u = 0; u < rows * cols; ++u) {
            if (u % cols > 0) pairs.push_back({u - 1, u});
            if (u >= cols) pairs.push_back({u - cols, u});
        }
    });
}

MEANDER_API PlantedGraph ring_of_cliques(Node cliques, Node clique_size) {
    detail::require(cliques >= 2 && clique_size >= 2, "a ring needs at least 2 cliques of 2 nodes, not ", cliques,
                    " of ", clique_size);
    const double nodes = 1.0 * cliques * clique_size;
    PlantedGraph ring;
    ring.graph = detail::generate(nodes, nodes * clique_size / 2, [&](std::vector<NodePair>& pairs) {
        for (Node clique = 0; clique < cliques; ++clique) {
            detail::add_clique(pairs, clique * clique_size, clique_size);
            pairs.push_back({(clique + 1) * clique_size - 1, (clique + 1) % cliques * clique_size});
            ring.groups.insert(ring.groups.end(), clique_size, clique);
        }
    });
    return ring;
}

MEANDER_API PlantedGraph karate_club() {
    const std::vector<std::vector<Node>> earlier_friends{
        {},
        {0},
        {0, 1},
        {0, 1, 2},
        {0},
        {0},
        {0, 4, 5},
        {0, 1, 2, 3},
        {0, 2},
        {2},
        {0, 4, 5},
        {0},
        {0, 3},
        {0, 1, 2, 3},
        {},
        {},
        {5, 6},
        {0, 1},
        {},
        {0, 1},
        {},
        {0, 1},
        {},
        {},
        {},
        {23, 24},
        {},
        {2, 23, 24},
        {2},
        {23, 26},
        {1, 8},
        {0, 24, 25, 28},
        {2, 8, 14, 15, 18, 20, 22, 23, 29, 30, 31},
        {8, 9, 13, 14, 15, 18, 19, 20, 22, 23, 26, 27, 28, 29, 30, 31, 32}};
    EdgeList list;
    for (Node u = 0; u < std::ssize(earlier_friends); ++u) {
        for (const Node v : earlier_friends[u]) list.pairs.push_back({u, v});
    }
    std::vector<Node> clubs(earlier_friends.size(), 1);
    for (const Node member : {0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 16, 17, 19, 21}) clubs[member] = 0;
    return {.graph = Graph(NodeNames::numbered(std::ssize(clubs)), list), .groups = clubs};
}

}  // namespace meander
