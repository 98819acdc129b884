#pragma once

#include <cstdint>

#include <meander/graph/builder.hpp>
#include <meander/graph/detail/assemble.hpp>

namespace meander {

MEANDER_API Graph GraphBuilder::build(int threads) const {
    EdgeList edges{.pairs = edges_.pairs, .weights = weighted_ ? edges_.weights : std::vector<double>()};
    return detail::in_name_order(NodeNames(names_, sides_, integers_), std::move(edges), direction_, threads);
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
