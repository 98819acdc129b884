#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <meander/graph/graph.hpp>

namespace meander {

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
        require(side == 0 || (two_sided_ && side == 1), "there is no side ", side);
        number(concat(id), side);
    }

    template <NodeId Source, NodeId Target>
    void add_edge(const Source& source, const Target& target) {
        edges_.add({number(concat(source), 0), number(concat(target), two_sided_ ? 1 : 0)}, 1);
    }

    template <NodeId Source, NodeId Target>
    void add_edge(const Source& source, const Target& target, double weight) {
        add_edge(source, target);
        edges_.weights.back() = weight;
        weighted_ = true;
    }

    [[nodiscard]] Graph build(int threads = 0) const {
        EdgeList edges{.pairs = edges_.pairs, .weights = weighted_ ? edges_.weights : std::vector<double>()};
        return detail::in_name_order(NodeNames(names_, sides_), std::move(edges), direction_, threads);
    }

private:
    Node number(std::string name, int side) {
        detail::require_index_range(static_cast<double>(names_.size()), "nodes");
        const auto [entry, fresh] = numbers_[side].try_emplace(name, static_cast<Node>(names_.size()));
        if (fresh) names_.push_back(std::move(name));
        if (fresh && two_sided_) sides_.of_node.push_back(static_cast<std::uint8_t>(side));
        return entry->second;
    }

    Direction direction_ = Direction::undirected;
    Sides sides_;
    bool two_sided_ = false;
    bool weighted_ = false;
    std::array<std::unordered_map<std::string, Node>, 2> numbers_;
    std::vector<std::string> names_;
    EdgeList edges_;
};

}  // namespace meander
