#pragma once

#include <meander/core/detail/text.hpp>
#include <meander/graph/edges.hpp>
#include <meander/graph/names.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API NodeNames::NodeNames(std::vector<std::string> names, Sides sides, std::vector<bool> integers) {
    detail::require(integers.empty() || integers.size() == names.size(), "there are ", integers.size(), " types for ",
                    names.size(), " ids");
    for (std::size_t u = 0; u < integers.size(); ++u)
        detail::require(!integers[u] || detail::spells_integer(names[u]), "the id '", names[u], "' is no integer");
    detail::require(sides.of_node.empty() || sides.of_node.size() == names.size(), "there are ", sides.of_node.size(),
                    " sides for ", names.size(), " nodes");
    detail::require(sides.of_node.empty() || (sides.names[0] != sides.names[1] && std::ranges::max(sides.of_node) <= 1),
                    "there must be two sides, 0 and 1, with different names");
    const auto storage = std::make_shared<Storage>(
        Storage{.names = std::move(names), .sides = std::move(sides), .integers = std::move(integers)});
    storage_ = storage;
    for (Node u = 0; u < size() && !typed(); ++u)
        storage->all_integers[side(u)] = storage->all_integers[side(u)] && detail::spells_integer((*this)[u]);
    std::vector<Node>& sorted = storage->sorted = all_nodes(size());
    const auto in_order = [&](Node a, Node b) { return precedes(a, (*this)[b], side(b)); };
    const auto out_of_order = [&](Node a, Node b) { return !in_order(a, b); };
    if (std::adjacent_find(sorted.begin(), sorted.end(), out_of_order) != sorted.end()) {
        std::sort(sorted.begin(), sorted.end(), in_order);
        const auto repeat = std::adjacent_find(sorted.begin(), sorted.end(), out_of_order);
        if (repeat != sorted.end()) throw InvalidInput(detail::concat("two nodes are named '", (*this)[*repeat], "'"));
    }
    for (Node u = 0; two_sided() && u < size() && !storage->sides_share_names; ++u)
        storage->sides_share_names = find((*this)[u], 1 - side(u)).has_value();
}

MEANDER_API NodeNames NodeNames::numbered(Index count, Index first) {
    std::vector<std::string> names(count);
    for (Index i = 0; i < count; ++i) detail::append(names[i], first + i);
    return names;
}

MEANDER_API std::optional<Node> NodeNames::find(std::string_view name) const {
    const std::array<std::optional<Node>, 2> found = find_on_both(name);
    if (found[0] && found[1]) {
        throw InvalidInput(detail::concat("there is a node named '", name, "' on each side; write '",
                                          qualified(*found[0]), "' or '", qualified(*found[1]), "'"));
    }
    return found[0] ? found[0] : found[1];
}

MEANDER_API std::optional<Node> NodeNames::find(std::string_view name, int on_side) const {
    const std::vector<Node>& sorted = storage_->sorted;
    const auto found =
        std::partition_point(sorted.begin(), sorted.end(), [&](Node node) { return precedes(node, name, on_side); });
    const bool there = found != sorted.end() && (*this)[*found] == name && side(*found) == on_side;
    return there ? std::optional(*found) : std::nullopt;
}

MEANDER_API bool NodeNames::contains(std::string_view name) const {
    const std::array<std::optional<Node>, 2> found = find_on_both(name);
    return found[0] || found[1];
}

MEANDER_API Node NodeNames::at(std::string_view name) const {
    if (const std::optional<Node> node = find(name)) return *node;
    throw InvalidInput(detail::concat("there is no node named '", name, "'"));
}

MEANDER_API int NodeNames::side_for(const NodeNames& other, Index node) const {
    // "movie" and "movieId" are one side.
    const auto alike = [&](int theirs, int ours) {
        const std::string& a = other.sides().names[theirs];
        const std::string& b = sides().names[ours];
        return a.starts_with(b) || b.starts_with(a);
    };
    const bool swapped = (alike(0, 1) || alike(1, 0)) && !alike(0, 0) && !alike(1, 1);
    return two_sided() && other.two_sided() ? other.side(node) ^ (swapped ? 1 : 0) : 0;
}

MEANDER_API std::optional<Node> NodeNames::match(const NodeNames& other, Index node) const {
    if (!other.two_sided()) return find(other[node]);
    if (two_sided()) return find(other[node], side_for(other, node));
    if (const std::optional<Node> spelt_out = find(other.qualified(node))) return spelt_out;
    const std::optional<Node> found = find(other[node]);
    // A bare name must not stand for a node on each side.
    if (found) static_cast<void>(other.find(other[node]));
    return found;
}

MEANDER_API NodeNames NodeNames::select(std::span<const Node> nodes) const {
    detail::require_nodes(nodes, size());
    std::vector<std::string> names;
    Sides chosen{.names = sides().names};
    std::vector<bool> integers;
    for (const Node node : nodes) {
        names.push_back((*this)[node]);
        if (two_sided()) chosen.of_node.push_back(sides().of_node[node]);
        if (typed()) integers.push_back(is_integer(node));
    }
    return {std::move(names), std::move(chosen), std::move(integers)};
}

MEANDER_API bool NodeNames::precedes(Node node, std::string_view name, int on_side) const {
    return side(node) != on_side ? side(node) < on_side : detail::name_precedes((*this)[node], name);
}

MEANDER_API std::array<std::optional<Node>, 2> NodeNames::find_on_both(std::string_view name) const {
    if (!two_sided()) return {find(name, 0), std::nullopt};
    std::array found{find(name, 0), find(name, 1)};
    for (int on_side = 0; on_side < 2 && !found[0] && !found[1]; ++on_side) {
        const std::string prefix = sides().names[on_side] + ':';
        if (name.starts_with(prefix)) found[on_side] = find(name.substr(prefix.size()), on_side);
    }
    return found;
}

MEANDER_API NodeNames appended_names(const NodeNames& first, const NodeNames& second) {
    if (first.size() == 0) return second;
    std::vector<std::string> names(first.begin(), first.end());
    Sides sides = first.sides();
    // Ids from a file join text ids as text, even if they look like integers.
    const bool typed = first.typed() || second.typed();
    const NodeNames& known = first.typed() ? first : second;
    const bool any_integer =
        typed && std::ranges::any_of(known.in_order(), [&](Node u) { return known.is_integer(u); });
    const auto is_integer = [&](const NodeNames& list, Node u) {
        return list.is_integer(u) && (list.typed() || any_integer);
    };
    std::vector<bool> integers;
    for (Node u = 0; typed && u < first.size(); ++u) integers.push_back(is_integer(first, u));
    for (Node node = 0; node < second.size(); ++node) {
        if (first.match(second, node)) continue;
        if (!first.two_sided()) {
            const auto spells_out = [&](const std::string& side) { return first[0].starts_with(side + ':'); };
            const bool with_side = second.two_sided() && std::ranges::any_of(second.sides().names, spells_out);
            names.push_back(with_side ? detail::concat(second.side_name(node), ':', second[node])
                                      : second.unique(node));
            if (typed) integers.push_back(is_integer(second, node) && names.back() == second[node]);
            continue;
        }
        std::string_view name = second[node];
        int side = second.two_sided() ? first.side_for(second, node) : -1;
        for (int named = 0; named < 2 && side < 0; ++named) {
            if (!name.starts_with(sides.names[named] + ':')) continue;
            name.remove_prefix(sides.names[named].size() + 1);
            side = named;
        }
        detail::require(side >= 0, "nothing says which side the node '", name, "' is on; write '", sides.names[0], ':',
                        name, "' or '", sides.names[1], ':', name, "'");
        names.emplace_back(name);
        if (typed) integers.push_back(is_integer(second, node));
        sides.of_node.push_back(static_cast<std::uint8_t>(side));
    }
    return {std::move(names), std::move(sides), std::move(integers)};
}

}  // namespace meander
