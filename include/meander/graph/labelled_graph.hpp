/// Small graphs with a label on each node, such as molecules.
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

/// What kind of thing a node is. Any integers will do.
using Label = int;

/// Undirected, without weights or self-loops. Immutable.
class LabelledGraph {
public:
    /// The methods on these graphs keep a bit for each pair of nodes.
    static constexpr Index most_nodes = 10'000;

    LabelledGraph() = default;

    /// An edge may be given more than once, and in either direction.
    LabelledGraph(std::vector<Label> labels, const std::vector<NodePair>& edges)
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
    std::vector<Label> labels_;
    std::vector<Node> offsets_{0};
    std::vector<Node> targets_;
};

struct GraphSet {
    std::vector<LabelledGraph> graphs{};
    /// One for each graph, or none.
    std::vector<Label> classes{};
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

/// What to write on the nodes, such as the symbols of elements. A label without a name shows as its number.
using LabelNames = std::map<Label, std::string>;

}  // namespace meander
