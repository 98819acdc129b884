/// What the searches for an alignment share: a graph prepared for them, a mapping with its score, and a lower bound.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <utility>
#include <vector>

#include <meander/graph/labelled_graph.hpp>
#include <meander/linalg/detail/simd.hpp>

namespace meander::detail {

template <std::size_t Size>
int manhattan(const std::array<std::uint8_t, Size>& a, const std::array<std::uint8_t, Size>& b) {
    int total = 0;
    for (std::size_t k = 0; k < Size; ++k) total += std::abs(a[k] - b[k]);
    return total;
}

inline void add_saturating(std::uint8_t& count, int amount) {
    count = static_cast<std::uint8_t>(std::min(255, count + amount));
}

class PreparedGraph : public LabelledGraph {
public:
    explicit PreparedGraph(LabelledGraph graph)
        : LabelledGraph(std::move(graph)),
          firsts_(size()),
          surroundings_(size()),
          sorted_labels_(labels()),
          sorted_edge_labels_(edge_labels()) {
        std::sort(sorted_edge_labels_.begin(), sorted_edge_labels_.end());
        const auto fits = [](Label label) { return label > no_edge && label < -no_edge; };
        if (size() < 512 && std::ranges::all_of(sorted_edge_labels_, fits))
            table_.assign(std::size_t(size() + 1) * (size() + 1), no_edge);
        std::sort(sorted_labels_.begin(), sorted_labels_.end());
        std::vector<Node> seen_from(size(), -1);
        std::vector<Node> queue;
        for (Node u = 0; u < size(); ++u) {
            for (Index k = 0; k < degree(u) && !table_.empty(); ++k)
                table_[cell(u, neighbors(u)[k])] = static_cast<std::int8_t>(label_towards(u, k));
            for (Index k = 0; k < few; ++k)
                firsts_[u][k] = k < degree(u) ? Link{neighbors(u)[k], label_towards(u, k)} : Link{u, 0};
            sorted_degrees_.push_back(degree(u));
            describe_surroundings(u, seen_from, queue);
        }
        std::sort(sorted_degrees_.begin(), sorted_degrees_.end(), std::greater<>());
    }

    /// What it saves to map an edge with this label to the pair: 2 if that has its like, 1 for any other edge, or 0.
    /// Either node may be -1.
    [[nodiscard]] MEANDER_INLINE int keeps(Node u, Node v, Label label) const {
        if (table_.empty()) return (u | v) < 0 || !has_edge(u, v) ? 0 : edge_label(u, v) == label ? 2 : 1;
        return saving_of(table_[cell(u, v)], label);
    }

    /// What the edges of `other`'s node u save at this graph's node v, given the partners of other's nodes.
    [[nodiscard]] MEANDER_INLINE int keeps_around(Node v, const PreparedGraph& other, Node u,
                                                  const Node* partners) const {
        if (table_.empty() || other.degree(u) > few)
            return keeps_around(v, static_cast<const LabelledGraph&>(other), u, partners);
        // A loop of one length has no branch to mispredict, and alignment spends most of its time here.
        const std::int8_t* const row = &table_[cell(v, 0)];
        int kept = 0;
        MEANDER_UNROLL
        for (const auto& [node, label] : other.firsts_[u]) kept += saving_of(row[partners[node]], label);
        return kept;
    }

    [[nodiscard]] MEANDER_OUTLINED int keeps_around(Node v, const LabelledGraph& other, Node u,
                                                    const Node* partners) const {
        int kept = 0;
        for (Index k = 0; k < other.degree(u); ++k)
            kept += keeps(v, partners[other.neighbors(u)[k]], other.label_towards(u, k));
        return kept;
    }

    /// How much the surroundings of two nodes differ. A neighbour more or less counts about 30.
    [[nodiscard]] int unlikeness(Node own, const PreparedGraph& other, Node theirs) const {
        return manhattan(surroundings_[own], other.surroundings_[theirs]);
    }

    /// No script is shorter: nodes must make up for the counts of labels, and edges for those and the degrees.
    friend int fewest_edits(const PreparedGraph& a, const PreparedGraph& b) {
        if (a.size() < b.size()) return fewest_edits(b, a);
        int ends = 0;
        for (Node i = 0; i < a.size(); ++i)
            ends += std::abs(a.sorted_degrees_[i] - (i < b.size() ? b.sorted_degrees_[i] : 0));
        const int edge_edits = ends / 2;
        const int by_labels =
            a.has_edge_labels() || b.has_edge_labels() ? unmatched(a.sorted_edge_labels_, b.sorted_edge_labels_) : 0;
        return unmatched(a.sorted_labels_, b.sorted_labels_) +
               std::max(by_labels, edge_edits + (edge_edits + a.edge_count() + b.edge_count()) % 2);
    }

private:
    static constexpr int no_edge = -128;
    static constexpr Index few = 4;
    struct Link {
        Node node;
        Label label;
    };

    static int saving_of(std::int8_t entry, Label label) {
        return static_cast<int>(entry != no_edge) << static_cast<int>(entry == label);
    }

    [[nodiscard]] Index cell(Node u, Node v) const { return Index{u + 1} * (size() + 1) + v + 1; }

    /// How many of the longer list have no equal in the other. Both are ascending.
    static int unmatched(const std::vector<Label>& a, const std::vector<Label>& b) {
        auto count = static_cast<int>(std::max(a.size(), b.size()));
        for (auto left = a.begin(), right = b.begin(); left != a.end() && right != b.end();) {
            const auto [own, theirs] = std::pair(*left, *right);
            count -= own == theirs ? 1 : 0;
            left += own <= theirs ? 1 : 0;
            right += theirs <= own ? 1 : 0;
        }
        return count;
    }

    /// For each of four shells around the node, the count of its nodes and of their labels in seven buckets.
    void describe_surroundings(Node center, std::vector<Node>& seen_from, std::vector<Node>& queue) {
        constexpr std::array<int, 4> weights{10, 5, 3, 2};
        queue.assign(1, center);
        seen_from[center] = center;
        for (std::size_t shell = 0, next = 0; shell < weights.size(); ++shell) {
            for (const std::size_t end = queue.size(); next < end; ++next) {
                for (const Node v : neighbors(queue[next])) {
                    if (std::exchange(seen_from[v], center) == center) continue;
                    queue.push_back(v);
                    add_saturating(surroundings_[center][8 * shell + static_cast<unsigned>(label(v)) % 7],
                                   weights[shell]);
                    add_saturating(surroundings_[center][8 * shell + 7], 2 * weights[shell]);
                }
            }
        }
    }

    /// Each pair's edge label, from the node -1 on. None for a large graph or large labels.
    std::vector<std::int8_t> table_;
    /// A node's first few edges. It fills the rest itself, since it has no edge to itself.
    std::vector<std::array<Link, few>> firsts_;
    std::vector<std::array<std::uint8_t, 32>> surroundings_;
    std::vector<Label> sorted_labels_;
    std::vector<Label> sorted_edge_labels_;
    std::vector<int> sorted_degrees_;
};

/// Pairs of a node of graph a and a node of graph b. Deleting all of a and inserting all of b is a script; each pair
/// shortens it by 1, by 1 more if the labels agree, and likewise by 1 or 2 for each edge that is kept.
struct Matching {
    std::vector<Node> forward;
    std::vector<Node> backward;
    int saved = 0;

    Matching() = default;
    Matching(const LabelledGraph& a, const LabelledGraph& b) : forward(a.size(), -1), backward(b.size(), -1) {}

    [[nodiscard]] int edits(const LabelledGraph& a, const LabelledGraph& b) const {
        return a.elements() + b.elements() - saved;
    }

    /// What the pair (u, v) saves beside the others.
    template <std::derived_from<LabelledGraph> A>
    [[nodiscard]] MEANDER_INLINE int saving(const A& a, const PreparedGraph& b, Node u, Node v) const {
        return b.keeps_around(v, a, u, forward.data()) + (a.label(u) == b.label(v) ? 2 : 1);
    }

    template <std::derived_from<LabelledGraph> A>
    void pair(const A& a, const PreparedGraph& b, Node u, Node v) {
        saved += saving(a, b, u, v);
        forward[u] = v;
        backward[v] = u;
    }

    /// Frees u and its partner, if it has one. u may be -1.
    template <std::derived_from<LabelledGraph> A>
    void release(const A& a, const PreparedGraph& b, Node u) {
        if (u < 0 || forward[u] < 0) return;
        saved -= saving(a, b, u, forward[u]);
        backward[std::exchange(forward[u], -1)] = -1;
    }
};

/// Edits as a share of both graphs' nodes and edges.
inline double normalized(double edits, int elements) { return edits / std::max(elements, 1); }

}  // namespace meander::detail
