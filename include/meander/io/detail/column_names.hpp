/// What the words in a header mean.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <meander/io/source.hpp>

namespace meander::detail {

enum class Role : std::uint8_t { unknown, source, target, node, weight, label, other };

/// "Source", "from_node", "FromNodeId" and "node 1" are all recognised.
inline Role role_of(std::string_view column_name) {
    std::string word = lowercase(column_name);
    std::erase_if(word, [](char c) { return std::string_view(" _-.:0123456789").find(c) != std::string_view::npos; });
    for (const std::string_view suffix : {"id", "name", "node", "vertex"}) {
        if (word.size() > suffix.size() && word.ends_with(suffix)) word.resize(word.size() - suffix.size());
    }
    const auto among = [key = concat(' ', word, ' ')](std::string_view words) {
        return words.find(key) != std::string_view::npos;
    };
    if (among(" source src from origin sender citing follower ")) return Role::source;
    if (among(" target dst dest destination tgt to receiver recipient cited followee ")) return Role::target;
    if (among(" node nodea nodeb vertex id name u v i j user usera userb item movie product head tail start end parent "
              "child person friend gene genea geneb protein proteina proteinb paper author subject actor film "
              "document venue institute customer tag ")) {
        return Role::node;
    }
    if (among(" weight weights w edgeweight rating sign strength value count score ")) return Role::weight;
    if (among(" label labels class group community cluster category ")) return Role::label;
    if (among(" time timestamp ts t date datetime year edge index key type relation ")) return Role::other;
    return Role::unknown;
}

/// The first column with this role, or -1.
inline Index column_with(const std::vector<std::string>& header, Role role) {
    const auto found =
        std::find_if(header.begin(), header.end(), [role](const auto& name) { return role_of(name) == role; });
    return found == header.end() ? -1 : found - header.begin();
}

}  // namespace meander::detail
