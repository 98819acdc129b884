#pragma once

#include <utility>

#include <meander/core/distinct.hpp>
#include <meander/graph/records.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API Types types_from(std::span<const std::string> names, std::vector<Node> positions) {
    std::vector<Node> place(names.size(), -1);
    std::vector<std::string> present;
    for (const Node position : positions) {
        if (std::exchange(place[position], 0) < 0) present.push_back(names[position]);
    }
    Types types{.names = distinct(std::move(present), name_precedes), .of = std::move(positions)};
    for (std::size_t k = 0; k < names.size(); ++k) place[k] = place[k] < 0 ? -1 : types.names.at(names[k]);
    for (Node& type : types.of) type = place[type];
    return types;
}

}  // namespace meander::detail
