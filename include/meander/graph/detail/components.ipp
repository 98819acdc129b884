#pragma once

#include <algorithm>

#include <meander/graph/components.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API Node DisjointSets::root(Node item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
}

MEANDER_API bool DisjointSets::unite(Node a, Node b) {
    a = root(a);
    b = root(b);
    parents_[std::max(a, b)] = std::min(a, b);
    return a != b;
}

}  // namespace detail

MEANDER_API Components connected_components(const Graph& graph) {
    detail::DisjointSets sets(graph.size());
    for (Node u = 0; u < graph.size(); ++u) {
        for (const Node v : graph.neighbors(u)) {
            if (graph.directed() || v < u) sets.unite(u, v);
        }
    }
    Components components{.labels = std::vector<Node>(graph.size()), .sizes = {}};
    for (Node u = 0; u < graph.size(); ++u) {
        const Node root = sets.root(u);
        if (root == u) components.sizes.push_back(0);
        components.labels[u] = root == u ? static_cast<Node>(components.count() - 1) : components.labels[root];
        ++components.sizes[components.labels[u]];
    }
    return components;
}

}  // namespace meander
