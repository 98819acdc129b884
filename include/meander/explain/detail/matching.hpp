/// What the searches for an alignment share: a graph prepared for them, a mapping with its score, and a lower bound.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <utility>
#include <vector>

#include <meander/graph/labelled_graph.hpp>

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
          words_(ceil_div(size(), 64)),
          bits_(size() * words_),
          surroundings_(size()),
          sorted_labels_(labels()) {
        std::sort(sorted_labels_.begin(), sorted_labels_.end());
        std::vector<Node> seen_from(size(), -1);
        std::vector<Node> queue;
        for (Node u = 0; u < size(); ++u) {
            for (const Node v : neighbors(u)) bits_[u * words_ + v / 64] |= std::uint64_t{1} << (v % 64);
            sorted_degrees_.push_back(degree(u));
            describe_surroundings(u, seen_from, queue);
        }
        std::sort(sorted_degrees_.begin(), sorted_degrees_.end(), std::greater<>());
    }

    /// 1 or 0, in constant time. Either node may be -1.
    [[nodiscard]] int edge(Node u, Node v) const {
        return (u | v) < 0 ? 0 : static_cast<int>((bits_[u * words_ + (v >> 6)] >> (v & 63)) & 1U);
    }

    /// How much the surroundings of two nodes differ. A neighbour more or less counts about 30.
    [[nodiscard]] int unlikeness(Node own, const PreparedGraph& other, Node theirs) const {
        return manhattan(surroundings_[own], other.surroundings_[theirs]);
    }

    /// No script is shorter: nodes must make up for the counts of labels, and edges for the degrees.
    friend int fewest_edits(const PreparedGraph& a, const PreparedGraph& b) {
        if (a.size() < b.size()) return fewest_edits(b, a);
        int node_edits = a.size();
        for (Node i = 0, j = 0; i < a.size() && j < b.size();) {
            const Label left = a.sorted_labels_[i];
            const Label right = b.sorted_labels_[j];
            node_edits -= left == right ? 1 : 0;
            i += left <= right ? 1 : 0;
            j += right <= left ? 1 : 0;
        }
        int ends = 0;
        for (Node i = 0; i < a.size(); ++i)
            ends += std::abs(a.sorted_degrees_[i] - (i < b.size() ? b.sorted_degrees_[i] : 0));
        const int edge_edits = ends / 2;
        return node_edits + edge_edits + (edge_edits + a.edge_count() + b.edge_count()) % 2;
    }

private:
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

    Index words_;
    std::vector<std::uint64_t> bits_;
    std::vector<std::array<std::uint8_t, 32>> surroundings_;
    std::vector<Label> sorted_labels_;
    std::vector<int> sorted_degrees_;
};

/// Pairs of a node of graph a and a node of graph b. Deleting all of a and inserting all of b is a script; each pair
/// shortens it by 1, by 1 more if the labels agree, and by 2 for each edge that is kept.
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
    [[nodiscard]] int saving(const LabelledGraph& a, const PreparedGraph& b, Node u, Node v) const {
        int kept = 0;
        for (const Node w : a.neighbors(u)) kept += b.edge(v, forward[w]);
        return 2 * kept + (a.label(u) == b.label(v) ? 2 : 1);
    }

    void pair(const LabelledGraph& a, const PreparedGraph& b, Node u, Node v) {
        saved += saving(a, b, u, v);
        forward[u] = v;
        backward[v] = u;
    }

    /// Frees u and its partner, if it has one. u may be -1.
    void release(const LabelledGraph& a, const PreparedGraph& b, Node u) {
        if (u < 0 || forward[u] < 0) return;
        saved -= saving(a, b, u, forward[u]);
        backward[std::exchange(forward[u], -1)] = -1;
    }
};

/// Edits as a share of both graphs' nodes and edges.
inline double normalized(double edits, int elements) { return edits / std::max(elements, 1); }

}  // namespace meander::detail
