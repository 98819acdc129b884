/// Graphs with a fixed shape, whose answers are known. Nodes are named "0", "1", ...
#pragma once

#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>

namespace meander {

/// A graph with the group that each node is known to belong to.
struct PlantedGraph {
    Graph graph;
    std::vector<Node> groups;
};

[[nodiscard]] Graph path_graph(Node nodes);

[[nodiscard]] Graph cycle_graph(Node nodes);

[[nodiscard]] Graph complete_graph(Node nodes);

/// The first `left` nodes are each joined to all the others.
[[nodiscard]] Graph complete_bipartite_graph(Node left, Node right);

/// Node 0 is the centre.
[[nodiscard]] Graph star_graph(Node nodes);

[[nodiscard]] Graph grid_graph(Node rows, Node cols);

/// Cliques in a circle, each joined to the next by one edge.
[[nodiscard]] PlantedGraph ring_of_cliques(Node cliques, Node clique_size);

/// The friendships in a karate club, and the two clubs that it split into. W. W. Zachary, 1977.
[[nodiscard]] PlantedGraph karate_club();

namespace detail {

/// Checks the size before `fill` lists the edges.
Graph generate(double nodes, double edges, FunctionRef<void(std::vector<NodePair>&)> fill);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/families.ipp>
#endif
