#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include <meander/graph/detail/isomorphism.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API std::vector<Color> refined(const LabelledGraph& graph, const std::vector<Color>& colors) {
    std::vector<Color> next(colors.size());
    for (Node u = 0; u < graph.size(); ++u) {
        for (Index k = 0; k < graph.degree(u); ++k)
            next[u] += seen_along(graph.label_towards(u, k), colors[graph.neighbors(u)[k]]);
        next[u] = refined_color(colors[u], next[u]);
    }
    return next;
}

MEANDER_API std::vector<Color> colors_after(const LabelledGraph& graph, int rounds) {
    std::vector<Color> colors(graph.size());
    std::transform(graph.labels().begin(), graph.labels().end(), colors.begin(), color_of);
    for (int round = 0; round < rounds; ++round) colors = refined(graph, colors);
    return colors;
}

/// Backtracking over the nodes of one component at a time, in breadth-first order.
class IsomorphismSearch {
public:
    IsomorphismSearch(const LabelledGraph& a, const LabelledGraph& b)
        : a_(a),
          b_(b),
          colors_a_(colors_after(a, 1)),
          colors_b_(colors_after(b, 1)),
          image_(a.size(), -1),
          taken_(b.size()),
          parent_(a.size(), -1),
          all_(all_nodes(b.size())) {}

    [[nodiscard]] bool succeeds() {
        if (!refine_alike()) return false;
        // Isomorphic components are interchangeable, so one that has found a partner never has to give it up.
        for (Node root = 0; root < a_.size(); ++root) {
            if (image_[root] >= 0) continue;
            order_.assign(1, root);
            for (std::size_t k = 0; k < order_.size(); ++k) {
                for (const Node v : a_.neighbors(order_[k])) {
                    if (v == root || parent_[v] >= 0) continue;
                    parent_[v] = order_[k];
                    order_.push_back(v);
                }
            }
            if (!extend(0)) return false;
        }
        return true;
    }

private:
    /// Refines until no class of colours splits. False if the two graphs' colours come to differ.
    bool refine_alike() {
        for (Index classes = 0;;) {
            std::vector<Color> sorted_a = colors_a_;
            std::vector<Color> sorted_b = colors_b_;
            std::sort(sorted_a.begin(), sorted_a.end());
            std::sort(sorted_b.begin(), sorted_b.end());
            if (sorted_a != sorted_b) return false;
            const Index count = std::unique(sorted_a.begin(), sorted_a.end()) - sorted_a.begin();
            if (std::exchange(classes, count) >= count) return true;
            colors_a_ = refined(a_, colors_a_);
            colors_b_ = refined(b_, colors_b_);
        }
    }

    /// Labels, degrees and edges are compared themselves, so that colliding hashes cannot mislead.
    [[nodiscard]] bool fits(Node u, Node v) const {
        if (taken_[v] || colors_a_[u] != colors_b_[v] || a_.label(u) != b_.label(v) || a_.degree(u) != b_.degree(v))
            return false;
        return std::all_of(a_.neighbors(u).begin(), a_.neighbors(u).end(), [&](Node w) {
            return image_[w] < 0 || (b_.has_edge(v, image_[w]) && a_.edge_label(u, w) == b_.edge_label(v, image_[w]));
        });
    }

    /// If so, one fails where the other has.
    [[nodiscard]] bool are_twins(Node v, Node w) const {
        return std::ranges::equal(b_.neighbors(v), b_.neighbors(w)) &&
               std::ranges::all_of(b_.neighbors(v), [&](Node x) { return b_.edge_label(v, x) == b_.edge_label(w, x); });
    }

    bool extend(std::size_t depth) {
        if (depth == order_.size()) return true;
        const Node u = order_[depth];
        Node failed = -1;
        for (const Node v : depth == 0 ? std::span<const Node>(all_) : b_.neighbors(image_[parent_[u]])) {
            if (!fits(u, v) || (failed >= 0 && are_twins(v, failed))) continue;
            image_[u] = v;
            taken_[v] = true;
            if (extend(depth + 1)) return true;
            image_[u] = -1;
            taken_[v] = false;
            failed = v;
        }
        return false;
    }

    const LabelledGraph& a_;
    const LabelledGraph& b_;
    std::vector<Color> colors_a_;
    std::vector<Color> colors_b_;
    std::vector<Node> image_;
    std::vector<bool> taken_;
    std::vector<Node> parent_;
    std::vector<Node> all_;
    std::vector<Node> order_;
};

MEANDER_API std::uint64_t fingerprint(const LabelledGraph& graph, int rounds) {
    const std::vector<Color> colors = colors_after(graph, rounds);
    return std::accumulate(colors.begin(), colors.end(), std::uint64_t{0});
}

MEANDER_API bool isomorphic(const LabelledGraph& a, const LabelledGraph& b) {
    return a.size() == b.size() && a.edge_count() == b.edge_count() && (a == b || IsomorphismSearch(a, b).succeeds());
}

}  // namespace meander::detail
