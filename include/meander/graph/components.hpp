#pragma once

#include <numeric>
#include <utility>
#include <vector>

#include <meander/graph/graph.hpp>

namespace meander {

namespace detail {

/// Union-find with path halving. The root of a set is its lowest member.
class DisjointSets {
public:
    explicit DisjointSets(Index size) : parents_(all_nodes(size)) {}

    Node root(Node item) {
        while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
        return item;
    }

    /// False if they were one set already.
    bool unite(Node a, Node b) {
        a = root(a);
        b = root(b);
        parents_[std::max(a, b)] = std::min(a, b);
        return a != b;
    }

private:
    std::vector<Node> parents_;
};

}  // namespace detail

struct Components {
    /// Each node's component, numbered in the order of their lowest nodes.
    std::vector<Node> labels;
    std::vector<Index> sizes;

    [[nodiscard]] Index count() const { return std::ssize(sizes); }
};

/// Connected components; the direction of arcs is ignored.
[[nodiscard]] inline Components connected_components(const Graph& graph) {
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
