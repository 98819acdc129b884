#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/detail/setting.hpp>
#include <meander/core/detail/text.hpp>

namespace meander {
namespace detail {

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

    /// `integers` says which of the ids were given as integers. Without it, as from a file, those of a side are
    /// integers if all
    /// are written as such.
    NodeNames(std::vector<std::string> names, Sides sides, std::vector<bool> integers = {});

    /// The names "first", "first + 1", and so on.
    [[nodiscard]] static NodeNames numbered(Index count, Index first = 0);

    [[nodiscard]] Index size() const { return std::ssize(storage_->names); }
    [[nodiscard]] const std::string& operator[](Index node) const { return storage_->names[node]; }
    [[nodiscard]] std::vector<std::string>::const_iterator begin() const { return storage_->names.begin(); }
    [[nodiscard]] std::vector<std::string>::const_iterator end() const { return storage_->names.end(); }
    [[nodiscard]] bool operator==(const NodeNames& other) const {
        return storage_->names == other.storage_->names && sides() == other.sides();
    }

    /// Whether the ids' types were given, and not told from their spelling.
    [[nodiscard]] bool typed() const { return !storage_->integers.empty(); }

    [[nodiscard]] bool is_integer(Index node) const {
        return typed() ? storage_->integers[node] : storage_->all_integers[side(node)];
    }

    /// The node's id as it was given. Throws InvalidInput if it is text, or does not fit the type.
    template <std::integral Integer = std::int64_t>
    [[nodiscard]] Integer integer(Index node) const {
        const std::optional<Integer> id = detail::parse_setting<Integer>((*this)[node]);
        detail::require(is_integer(node) && id, "the id '", (*this)[node],
                        is_integer(node) ? "' is out of range" : "' is no integer");
        return *id;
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
    [[nodiscard]] std::optional<Node> find(std::string_view name) const;

    [[nodiscard]] std::optional<Node> find(std::string_view name, int on_side) const;

    [[nodiscard]] bool contains(std::string_view name) const;

    /// Like find, but an unknown name is an error.
    [[nodiscard]] Node at(std::string_view name) const;

    /// The same three by an integer id.
    template <std::integral Integer>
    [[nodiscard]] std::optional<Node> find(Integer id) const {
        return find(detail::concat(id));
    }

    template <std::integral Integer>
    [[nodiscard]] bool contains(Integer id) const {
        return contains(detail::concat(id));
    }

    template <std::integral Integer>
    [[nodiscard]] Node at(Integer id) const {
        return at(detail::concat(id));
    }

    /// The side here of a node of another list: the one of the same name, or else in the same place.
    [[nodiscard]] int side_for(const NodeNames& other, Index node) const;

    /// The node here that is the same as one of another list. Either list may have sides, or "side:name", or neither.
    [[nodiscard]] std::optional<Node> match(const NodeNames& other, Index node) const;

    /// Node k of the result is nodes[k].
    [[nodiscard]] NodeNames select(std::span<const Node> nodes) const;

    /// The nodes by side, and then by name_precedes.
    [[nodiscard]] std::span<const Node> in_order() const { return storage_->sorted; }

private:
    struct Storage {
        std::vector<std::string> names;
        Sides sides;
        std::vector<bool> integers;
        std::array<bool, 2> all_integers{true, true};
        std::vector<Node> sorted{};
        bool sides_share_names = false;
    };

    [[nodiscard]] std::string qualified(Index node) const {
        return detail::concat(side_name(node), ':', (*this)[node]);
    }

    [[nodiscard]] bool precedes(Node node, std::string_view name, int on_side) const;

    [[nodiscard]] std::array<std::optional<Node>, 2> find_on_both(std::string_view name) const;

    std::shared_ptr<const Storage> storage_;
};

/// The nodes of `first`, and then those of `second` that are none of them.
[[nodiscard]] NodeNames appended_names(const NodeNames& first, const NodeNames& second);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/names.ipp>
#endif
