#pragma once

#include <array>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>

namespace meander {

struct EdgeAttributes {
    std::optional<double> weight{};
    std::string_view type{};
    std::optional<double> timestamp{};
};

/// Makes a graph from edges whose ends are the caller's own ids, text or integers. The result is that of a file with
/// these rows: nodes are ordered by name, and repeated edges are merged.
class GraphBuilder {
public:
    explicit GraphBuilder(Direction direction = Direction::undirected) : direction_(direction) {}

    /// A bipartite graph, whose sources and targets are named separately.
    GraphBuilder(std::string source_side, std::string target_side)
        : sides_{.names = {std::move(source_side), std::move(target_side)}}, two_sided_(true) {}

    /// Only a node without edges needs this.
    template <NodeId Id>
    void add_node(const Id& id, int side = 0) {
        detail::require(side == 0 || (two_sided_ && side == 1), "there is no side ", side);
        number(detail::concat(id), std::integral<Id>, side);
    }

    template <NodeId Source, NodeId Target>
    void add_edge(const Source& source, const Target& target) {
        edges_.add({number(detail::concat(source), std::integral<Source>, 0),
                    number(detail::concat(target), std::integral<Target>, two_sided_ ? 1 : 0)},
                   1);
    }

    template <NodeId Source, NodeId Target>
    void add_edge(const Source& source, const Target& target, double weight) {
        add_edge(source, target);
        edges_.weights.back() = weight;
        weighted_ = true;
    }

    /// Either all edges have a type or none, and the same goes for timestamps.
    template <NodeId Source, NodeId Target>
    void add_edge(const Source& source, const Target& target, const EdgeAttributes& attributes) {
        detail::require(edges_.size() == 0 || (attributes.type.empty() == edge_types_.empty() &&
                                               attributes.timestamp.has_value() != timestamps_.empty()),
                        "either all edges have a type or none, and the same goes for timestamps");
        attributes.weight ? add_edge(source, target, *attributes.weight) : add_edge(source, target);
        if (!attributes.type.empty()) edge_types_.push_back(type_number(attributes.type));
        if (attributes.timestamp) timestamps_.push_back(*attributes.timestamp);
    }

    /// Either all nodes have a type or none. Adds the node if it is new.
    template <NodeId Id>
    void set_node_type(const Id& id, std::string_view type, int side = 0) {
        detail::require(side == 0 || (two_sided_ && side == 1), "there is no side ", side);
        const Node node = number(detail::concat(id), std::integral<Id>, side);
        node_types_.resize(names_.size(), -1);
        node_types_[node] = type_number(type);
    }

    [[nodiscard]] Graph build(int threads = 0) const;

private:
    Node number(std::string name, bool integer, int side);

    Node type_number(std::string_view type);
    /// Those that occur, in the order of their names.
    [[nodiscard]] Types types_of(std::vector<Node> numbers) const;

    Direction direction_ = Direction::undirected;
    Sides sides_;
    bool two_sided_ = false;
    bool weighted_ = false;
    std::array<std::unordered_map<std::string, Node>, 2> numbers_;
    std::vector<std::string> names_;
    std::vector<bool> integers_;
    EdgeList edges_;
    std::unordered_map<std::string, Node> type_numbers_;
    std::vector<Node> edge_types_;
    std::vector<Node> node_types_;
    std::vector<double> timestamps_;
};

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/builder.ipp>
#endif
