#pragma once

#include <string>

#include <meander/io/read_any_graph.hpp>

#include "support/graphs.hpp"

/// "a-b:2 " for each edge, or "a>b:2 " for an arc, and then each isolated node.
inline std::string listed(const Graph& graph) {
    const EdgeList edges = graph.edges();
    std::vector<bool> joined(graph.size());
    std::string text;
    for (Index e = 0; e < edges.size(); ++e) {
        const auto [u, v] = edges.pairs[e];
        joined[u] = joined[v] = true;
        text += concat(graph.names().unique(u), graph.directed() ? '>' : '-', graph.names().unique(v), ':',
                       edges.weights[e], ' ');
    }
    for (Node u = 0; u < graph.size(); ++u) text += joined[u] ? "" : graph.names().unique(u) + ' ';
    return text;
}

inline Graph parse(const std::string& text, const ReadOptions& options = {}, const std::string& name = "f") {
    return parse_any_graph({name, text}, options).graph;
}

inline std::string edges_of(const std::string& text, const ReadOptions& options = {}, const std::string& name = "f") {
    return listed(parse(text, options, name));
}
