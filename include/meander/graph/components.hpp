#pragma once

#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>

namespace meander {
namespace detail {

/// Union-find with path halving. The root of a set is its lowest member.
class DisjointSets {
public:
    explicit DisjointSets(Index size) : parents_(all_nodes(size)) {}

    Node root(Node item);

    /// False if they were one set already.
    bool unite(Node a, Node b);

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
[[nodiscard]] Components connected_components(const Graph& graph);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/components.ipp>
#endif
