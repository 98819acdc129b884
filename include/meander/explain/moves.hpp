/// The edit map: the graphs that are one move from a given one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/random.hpp>
#include <meander/graph/labelled_graph.hpp>

namespace meander {

struct Move {
    enum class Kind : std::uint8_t { relabel, add_leaf, add_edge, remove_edge, remove_leaf };
    static constexpr std::size_t kinds = 5;

    Kind kind = Kind::relabel;
    /// For add_leaf, the node that the leaf hangs from.
    Node node = 0;
    /// The other end of an edge; for remove_leaf, the leaf's neighbour, or -1 if it has none.
    Node other = -1;
    /// For relabel and add_leaf.
    Label label = 0;
};

/// A new leaf comes last, and the last node takes the number of one that is removed.
[[nodiscard]] inline LabelledGraph moved(const LabelledGraph& graph, const Move& move) {
    std::vector<Label> labels = graph.labels();
    std::vector<NodePair> edges = graph.edges();
    const NodePair edge{std::min(move.node, move.other), std::max(move.node, move.other)};
    switch (move.kind) {
        case Move::Kind::relabel:
            labels[move.node] = move.label;
            break;
        case Move::Kind::add_leaf:
            labels.push_back(move.label);
            edges.push_back({move.node, graph.size()});
            break;
        case Move::Kind::add_edge:
            edges.push_back(edge);
            break;
        case Move::Kind::remove_edge:
            std::erase(edges, edge);
            break;
        case Move::Kind::remove_leaf:
            std::erase(edges, edge);
            labels[move.node] = labels.back();
            labels.pop_back();
            for (NodePair& each : edges) each.target = each.target == graph.size() - 1 ? move.node : each.target;
    }
    return {std::move(labels), edges};
}

namespace detail {

/// The edges that lie on a cycle, which are those that close one over a spanning forest, and the forest's edges in it.
inline std::vector<NodePair> cycle_edges(const LabelledGraph& graph) {
    std::vector<Node> parent(graph.size(), -1);
    std::vector<int> depth(graph.size(), -1);
    std::vector<Node> queue;
    for (Node root = 0; root < graph.size(); ++root) {
        if (depth[root] >= 0) continue;
        depth[root] = 0;
        queue.assign(1, root);
        for (std::size_t k = 0; k < queue.size(); ++k) {
            for (const Node v : graph.neighbors(queue[k])) {
                if (depth[v] >= 0) continue;
                depth[v] = depth[parent[v] = queue[k]] + 1;
                queue.push_back(v);
            }
        }
    }
    std::vector<NodePair> edges;
    std::vector<bool> listed(graph.size());
    for (auto [u, v] : graph.edges()) {
        if (parent[u] == v || parent[v] == u) continue;
        edges.push_back({u, v});
        for (; u != v; u = parent[u]) {
            if (depth[u] < depth[v]) std::swap(u, v);
            if (!listed[u]) edges.push_back({u, parent[u]});
            listed[u] = true;
        }
    }
    return edges;
}

/// The moves that split no component and leave a node, in the order of their kinds. A graph of over 64 nodes has
/// too many absent edges, and gets a random 32 for each node.
[[nodiscard]] inline std::vector<Move> moves_of(const LabelledGraph& graph, std::span<const Label> labels,
                                                Random& random) {
    using enum Move::Kind;
    const Node size = graph.size();
    std::vector<Move> moves;
    moves.reserve(size * (2 * labels.size() + std::min(size / 2 + 4, 40)));
    for (const Move::Kind kind : {relabel, add_leaf}) {
        for (Node u = 0; u < size; ++u) {
            for (const Label label : labels) {
                if (kind == add_leaf || label != graph.label(u)) moves.push_back({kind, u, -1, label});
            }
        }
    }
    std::vector<Node> joined_to(size, -1);
    for (Node u = 0; u < size; ++u) {
        joined_to[u] = u;
        for (const Node v : graph.neighbors(u)) joined_to[v] = u;
        for (Node k = 0; k < (size <= 64 ? u : 32); ++k) {
            const Node v = size <= 64 ? k : random.below(size);
            if (std::exchange(joined_to[v], u) != u) moves.push_back({add_edge, u, v});
        }
    }
    for (const auto [u, v] : detail::cycle_edges(graph)) moves.push_back({remove_edge, u, v});
    for (Node u = 0; u < size && size > 1; ++u) {
        if (graph.degree(u) <= 1) moves.push_back({remove_leaf, u, graph.degree(u) == 1 ? graph.neighbors(u)[0] : -1});
    }
    return moves;
}

}  // namespace detail

/// Allows no move that gives a node more neighbours than its label has anywhere in a set of graphs.
class ValenceRule {
public:
    explicit ValenceRule(std::span<const LabelledGraph> graphs) {
        for (const LabelledGraph& graph : graphs) {
            for (Node u = 0; u < graph.size(); ++u)
                valences_[graph.label(u)] = std::max(valences_[graph.label(u)], graph.degree(u));
        }
    }

    /// 0 for a label that was not seen.
    [[nodiscard]] int valence(Label label) const {
        const auto found = valences_.find(label);
        return found == valences_.end() ? 0 : found->second;
    }

    [[nodiscard]] bool operator()(const LabelledGraph& graph, const Move& move) const {
        const auto has_room = [&](Node u) { return graph.degree(u) < valence(graph.label(u)); };
        switch (move.kind) {
            case Move::Kind::relabel:
                return graph.degree(move.node) <= valence(move.label);
            case Move::Kind::add_leaf:
                return has_room(move.node) && valence(move.label) > 0;
            case Move::Kind::add_edge:
                return has_room(move.node) && has_room(move.other);
            default:
                return true;
        }
    }

private:
    std::map<Label, int> valences_;
};

}  // namespace meander
