#pragma once

#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

#include <meander/graph/edges.hpp>

namespace meander {

/// The nodes that a request is about: all of them, or those of a list. An empty list means nobody.
class NodeSelection {
public:
    NodeSelection() = default;
    NodeSelection(std::initializer_list<Node> nodes) : nodes_(nodes) {}
    NodeSelection(std::vector<Node> nodes) : nodes_(std::move(nodes)) {}

    [[nodiscard]] static NodeSelection all() {
        NodeSelection everyone;
        everyone.all_ = true;
        return everyone;
    }

    [[nodiscard]] bool is_all() const { return all_; }
    /// Empty if it is all.
    [[nodiscard]] const std::vector<Node>& listed() const { return nodes_; }

    /// The first one turns "all" into a list.
    void push_back(Node node) {
        all_ = false;
        nodes_.push_back(node);
    }

    /// The list, in a graph of so many nodes. Throws InvalidInput if one is outside it.
    [[nodiscard]] std::vector<Node> among(Index size) const {
        detail::require_nodes(nodes_, size);
        return all_ ? all_nodes(size) : nodes_;
    }

private:
    std::vector<Node> nodes_;
    bool all_ = false;
};

}  // namespace meander
