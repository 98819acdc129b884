#pragma once

#include <cstdint>

#include <meander/core/distinct.hpp>
#include <meander/graph/builder.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/graph/detail/assemble.hpp>

namespace meander {

MEANDER_API Graph GraphBuilder::build(int threads) const {
    EdgeList edges{.pairs = edges_.pairs, .weights = weighted_ ? edges_.weights : std::vector<double>()};
    const NodeNames names(names_, sides_, integers_);
    Graph graph =
        detail::in_name_order(names, {std::move(edges), types_of(edge_types_), timestamps_}, direction_, threads);
    if (node_types_.empty()) return graph;
    std::vector<Node> ordered;
    for (const Node u : names.in_order()) {
        detail::require(u < std::ssize(node_types_) && node_types_[u] >= 0, "the node '", names[u],
                        "' has no type, but others have");
        ordered.push_back(node_types_[u]);
    }
    return graph.with_node_types(types_of(std::move(ordered)));
}

MEANDER_API Node GraphBuilder::type_number(std::string_view type) {
    return type_numbers_.try_emplace(std::string(type), static_cast<Node>(type_numbers_.size())).first->second;
}

MEANDER_API Types GraphBuilder::types_of(std::vector<Node> numbers) const {
    std::vector<std::string> all(type_numbers_.size());
    for (const auto& [name, number] : type_numbers_) all[number] = name;
    return detail::types_from(all, std::move(numbers));
}

MEANDER_API Node GraphBuilder::number(std::string name, bool integer, int side) {
    detail::require_index_range(static_cast<double>(names_.size()), "nodes");
    const auto [entry, fresh] = numbers_[side].try_emplace(name, static_cast<Node>(names_.size()));
    if (fresh) names_.push_back(std::move(name));
    if (fresh) integers_.push_back(integer);
    if (fresh && two_sided_) sides_.of_node.push_back(static_cast<std::uint8_t>(side));
    return entry->second;
}

}  // namespace meander
