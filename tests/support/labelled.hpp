#pragma once

#include <meander/core/random.hpp>
#include <meander/graph/labelled_graph.hpp>

#include "support/test.hpp"

/// A random tree, and `extra` tries at another edge.
inline LabelledGraph random_labelled(Node size, int extra, Label labels, Random& random, Label edge_labels = 1) {
    std::vector<Label> own(size);
    for (Label& label : own) label = random.below(labels);
    std::vector<NodePair> edges;
    for (Node u = 1; u < size; ++u) edges.push_back({u, random.below(u)});
    for (int k = 0; k < extra; ++k) {
        if (const NodePair pair{random.below(size), random.below(size)}; pair.source != pair.target)
            edges.push_back(pair);
    }
    edges = LabelledGraph(own, edges).edges();
    std::vector<Label> kinds(edges.size());
    for (Label& kind : kinds) kind = edge_labels > 1 ? random.below(edge_labels) : 0;
    return {own, edges, kinds};
}

inline LabelledGraph renumbered(const LabelledGraph& graph, const std::vector<Node>& position) {
    std::vector<Label> labels(graph.size());
    for (Node u = 0; u < graph.size(); ++u) labels[position[u]] = graph.label(u);
    std::vector<NodePair> edges = graph.edges();
    for (NodePair& pair : edges) pair = {position[pair.source], position[pair.target]};
    return {labels, edges, graph.edge_labels()};
}
