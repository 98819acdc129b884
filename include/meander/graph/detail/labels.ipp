#pragma once

#include <string>
#include <utility>

#include <meander/core/distinct.hpp>
#include <meander/graph/labels.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API Labels Labels::from_groups(std::span<const Node> groups) {
    std::vector<Node> present = distinct(std::vector(groups.begin(), groups.end()));
    std::erase_if(present, [](Node group) { return group < 0; });
    Labels labels;
    for (const Node group : groups) {
        const auto position = std::ranges::lower_bound(present, group) - present.begin();
        labels.of_node.emplace_back(group >= 0 ? 1 : 0, static_cast<Node>(position));
    }
    std::vector<std::string> names;
    for (const Node group : present) names.push_back(detail::concat(group));
    labels.classes = std::move(names);
    return labels;
}

MEANDER_API std::vector<Node> Labels::labelled_nodes() const {
    std::vector<Node> nodes;
    for (Node node = 0; node < size(); ++node) {
        if (!of_node[node].empty()) nodes.push_back(node);
    }
    return nodes;
}

MEANDER_API std::vector<Node> Labels::groups() const {
    std::vector<Node> first;
    for (const std::vector<Node>& own : of_node) first.push_back(own.empty() ? -1 : own[0]);
    return first;
}

}  // namespace meander
