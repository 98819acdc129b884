/// Small graphs with a label on each node and each edge, such as molecules.
#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/core/error.hpp>
#include <meander/graph/edges.hpp>

namespace meander {

/// What kind of thing a node or an edge is. Any integers will do.
using Label = int;

/// Undirected, without weights or self-loops. Immutable.
class LabelledGraph {
public:
    /// The methods on these graphs take time for each pair of nodes.
    static constexpr Index most_nodes = 10'000;

    LabelledGraph() = default;

    /// An edge may be given more than once, and in either direction. Without `edge_labels`, each has the label 0.
    LabelledGraph(std::vector<Label> labels, const std::vector<NodePair>& edges,
                  const std::vector<Label>& edge_labels = {})
        : labels_(std::move(labels)), offsets_(labels_.size() + 1), targets_(2 * edges.size()) {
        if (size() > most_nodes)
            throw TooLarge(concat("a labelled graph has at most ", most_nodes, " nodes, not ", size()));
        for (const auto [u, v] : edges) {
            require(u != v && std::min(u, v) >= 0 && std::max(u, v) < size(), "the edge (", u, ", ", v,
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

    [[nodiscard]] Node size() const { return static_cast<Node>(labels_.size()); }
    [[nodiscard]] int edge_count() const { return offsets_.back() / 2; }
    /// Nodes and edges together.
    [[nodiscard]] int elements() const { return size() + edge_count(); }
    [[nodiscard]] const std::vector<Label>& labels() const { return labels_; }
    [[nodiscard]] Label label(Node node) const { return labels_[node]; }
    [[nodiscard]] int degree(Node node) const { return offsets_[node + 1] - offsets_[node]; }

    /// Ascending.
    [[nodiscard]] std::span<const Node> neighbors(Node node) const {
        return {targets_.data() + offsets_[node], targets_.data() + offsets_[node + 1]};
    }

    [[nodiscard]] bool has_edge(Node u, Node v) const {
        return std::binary_search(neighbors(u).begin(), neighbors(u).end(), v);
    }

    /// Whether any edge has a label other than 0.
    [[nodiscard]] bool has_edge_labels() const { return !edge_labels_.empty(); }

    /// Of the edge to neighbors(node)[k].
    [[nodiscard]] Label label_towards(Node node, Index k) const {
        return edge_labels_.empty() ? 0 : edge_labels_[offsets_[node] + k];
    }

    /// Of an edge that exists.
    [[nodiscard]] Label edge_label(Node u, Node v) const {
        return edge_labels_.empty() ? 0 : edge_labels_[entry(u, v)];
    }

    /// In the order of edges().
    [[nodiscard]] std::vector<Label> edge_labels() const {
        std::vector<Label> found;
        found.reserve(edge_count() + 1);
        for (Node u = 0; u < size(); ++u) {
            for (Index k = 0; k < degree(u); ++k) {
                if (u < neighbors(u)[k]) found.push_back(label_towards(u, k));
            }
        }
        return found;
    }

    /// Each edge once, with source < target, ascending.
    [[nodiscard]] std::vector<NodePair> edges() const {
        std::vector<NodePair> pairs;
        pairs.reserve(edge_count() + 1);
        for (Node u = 0; u < size(); ++u) {
            for (const Node v : neighbors(u)) {
                if (u < v) pairs.push_back({u, v});
            }
        }
        return pairs;
    }

    /// The same under this numbering; see isomorphic() for any.
    friend bool operator==(const LabelledGraph&, const LabelledGraph&) = default;

private:
    [[nodiscard]] Index entry(Node u, Node v) const {
        return std::lower_bound(neighbors(u).data(), neighbors(u).data() + degree(u), v) - targets_.data();
    }

    void label_edges(const std::vector<NodePair>& edges, const std::vector<Label>& given) {
        require(given.size() == edges.size(), "there are ", given.size(), " labels for ", edges.size(), " edges");
        if (std::count(given.begin(), given.end(), 0) == std::ssize(given)) return;
        edge_labels_.resize(targets_.size());
        for (std::size_t e = 0; e < edges.size(); ++e)
            edge_labels_[entry(edges[e].source, edges[e].target)] =
                edge_labels_[entry(edges[e].target, edges[e].source)] = given[e];
        for (std::size_t e = 0; 2 * edges.size() > targets_.size() && e < edges.size(); ++e) {
            const auto [u, v] = edges[e];
            require(edge_label(u, v) == given[e], "the edge (", u, ", ", v, ") has both the labels ", given[e], " and ",
                    edge_label(u, v));
        }
    }

    std::vector<Label> labels_;
    std::vector<Node> offsets_{0};
    std::vector<Node> targets_;
    /// Beside the targets; none if all are 0.
    std::vector<Label> edge_labels_;
};

struct GraphSet {
    std::vector<LabelledGraph> graphs{};
    /// One for each graph, or none.
    std::vector<Label> classes{};
    /// Whether the labels are 0 only because none were given. A model that learned from labels refuses such a set.
    bool lacks_node_labels = false;
    bool lacks_edge_labels = false;
};

/// With commas between them.
[[nodiscard]] inline std::string joined(const std::vector<Label>& labels) {
    std::string text;
    for (const Label label : labels) text += concat(text.empty() ? "" : ",", label);
    return text;
}

/// The labels that occur, ascending.
[[nodiscard]] inline std::vector<Label> labels_in(std::span<const LabelledGraph> graphs) {
    std::vector<Label> labels;
    for (const LabelledGraph& graph : graphs) {
        for (const Label label : distinct(graph.labels())) labels.push_back(label);
    }
    return distinct(std::move(labels));
}

/// The edge labels that occur, ascending; or else 0.
[[nodiscard]] inline std::vector<Label> edge_labels_in(std::span<const LabelledGraph> graphs) {
    std::vector<Label> labels;
    for (const LabelledGraph& graph : graphs) {
        for (const Label label : distinct(graph.edge_labels())) labels.push_back(label);
    }
    return labels.empty() ? std::vector<Label>{0} : distinct(std::move(labels));
}

[[nodiscard]] inline LabelledGraph without_edge_labels(const LabelledGraph& graph) {
    return {graph.labels(), graph.edges()};
}

/// What to write on the nodes, such as the symbols of elements. A label without a name shows as its number.
using LabelNames = std::map<Label, std::string>;

}  // namespace meander
