/// The awkward graphs that every method must take.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <meander/core/random.hpp>
#include <meander/graph/block_model.hpp>

#include "support/test.hpp"

inline bool same_graph(const Graph& a, const Graph& b) {
    const EdgeList first = a.edges();
    const EdgeList second = b.edges();
    return a.names() == b.names() && a.direction() == b.direction() && first.pairs == second.pairs &&
           first.weights == second.weights;
}

inline Graph edgeless_graph(Index nodes) { return {NodeNames::numbered(nodes), EdgeList{}}; }

inline Graph disjoint_union(const std::vector<Graph>& parts) {
    EdgeList all;
    Node nodes = 0;
    for (const Graph& part : parts) {
        const EdgeList edges = part.edges();
        for (Index e = 0; e < edges.size(); ++e) {
            all.add({edges.pairs[e].source + nodes, edges.pairs[e].target + nodes}, edges.weights[e]);
        }
        nodes += static_cast<Node>(part.size());
    }
    return {NodeNames::numbered(nodes), all};
}

/// Random pairs, self-loops among them, with weights that span `decades` powers of ten.
inline Graph random_graph(Node nodes, Index edges, double decades, std::uint64_t seed,
                          Direction direction = Direction::undirected) {
    Random random(seed);
    EdgeList list;
    for (Index e = 0; e < edges; ++e) {
        list.add({random.below(nodes), random.below(nodes)}, std::pow(10, decades * random.uniform()));
    }
    return {NodeNames::numbered(nodes), list, direction};
}

/// Each kind with about `nodes` nodes, and the smallest graphs of all.
inline std::vector<std::pair<std::string, Graph>> awkward_graphs(Node nodes) {
    const Graph blocks = block_model({.nodes = nodes, .edges = Index{6} * nodes, .blocks = 4}).graph;
    return {{"skewed blocks", blocks},
            {"weights and self-loops", random_graph(nodes, Index{4} * nodes, 2, 1)},
            {"weights over twelve decades", random_graph(nodes, Index{2} * nodes, 12, 2)},
            {"isolated nodes", disjoint_union({edgeless_graph(3), blocks, edgeless_graph(9)})},
            {"many components", random_graph(nodes, nodes / 2, 0, 3)},
            {"equal components",
             disjoint_union({cycle_graph(nodes / 4), disjoint_union(std::vector(nodes / 4, complete_graph(3)))})},
            {"bipartite", grid_graph(nodes / 10, 10)},
            {"complete bipartite", complete_bipartite_graph(nodes / 10, nodes - nodes / 10)},
            {"star", star_graph(nodes)},
            {"clique", complete_graph(nodes)},
            {"path", path_graph(nodes)},
            {"ring of cliques", ring_of_cliques(nodes / 5, 5).graph},
            {"no edges", edgeless_graph(nodes)},
            {"one edge", path_graph(2)},
            {"one node", edgeless_graph(1)},
            {"one self-loop", random_graph(1, 1, 1, 4)}};
}
