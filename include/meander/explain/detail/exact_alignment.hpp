/// The shortest edit script between small graphs, by branch and bound.
#pragma once

#include <algorithm>
#include <vector>

#include <meander/explain/detail/matching.hpp>

namespace meander::detail {

/// A pair always saves something, so only matchings that pair all of the smaller graph, a, are tried.
class ExactAlignment {
public:
    /// Replaces `best` unless no matching is better.
    static void improve(const PreparedGraph& a, const PreparedGraph& b, Matching& best) {
        const bool swapped = a.size() > b.size();
        if (swapped) std::swap(best.forward, best.backward);
        ExactAlignment(swapped ? b : a, swapped ? a : b, best).extend(0);
        if (swapped) std::swap(best.forward, best.backward);
    }

private:
    ExactAlignment(const PreparedGraph& a, const PreparedGraph& b, Matching& best)
        : a_(a), b_(b), best_(best), partial_(a, b), order_(all_nodes(a.size())) {
        std::ranges::sort(order_, std::greater<>(), [&](Node u) { return std::pair(a.degree(u), u); });
    }

    static int free_degree(const LabelledGraph& graph, const std::vector<Node>& partner, Node u) {
        return static_cast<int>(std::ranges::count_if(graph.neighbors(u), [&](Node w) { return partner[w] < 0; }));
    }

    /// Lets each free node take its best partner, and counts an edge between two free nodes half at each end.
    [[nodiscard]] int most_still_saved(Node depth) {
        room_.resize(b_.size());
        for (Node v = 0; v < b_.size(); ++v) room_[v] = free_degree(b_, partial_.backward, v);
        int total = 0;
        for (const Node u : std::span(order_).subspan(depth)) {
            const int own_room = free_degree(a_, partial_.forward, u);
            int most = 0;
            for (Node v = 0; v < b_.size(); ++v) {
                if (partial_.backward[v] < 0)
                    most = std::max(most, partial_.saving(a_, b_, u, v) + std::min(own_room, room_[v]));
            }
            total += most;
        }
        return total;
    }

    void extend(Node depth) {
        if (partial_.saved + most_still_saved(depth) <= best_.saved) return;
        if (depth == a_.size()) {
            best_ = partial_;
            return;
        }
        for (Node v = 0; v < b_.size(); ++v) {
            if (partial_.backward[v] >= 0) continue;
            partial_.pair(a_, b_, order_[depth], v);
            extend(depth + 1);
            partial_.release(a_, b_, order_[depth]);
        }
    }

    const PreparedGraph& a_;
    const PreparedGraph& b_;
    Matching& best_;
    Matching partial_;
    std::vector<Node> order_;
    std::vector<int> room_;
};

}  // namespace meander::detail
