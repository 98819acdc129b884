#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/names.hpp>

namespace meander {

/// The classes of each node: none, one or several.
struct Labels {
    NodeNames classes{};
    /// For each node, positions in `classes`, ascending.
    std::vector<std::vector<Node>> of_node{};

    /// One class for each node, named by its number; a negative number is no label. The classes are those that occur,
    /// ascending.
    [[nodiscard]] static Labels from_groups(std::span<const Node> groups);

    [[nodiscard]] Index size() const { return std::ssize(of_node); }

    [[nodiscard]] std::vector<Node> labelled_nodes() const;

    /// Each node's first class, or -1. These are positions in `classes`, and not the labels' own numbers.
    [[nodiscard]] std::vector<Node> groups() const;

    [[nodiscard]] bool multi_label() const {
        return std::any_of(of_node.begin(), of_node.end(), [](const auto& own) { return own.size() > 1; });
    }
};

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/labels.ipp>
#endif
