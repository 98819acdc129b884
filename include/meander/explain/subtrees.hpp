/// The default classifier of small graphs: a linear model on their Weisfeiler-Lehman subtrees (Shervashidze et al.,
/// 2011).
///
/// The k-th occurrence of a subtree is a feature of its own, which makes the dot product of two graphs their optimal
/// assignment kernel (Kriege, Giscard and Wilson, 2016). Subtrees cannot see cycles, so a second family of them starts
/// from each node's label and smallest ring. Saved models depend on these definitions.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/options.hpp>
#include <meander/graph/isomorphism.hpp>
#include <meander/nn/layers.hpp>

namespace meander {
namespace detail {

/// For each node, the length of the shortest cycle through it; 0 if that is above 6.
inline std::vector<int> smallest_rings(const LabelledGraph& graph) {
    constexpr int reach = 3;
    struct Visit {
        Node from = -1;
        Node branch = 0;
        int depth = 0;
    };
    std::vector<int> rings(graph.size());
    std::vector<Visit> visits(graph.size());
    std::vector<Node> queue(graph.size());
    for (Node u = 0; u < graph.size(); ++u) {
        if (graph.degree(u) < 2) continue;
        int ring = 2 * reach + 1;
        visits[u] = {.from = u};
        std::size_t end = 0;
        for (const Node v : graph.neighbors(u)) visits[queue[end++] = v] = {u, v, 1};
        for (std::size_t k = 0; k < end && 2 * visits[queue[k]].depth + 1 < ring; ++k) {
            const Visit here = visits[queue[k]];
            for (const Node v : graph.neighbors(queue[k])) {
                if (visits[v].from != u) {
                    visits[queue[end++] = v] = {u, here.branch, here.depth + 1};
                } else if (v != u && visits[v].branch != here.branch) {
                    ring = std::min(ring, here.depth + visits[v].depth + 1);
                }
            }
        }
        rings[u] = ring % (2 * reach + 1);
    }
    return rings;
}

/// Numbers the distinct keys from 0, in the order in which they come. Keys are hashes already.
class KeyTable {
public:
    explicit KeyTable(Index expected = 0) : slots_(std::bit_ceil(static_cast<std::size_t>(2 * expected + 2))) {}

    [[nodiscard]] Node size() const { return size_; }

    /// -1 if it is not there.
    [[nodiscard]] Node find(Color key) const { return slots_[place(key)].number; }
    void fetch(Color key) const { prefetch(&slots_[key & (slots_.size() - 1)]); }

    Node insert(Color key) {
        if (2 * size_ >= std::ssize(slots_)) {
            for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
                if (slot.number >= 0) slots_[place(slot.key)] = slot;
            }
        }
        Slot& slot = slots_[place(key)];
        if (slot.number < 0) slot = {key, size_++};
        return slot.number;
    }

    [[nodiscard]] std::vector<Color> keys() const {
        std::vector<Color> all(size_);
        for (const Slot& slot : slots_) {
            if (slot.number >= 0) all[slot.number] = slot.key;
        }
        return all;
    }

private:
    struct Slot {
        Color key = 0;
        Node number = -1;
    };

    [[nodiscard]] std::size_t place(Color key) const {
        std::size_t at = key & (slots_.size() - 1);
        while (slots_[at].number >= 0 && slots_[at].key != key) at = (at + 1) & (slots_.size() - 1);
        return at;
    }

    std::vector<Slot> slots_;
    Node size_ = 0;
};

/// One occurrence of a subtree.
struct Subtree {
    Color key;
    float value;
    Node root;
    /// 0 unless it is all that lies within that distance of the root.
    int radius;
    bool first;
};

inline Color edge_color(Label label) { return seen_along(label, scramble(1)); }

/// Each family has a fixed length, so that large graphs do not outweigh small ones.
inline std::vector<Subtree> subtrees_of(const LabelledGraph& graph) {
    constexpr int plain_rounds = 5;
    constexpr int ring_rounds = 2;
    std::vector<Subtree> found;
    found.reserve(static_cast<std::size_t>(graph.size()) * (plain_rounds + ring_rounds + 2) +
                  2 * static_cast<std::size_t>(graph.edge_count()));
    KeyTable seen(static_cast<Index>(found.capacity()));
    std::vector<Color> counts(found.capacity());
    const auto add = [&](Color color, float value, Node root, int radius) {
        const Color before = counts[seen.insert(color)]++;
        found.push_back({scramble(color + before), value, root, radius, before == 0});
    };
    const auto add_family = [&](std::vector<Color> colors, int rounds, double length, bool plain) {
        const auto each = static_cast<float>(length / std::sqrt((rounds + 1.0) * graph.size()));
        for (int round = 0; round <= rounds; ++round) {
            if (round > 0) colors = refined(graph, colors);
            for (Node u = 0; u < graph.size(); ++u) add(colors[u], each, u, plain ? round : 0);
        }
    };
    std::vector<Color> colors = colors_after(graph, 0);
    add_family(colors, plain_rounds, 1, true);
    // Single edges too, or a label that matters anywhere would have to be learned in each surrounding.
    const auto value = static_cast<float>(0.5 / std::sqrt(2.0 * graph.edge_count() + 1));
    for (const auto [u, v] : graph.edges()) {
        add(edge_color(graph.edge_label(u, v)), value, u, 0);
        add(seen_along(graph.edge_label(u, v), scramble(colors[u] + colors[v])), value, u, 0);
    }
    const std::vector<int> rings = smallest_rings(graph);
    for (Node u = 0; u < graph.size(); ++u) colors[u] = scramble(colors[u] + 1 + rings[u]);
    add_family(std::move(colors), ring_rounds, 0.5, false);
    return found;
}

}  // namespace detail

/// A subtree that it has not seen counts for nothing.
struct SubtreeModel {
    std::vector<Label> classes{};
    detail::KeyTable features{};
    /// A column for each class; a row for each feature, and a last one for the intercepts.
    Matrix<float> weights{};
    /// Whether the graphs that it learned from had edge labels. If not, it ignores them.
    bool edge_labels = false;
    bool node_labels = false;

    [[nodiscard]] bool knows_node_label(Label label) const {
        return features.find(detail::scramble(detail::color_of(label))) >= 0;
    }

    [[nodiscard]] bool knows_edge_label(Label label) const {
        return !edge_labels || features.find(detail::scramble(detail::edge_color(label))) >= 0;
    }

    /// Of each of the classes.
    [[nodiscard]] std::vector<double> probabilities(const LabelledGraph& graph) const {
        require(!classes.empty(), "the model is not trained");
        std::vector<double> logits(view(weights).row(features.size()), view(weights).row(features.size() + 1));
        const std::vector<detail::Subtree> subtrees = edge_labels || !graph.has_edge_labels()
                                                          ? detail::subtrees_of(graph)
                                                          : detail::subtrees_of(without_edge_labels(graph));
        for (const detail::Subtree& subtree : subtrees) features.fetch(subtree.key);
        for (const detail::Subtree& subtree : subtrees) {
            const Node row = features.find(subtree.key);
            for (Index c = 0; row >= 0 && c < weights.cols(); ++c) logits[c] += subtree.value * weights(row, c);
        }
        detail::softmax(std::span(logits));
        return logits;
    }
};

}  // namespace meander
