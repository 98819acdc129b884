#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <meander/graph/edges.hpp>

namespace meander {

namespace detail {

[[nodiscard]] inline bool is_digits(std::string_view text) {
    return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; });
}

/// The order of the nodes read from a file, whatever the order of its lines: numbers ascending, then text by bytes.
[[nodiscard]] inline bool name_precedes(std::string_view a, std::string_view b) {
    const bool a_is_number = is_digits(a);
    if (a_is_number != is_digits(b)) return a_is_number;
    return a_is_number && a.size() != b.size() ? a.size() < b.size() : a < b;
}

}  // namespace detail

/// A name, or an integer that stands for its digits.
template <class T>
concept NodeId = std::integral<T> || std::convertible_to<const T&, std::string_view>;

/// The two sides of a bipartite graph, such as users and items, which are named separately.
struct Sides {
    /// What each side is called.
    std::array<std::string, 2> names{};
    /// 0 or 1 for each node. Empty if there are no sides.
    std::vector<std::uint8_t> of_node{};

    bool operator==(const Sides&) const = default;
};

/// A name for each node, kept as bytes, and distinct on its side. Immutable; copies share their storage.
class NodeNames {
public:
    NodeNames() : NodeNames(std::vector<std::string>{}) {}

    NodeNames(std::vector<std::string> names) : NodeNames(std::move(names), Sides{}) {}

    NodeNames(std::vector<std::string> names, Sides sides) {
        require(sides.of_node.empty() || sides.of_node.size() == names.size(), "there are ", sides.of_node.size(),
                " sides for ", names.size(), " nodes");
        require(sides.of_node.empty() || (sides.names[0] != sides.names[1] && std::ranges::max(sides.of_node) <= 1),
                "there must be two sides, 0 and 1, with different names");
        const auto storage = std::make_shared<Storage>(Storage{.names = std::move(names), .sides = std::move(sides)});
        storage_ = storage;
        std::vector<Node>& sorted = storage->sorted = all_nodes(size());
        const auto in_order = [&](Node a, Node b) { return precedes(a, (*this)[b], side(b)); };
        const auto out_of_order = [&](Node a, Node b) { return !in_order(a, b); };
        if (std::adjacent_find(sorted.begin(), sorted.end(), out_of_order) != sorted.end()) {
            std::sort(sorted.begin(), sorted.end(), in_order);
            const auto repeat = std::adjacent_find(sorted.begin(), sorted.end(), out_of_order);
            if (repeat != sorted.end()) throw InvalidInput(concat("two nodes are named '", (*this)[*repeat], "'"));
        }
        for (Node u = 0; two_sided() && u < size() && !storage->sides_share_names; ++u)
            storage->sides_share_names = find((*this)[u], 1 - side(u)).has_value();
    }

    /// The names "first", "first + 1", and so on.
    [[nodiscard]] static NodeNames numbered(Index count, Index first = 0) {
        std::vector<std::string> names(count);
        for (Index i = 0; i < count; ++i) append(names[i], first + i);
        return names;
    }

    [[nodiscard]] Index size() const { return std::ssize(storage_->names); }
    [[nodiscard]] const std::string& operator[](Index node) const { return storage_->names[node]; }
    [[nodiscard]] std::vector<std::string>::const_iterator begin() const { return storage_->names.begin(); }
    [[nodiscard]] std::vector<std::string>::const_iterator end() const { return storage_->names.end(); }
    [[nodiscard]] bool operator==(const NodeNames& other) const {
        return storage_->names == other.storage_->names && sides() == other.sides();
    }

    [[nodiscard]] bool two_sided() const { return !sides().of_node.empty(); }
    [[nodiscard]] const Sides& sides() const { return storage_->sides; }
    /// 0 for every node if there are no sides.
    [[nodiscard]] int side(Index node) const { return two_sided() ? sides().of_node[node] : 0; }
    [[nodiscard]] const std::string& side_name(Index node) const { return sides().names[side(node)]; }

    /// For where there is no room for the side: the name, or "side:name" if the two sides share any.
    [[nodiscard]] std::string unique(Index node) const {
        return storage_->sides_share_names ? qualified(node) : (*this)[node];
    }

    /// The node of this name, or "side:name". Throws InvalidInput if there is one on each side.
    [[nodiscard]] std::optional<Node> find(std::string_view name) const {
        const std::array<std::optional<Node>, 2> found = find_on_both(name);
        if (found[0] && found[1]) {
            throw InvalidInput(concat("there is a node named '", name, "' on each side; write '", qualified(*found[0]),
                                      "' or '", qualified(*found[1]), "'"));
        }
        return found[0] ? found[0] : found[1];
    }

    [[nodiscard]] std::optional<Node> find(std::string_view name, int on_side) const {
        const std::vector<Node>& sorted = storage_->sorted;
        const auto found = std::partition_point(sorted.begin(), sorted.end(),
                                                [&](Node node) { return precedes(node, name, on_side); });
        const bool there = found != sorted.end() && (*this)[*found] == name && side(*found) == on_side;
        return there ? std::optional(*found) : std::nullopt;
    }

    [[nodiscard]] bool contains(std::string_view name) const {
        const std::array<std::optional<Node>, 2> found = find_on_both(name);
        return found[0] || found[1];
    }

    /// Like find, but an unknown name is an error.
    [[nodiscard]] Node at(std::string_view name) const {
        if (const std::optional<Node> node = find(name)) return *node;
        throw InvalidInput(concat("there is no node named '", name, "'"));
    }

    /// The side here of a node of another list: the one of the same name, or else in the same place.
    [[nodiscard]] int side_for(const NodeNames& other, Index node) const {
        // "movie" and "movieId" are one side.
        const auto alike = [&](int theirs, int ours) {
            const std::string& a = other.sides().names[theirs];
            const std::string& b = sides().names[ours];
            return a.starts_with(b) || b.starts_with(a);
        };
        const bool swapped = (alike(0, 1) || alike(1, 0)) && !alike(0, 0) && !alike(1, 1);
        return two_sided() && other.two_sided() ? other.side(node) ^ (swapped ? 1 : 0) : 0;
    }

    /// The node here that is the same as one of another list. Either list may have sides, or "side:name", or neither.
    [[nodiscard]] std::optional<Node> match(const NodeNames& other, Index node) const {
        if (!other.two_sided()) return find(other[node]);
        if (two_sided()) return find(other[node], side_for(other, node));
        if (const std::optional<Node> spelt_out = find(other.qualified(node))) return spelt_out;
        const std::optional<Node> found = find(other[node]);
        // A bare name must not stand for a node on each side.
        if (found) static_cast<void>(other.find(other[node]));
        return found;
    }

    /// Node k of the result is nodes[k].
    [[nodiscard]] NodeNames select(std::span<const Node> nodes) const {
        detail::require_nodes(nodes, size());
        std::vector<std::string> names;
        Sides chosen{.names = sides().names};
        for (const Node node : nodes) {
            names.push_back((*this)[node]);
            if (two_sided()) chosen.of_node.push_back(sides().of_node[node]);
        }
        return {std::move(names), std::move(chosen)};
    }

    /// The nodes by side, and then by name_precedes.
    [[nodiscard]] std::span<const Node> in_order() const { return storage_->sorted; }

private:
    struct Storage {
        std::vector<std::string> names;
        Sides sides;
        std::vector<Node> sorted{};
        bool sides_share_names = false;
    };

    [[nodiscard]] std::string qualified(Index node) const { return concat(side_name(node), ':', (*this)[node]); }

    [[nodiscard]] bool precedes(Node node, std::string_view name, int on_side) const {
        return side(node) != on_side ? side(node) < on_side : detail::name_precedes((*this)[node], name);
    }

    [[nodiscard]] std::array<std::optional<Node>, 2> find_on_both(std::string_view name) const {
        if (!two_sided()) return {find(name, 0), std::nullopt};
        std::array found{find(name, 0), find(name, 1)};
        for (int on_side = 0; on_side < 2 && !found[0] && !found[1]; ++on_side) {
            const std::string prefix = sides().names[on_side] + ':';
            if (name.starts_with(prefix)) found[on_side] = find(name.substr(prefix.size()), on_side);
        }
        return found;
    }

    std::shared_ptr<const Storage> storage_;
};

/// The nodes of `first`, and then those of `second` that are none of them.
[[nodiscard]] inline NodeNames appended_names(const NodeNames& first, const NodeNames& second) {
    if (first.size() == 0) return second;
    std::vector<std::string> names(first.begin(), first.end());
    Sides sides = first.sides();
    for (Node node = 0; node < second.size(); ++node) {
        if (first.match(second, node)) continue;
        if (!first.two_sided()) {
            const auto spells_out = [&](const std::string& side) { return first[0].starts_with(side + ':'); };
            const bool with_side = second.two_sided() && std::ranges::any_of(second.sides().names, spells_out);
            names.push_back(with_side ? concat(second.side_name(node), ':', second[node]) : second.unique(node));
            continue;
        }
        std::string_view name = second[node];
        int side = second.two_sided() ? first.side_for(second, node) : -1;
        for (int named = 0; named < 2 && side < 0; ++named) {
            if (!name.starts_with(sides.names[named] + ':')) continue;
            name.remove_prefix(sides.names[named].size() + 1);
            side = named;
        }
        require(side >= 0, "nothing says which side the node '", name, "' is on; write '", sides.names[0], ':', name,
                "' or '", sides.names[1], ':', name, "'");
        names.emplace_back(name);
        sides.of_node.push_back(static_cast<std::uint8_t>(side));
    }
    return {std::move(names), std::move(sides)};
}

}  // namespace meander
