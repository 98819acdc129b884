#pragma once

#include <algorithm>
#include <utility>

#include <meander/explain/moves.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/graph/components.hpp>

namespace meander {
namespace detail {

MEANDER_API std::vector<NodePair> cycle_edges(const LabelledGraph& graph) {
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
    for (NodePair& edge : edges) edge = {std::min(edge.source, edge.target), std::max(edge.source, edge.target)};
    return edges;
}

MEANDER_API std::vector<Move> moves_of(const LabelledGraph& graph, std::span<const Label> labels,
                                       std::span<const Label> edge_labels, Random& random) {
    using enum Move::Kind;
    const Node size = graph.size();
    std::vector<Move> moves;
    const auto any_edge_label = [&] {
        return edge_labels[edge_labels.size() > 1 ? random.below(edge_labels.size()) : 0];
    };
    moves.reserve(size * (2 * labels.size() + std::min(size / 2 + 4, 40)));
    for (const Move::Kind kind : {relabel, add_leaf}) {
        for (Node u = 0; u < size; ++u) {
            for (const Label label : labels) {
                if (kind == add_leaf || label != graph.label(u))
                    moves.push_back({kind, u, -1, label, kind == add_leaf ? any_edge_label() : 0});
            }
        }
    }
    std::vector<Node> joined_to(size, -1);
    for (Node u = 0; u < size; ++u) {
        joined_to[u] = u;
        for (const Node v : graph.neighbors(u)) joined_to[v] = u;
        for (Node k = 0; k < (size <= 64 ? u : 32); ++k) {
            const Node v = size <= 64 ? k : random.below(size);
            if (std::exchange(joined_to[v], u) != u) moves.push_back({add_edge, u, v, 0, any_edge_label()});
        }
    }
    for (const auto [u, v] : detail::cycle_edges(graph)) moves.push_back({remove_edge, u, v});
    for (Node u = 0; u < size && size > 1; ++u) {
        if (graph.degree(u) <= 1) moves.push_back({remove_leaf, u, graph.degree(u) == 1 ? graph.neighbors(u)[0] : -1});
    }
    for (const auto [u, v] : graph.edges()) {
        for (const Label label : edge_labels) {
            if (label != graph.edge_label(u, v)) moves.push_back({relabel_edge, u, v, 0, label});
        }
    }
    return moves;
}

MEANDER_API void add_random_moves(const LabelledGraph& graph, std::span<const Label> labels,
                                  std::span<const Label> edge_labels, std::span<const NodePair> on_cycles, Index draws,
                                  Random& random, std::vector<Move>& moves) {
    using enum Move::Kind;
    const auto any = [&](const auto& items) { return items[random.below(items.size())]; };
    for (Index draw = 0; draw < draws; ++draw) {
        const auto kind = static_cast<Move::Kind>(draw % static_cast<Index>(Move::kinds));
        const Node u = random.below(graph.size());
        const std::span<const Node> around = graph.neighbors(u);
        if (kind == relabel) {
            if (const Label label = any(labels); label != graph.label(u)) moves.push_back({kind, u, -1, label});
        } else if (kind == add_leaf) {
            moves.push_back({kind, u, -1, any(labels), any(edge_labels)});
        } else if (kind == add_edge) {
            const Node v = random.below(graph.size());
            if (v != u && !graph.has_edge(u, v)) moves.push_back({kind, u, v, 0, any(edge_labels)});
        } else if (kind == remove_edge && !on_cycles.empty()) {
            const NodePair edge = any(on_cycles);
            moves.push_back({kind, edge.source, edge.target});
        } else if (kind == remove_leaf && around.size() <= 1 && graph.size() > 1) {
            moves.push_back({kind, u, around.empty() ? -1 : around[0]});
        } else if (kind == relabel_edge && !around.empty()) {
            const Move move{kind, u, any(around), 0, any(edge_labels)};
            if (move.edge_label != graph.edge_label(u, move.other)) moves.push_back(move);
        }
    }
}

MEANDER_API bool is_connected(const LabelledGraph& graph) {
    DisjointSets sets(graph.size());
    for (const auto [u, v] : graph.edges()) sets.unite(u, v);
    return std::ranges::all_of(all_nodes(graph.size()), [&](Node u) { return sets.root(u) == sets.root(0); });
}

}  // namespace detail

MEANDER_API LabelledGraph moved(const LabelledGraph& graph, const Move& move) {
    std::vector<Label> labels = graph.labels();
    std::vector<NodePair> edges = graph.edges();
    std::vector<Label> edge_labels = graph.edge_labels();
    const NodePair edge{std::min(move.node, move.other), std::max(move.node, move.other)};
    const Index position = std::ranges::lower_bound(edges, edge) - edges.begin();
    const auto add = [&](NodePair pair) {
        edges.push_back(pair);
        edge_labels.push_back(move.edge_label);
    };
    const auto remove = [&] {
        edges.erase(edges.begin() + position);
        edge_labels.erase(edge_labels.begin() + position);
    };
    switch (move.kind) {
        case Move::Kind::relabel:
            labels[move.node] = move.label;
            break;
        case Move::Kind::add_leaf:
            labels.push_back(move.label);
            add({move.node, graph.size()});
            break;
        case Move::Kind::add_edge:
            add(edge);
            break;
        case Move::Kind::remove_edge:
            remove();
            break;
        case Move::Kind::relabel_edge:
            edge_labels[position] = move.edge_label;
            break;
        case Move::Kind::remove_leaf:
            if (move.other >= 0) remove();
            labels[move.node] = labels.back();
            labels.pop_back();
            for (NodePair& each : edges) each.target = each.target == graph.size() - 1 ? move.node : each.target;
    }
    return {std::move(labels), edges, edge_labels};
}

}  // namespace meander
