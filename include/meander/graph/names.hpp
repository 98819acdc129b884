#pragma once

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <meander/core/error.hpp>
#include <meander/core/types.hpp>

namespace meander {

[[nodiscard]] inline bool is_digits(std::string_view text) {
    return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; });
}

/// The order of the nodes read from a file, whatever the order of its lines: numbers ascending, then text by bytes.
[[nodiscard]] inline bool name_precedes(std::string_view a, std::string_view b) {
    const bool a_is_number = is_digits(a);
    if (a_is_number != is_digits(b)) return a_is_number;
    return a_is_number && a.size() != b.size() ? a.size() < b.size() : a < b;
}

/// A distinct name for each node, kept as bytes. Immutable; copies share their storage.
class NodeNames {
public:
    NodeNames() : NodeNames(std::vector<std::string>{}) {}

    NodeNames(std::vector<std::string> names) {
        std::vector<Node> sorted = all_nodes(std::ssize(names));
        const auto out_of_order = [&](Node a, Node b) { return !name_precedes(names[a], names[b]); };
        if (std::adjacent_find(sorted.begin(), sorted.end(), out_of_order) != sorted.end()) {
            std::sort(sorted.begin(), sorted.end(), [&](Node a, Node b) { return name_precedes(names[a], names[b]); });
            const auto repeat = std::adjacent_find(sorted.begin(), sorted.end(), out_of_order);
            if (repeat != sorted.end()) throw InvalidInput(concat("two nodes are named '", names[*repeat], "'"));
        }
        storage_ = std::make_shared<const Storage>(Storage{.names = std::move(names), .sorted = std::move(sorted)});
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
    [[nodiscard]] bool operator==(const NodeNames& other) const { return storage_->names == other.storage_->names; }

    [[nodiscard]] std::optional<Node> find(std::string_view name) const {
        const std::vector<Node>& sorted = storage_->sorted;
        const auto found = std::partition_point(sorted.begin(), sorted.end(),
                                                [&](Node node) { return name_precedes((*this)[node], name); });
        return found != sorted.end() && (*this)[*found] == name ? std::optional(*found) : std::nullopt;
    }

    /// Like find, but an unknown name is an error.
    [[nodiscard]] Node at(std::string_view name) const {
        if (const std::optional<Node> node = find(name)) return *node;
        throw InvalidInput(concat("there is no node named '", name, "'"));
    }

private:
    struct Storage {
        std::vector<std::string> names;
        std::vector<Node> sorted;
    };
    std::shared_ptr<const Storage> storage_;
};

}  // namespace meander
