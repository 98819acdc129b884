/// Small graphs with a label on each node and each edge, such as molecules.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <meander/core/config.hpp>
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
                  const std::vector<Label>& edge_labels = {});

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
    [[nodiscard]] std::vector<Label> edge_labels() const;

    /// Each edge once, with source < target, ascending.
    [[nodiscard]] std::vector<NodePair> edges() const;

    /// The same under this numbering; see isomorphic() for any.
    friend bool operator==(const LabelledGraph&, const LabelledGraph&) = default;

private:
    [[nodiscard]] Index entry(Node u, Node v) const {
        return std::lower_bound(neighbors(u).data(), neighbors(u).data() + degree(u), v) - targets_.data();
    }

    void label_edges(const std::vector<NodePair>& edges, const std::vector<Label>& given);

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

/// The labels that occur, ascending.
[[nodiscard]] std::vector<Label> labels_in(std::span<const LabelledGraph> graphs);

/// The edge labels that occur, ascending; or else 0.
[[nodiscard]] std::vector<Label> edge_labels_in(std::span<const LabelledGraph> graphs);

[[nodiscard]] inline LabelledGraph without_edge_labels(const LabelledGraph& graph) {
    return {graph.labels(), graph.edges()};
}

/// What to write on the nodes, such as the symbols of elements. A label without a name shows as its number.
using LabelNames = std::map<Label, std::string>;

namespace detail {

/// With commas between them.
[[nodiscard]] std::string joined(const std::vector<Label>& labels);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/labelled_graph.ipp>
#endif
