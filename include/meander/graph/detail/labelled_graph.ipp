#pragma once

#include <numeric>
#include <utility>

#include <meander/core/distinct.hpp>
#include <meander/graph/labelled_graph.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API std::string joined(const std::vector<Label>& labels) {
    std::string text;
    for (const Label label : labels) text += concat(text.empty() ? "" : ",", label);
    return text;
}

}  // namespace detail

MEANDER_API LabelledGraph::LabelledGraph(std::vector<Label> labels, const std::vector<NodePair>& edges,
                                         const std::vector<Label>& edge_labels)
    : labels_(std::move(labels)), offsets_(labels_.size() + 1), targets_(2 * edges.size()) {
    if (size() > most_nodes)
        throw TooLarge(detail::concat("a labelled graph has at most ", most_nodes, " nodes, not ", size()));
    for (const auto [u, v] : edges) {
        detail::require(u != v && std::min(u, v) >= 0 && std::max(u, v) < size(), "the edge (", u, ", ", v,
                        ") does not join two of the ", size(), " nodes");
        ++offsets_[u];
        ++offsets_[v];
    }
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) {
        targets_[--offsets_[edge->source]] = edge->target;
        targets_[--offsets_[edge->target]] = edge->source;
    }
    Node kept = 0;
    for (Node u = 0; u < size(); ++u) {
        const std::span<Node> row(targets_.begin() + offsets_[u], targets_.begin() + offsets_[u + 1]);
        std::sort(row.begin(), row.end());
        offsets_[u] = kept;
        for (const Node v : row) {
            if (kept == offsets_[u] || targets_[kept - 1] != v) targets_[kept++] = v;
        }
    }
    offsets_.back() = kept;
    targets_.resize(kept);
    if (!edge_labels.empty()) label_edges(edges, edge_labels);
}

MEANDER_API std::vector<Label> LabelledGraph::edge_labels() const {
    std::vector<Label> found;
    found.reserve(edge_count() + 1);
    for (Node u = 0; u < size(); ++u) {
        for (Index k = 0; k < degree(u); ++k) {
            if (u < neighbors(u)[k]) found.push_back(label_towards(u, k));
        }
    }
    return found;
}

MEANDER_API std::vector<NodePair> LabelledGraph::edges() const {
    std::vector<NodePair> pairs;
    pairs.reserve(edge_count() + 1);
    for (Node u = 0; u < size(); ++u) {
        for (const Node v : neighbors(u)) {
            if (u < v) pairs.push_back({u, v});
        }
    }
    return pairs;
}

MEANDER_API void LabelledGraph::label_edges(const std::vector<NodePair>& edges, const std::vector<Label>& given) {
    detail::require(given.size() == edges.size(), "there are ", given.size(), " labels for ", edges.size(), " edges");
    if (std::count(given.begin(), given.end(), 0) == std::ssize(given)) return;
    edge_labels_.resize(targets_.size());
    for (std::size_t e = 0; e < edges.size(); ++e)
        edge_labels_[entry(edges[e].source, edges[e].target)] = edge_labels_[entry(edges[e].target, edges[e].source)] =
            given[e];
    for (std::size_t e = 0; 2 * edges.size() > targets_.size() && e < edges.size(); ++e) {
        const auto [u, v] = edges[e];
        detail::require(edge_label(u, v) == given[e], "the edge (", u, ", ", v, ") has both the labels ", given[e],
                        " and ", edge_label(u, v));
    }
}

MEANDER_API std::vector<Label> labels_in(std::span<const LabelledGraph> graphs) {
    std::vector<Label> labels;
    for (const LabelledGraph& graph : graphs) {
        for (const Label label : distinct(graph.labels())) labels.push_back(label);
    }
    return distinct(std::move(labels));
}

MEANDER_API std::vector<Label> edge_labels_in(std::span<const LabelledGraph> graphs) {
    std::vector<Label> labels;
    for (const LabelledGraph& graph : graphs) {
        for (const Label label : distinct(graph.edge_labels())) labels.push_back(label);
    }
    return labels.empty() ? std::vector<Label>{0} : distinct(std::move(labels));
}

}  // namespace meander
