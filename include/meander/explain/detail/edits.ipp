#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <meander/explain/edits.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API std::vector<Edit> edit_script(const LabelledGraph& from, const LabelledGraph& to,
                                          std::span<const Node> mapping) {
    using enum Edit::Kind;
    detail::require(std::ssize(mapping) == from.size(), "the mapping has ", mapping.size(), " entries for ",
                    from.size(), " nodes");
    std::vector<Node> origin(to.size(), -1);
    for (Node u = 0; u < from.size(); ++u) {
        if (mapping[u] == -1) continue;
        detail::require(mapping[u] >= 0 && mapping[u] < to.size() && origin[mapping[u]] < 0, "the mapping's entry ",
                        mapping[u], " is repeated or out of range");
        origin[mapping[u]] = u;
    }
    std::vector<Edit> edits;
    for (const auto [u, v] : from.edges()) {
        if (std::min(mapping[u], mapping[v]) < 0 || !to.has_edge(mapping[u], mapping[v]))
            edits.push_back({remove_edge, u, v});
        else if (const Label label = to.edge_label(mapping[u], mapping[v]); label != from.edge_label(u, v))
            edits.push_back({relabel_edge, u, v, label});
    }
    for (Node u = 0; u < from.size(); ++u) {
        if (mapping[u] < 0) {
            edits.push_back({remove_node, u});
        } else if (from.label(u) != to.label(mapping[u])) {
            edits.push_back({.kind = relabel, .node = u, .label = to.label(mapping[u])});
        }
    }
    for (Node v = 0, next = from.size(); v < to.size(); ++v) {
        if (origin[v] < 0) edits.push_back({.kind = add_node, .node = origin[v] = next++, .label = to.label(v)});
    }
    for (const NodePair edge : to.edges()) {
        const auto [u, v] = std::minmax(origin[edge.source], origin[edge.target]);
        if (v >= from.size() || !from.has_edge(u, v))
            edits.push_back({add_edge, u, v, to.edge_label(edge.source, edge.target)});
    }
    return edits;
}

MEANDER_API LabelledGraph apply_edits(const LabelledGraph& graph, std::span<const Edit> edits) {
    std::vector<std::optional<Label>> labels(graph.labels().begin(), graph.labels().end());
    std::vector<std::map<Node, Label>> neighbors(graph.size());
    for (const auto [u, v] : graph.edges()) neighbors[u][v] = neighbors[v][u] = graph.edge_label(u, v);
    const auto exists = [&](Node node) { return node >= 0 && node < std::ssize(labels) && labels[node]; };
    const auto take = [&](const Edit& edit) {
        const auto [kind, u, v, label] = edit;
        if (kind == Edit::Kind::add_node) {
            labels.emplace_back(label);
            neighbors.emplace_back();
            return u + 1 == std::ssize(labels);
        }
        if (!exists(u)) return false;
        if (kind == Edit::Kind::add_edge)
            return exists(v) && neighbors[u].emplace(v, label).second && neighbors[v].emplace(u, label).second;
        if (kind == Edit::Kind::relabel_edge) {
            if (!neighbors[u].contains(v)) return false;
            neighbors[u][v] = neighbors[v][u] = label;
            return true;
        }
        if (kind == Edit::Kind::remove_edge) return neighbors[u].erase(v) > 0 && neighbors[v].erase(u) > 0;
        labels[u] = kind == Edit::Kind::relabel ? std::optional(label) : std::nullopt;
        return labels[u] || neighbors[u].empty();
    };
    for (std::size_t step = 0; step < edits.size(); ++step)
        detail::require(take(edits[step]), "edit ", step, ", at node ", edits[step].node, ", does not fit the graph");

    std::vector<Label> kept;
    std::vector<Node> position(labels.size());
    std::vector<NodePair> edges;
    std::vector<Label> edge_labels;
    for (Node u = 0; u < std::ssize(labels); ++u) {
        const std::optional<Label> label = labels[u];
        if (!label) continue;
        position[u] = static_cast<Node>(kept.size());
        kept.push_back(*label);
        for (const auto& [v, edge_label] : neighbors[u]) {
            if (v > u) break;
            edges.push_back({position[v], position[u]});
            edge_labels.push_back(edge_label);
        }
    }
    return {std::move(kept), edges, edge_labels};
}

}  // namespace meander
