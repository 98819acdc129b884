#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include <meander/graph/names.hpp>

namespace meander {

/// The classes of each node: none, one or several.
struct Labels {
    NodeNames classes{};
    /// For each node, positions in `classes`, ascending.
    std::vector<std::vector<Node>> of_node{};

    /// One class for each node, named by its number; a negative number is no label.
    [[nodiscard]] static Labels from_groups(std::span<const Node> groups) {
        Labels labels;
        Node count = 0;
        for (const Node group : groups) {
            labels.of_node.emplace_back(group >= 0 ? 1 : 0, group);
            count = std::max(count, group + 1);
        }
        labels.classes = NodeNames::numbered(count);
        return labels;
    }

    [[nodiscard]] Index size() const { return std::ssize(of_node); }

    [[nodiscard]] std::vector<Node> labelled_nodes() const {
        std::vector<Node> nodes;
        for (Node node = 0; node < size(); ++node) {
            if (!of_node[node].empty()) nodes.push_back(node);
        }
        return nodes;
    }

    /// Each node's first class, or -1. These are positions in `classes`, and not the labels' own numbers.
    [[nodiscard]] std::vector<Node> groups() const {
        std::vector<Node> first;
        for (const std::vector<Node>& own : of_node) first.push_back(own.empty() ? -1 : own[0]);
        return first;
    }

    [[nodiscard]] bool multi_label() const {
        return std::any_of(of_node.begin(), of_node.end(), [](const auto& own) { return own.size() > 1; });
    }
};

}  // namespace meander
