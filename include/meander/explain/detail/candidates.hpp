/// The most visited counterfactuals, in bounded memory: the space-saving table of Metwally, Agrawal and El Abbadi
/// (2005).
#pragma once

#include <bit>
#include <cstdint>
#include <set>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <meander/explain/detail/tracker.hpp>
#include <meander/graph/detail/isomorphism.hpp>

namespace meander::detail {

struct Candidate {
    LabelledGraph graph;
    /// The inputs that the walk found within its own budget, and within the summary's.
    std::vector<Node> close{};
    std::vector<Node> covered{};
};

/// The walk searches with half of the summary's budget, as in the paper.
inline constexpr double walk_budget_share = 0.5;

inline Candidate candidate_at(const Tracker& tracker, double budget) {
    Candidate candidate{.graph = tracker.graph()};
    for (std::size_t slot = 0; slot < tracker.inputs().size(); ++slot) {
        if (tracker.distances()[slot] <= walk_budget_share * budget) candidate.close.push_back(tracker.inputs()[slot]);
        if (tracker.distances()[slot] <= budget) candidate.covered.push_back(tracker.inputs()[slot]);
    }
    return candidate;
}

/// fingerprint(moved(graph, move), 1) in time proportional to a degree, so that most neighbours need not be built.
class NeighborFingerprints {
public:
    explicit NeighborFingerprints(const LabelledGraph& graph)
        : graph_(graph), own_(colors_after(graph, 0)), around_(graph.size()), terms_(graph.size()) {
        for (Node u = 0; u < graph.size(); ++u) {
            for (const Node v : graph.neighbors(u)) around_[u] += seen(u, v);
            total_ += terms_[u] = refined_color(own_[u], around_[u]);
        }
    }

    [[nodiscard]] Color operator()(const Move& move) const {
        const auto [kind, u, v, label, edge] = move;
        switch (kind) {
            case Move::Kind::add_edge:
                return total_ + change(u, seen_along(edge, own_[v])) + change(v, seen_along(edge, own_[u]));
            case Move::Kind::remove_edge:
                return total_ + change(u, -seen(u, v)) + change(v, -seen(v, u));
            case Move::Kind::relabel_edge:
                return total_ + change(u, seen_along(edge, own_[v]) - seen(u, v)) +
                       change(v, seen_along(edge, own_[u]) - seen(v, u));
            case Move::Kind::add_leaf:
                return total_ + change(u, seen_along(edge, color_of(label))) +
                       refined_color(color_of(label), seen_along(edge, own_[u]));
            case Move::Kind::remove_leaf:
                return total_ - terms_[u] + (v < 0 ? 0 : change(v, -seen(v, u)));
            case Move::Kind::relabel:
                break;
        }
        const Color color = color_of(label);
        Color total = total_ - terms_[u] + refined_color(color, around_[u]);
        for (const Node w : graph_.neighbors(u))
            total += change(w, seen_along(graph_.edge_label(u, w), color - own_[u]));
        return total;
    }

private:
    [[nodiscard]] Color seen(Node from, Node node) const {
        return seen_along(graph_.edge_label(from, node), own_[node]);
    }

    [[nodiscard]] Color change(Node u, Color added) const {
        return refined_color(own_[u], around_[u] + added) - terms_[u];
    }

    const LabelledGraph& graph_;
    std::vector<Color> own_;
    std::vector<Color> around_;
    std::vector<Color> terms_;
    Color total_ = 0;
};

class CandidateTable {
public:
    CandidateTable(Index capacity, Index inputs)
        : capacity_(capacity),
          covering_(inputs),
          rough_counts_(std::bit_ceil(static_cast<std::size_t>(64 * capacity))) {}

    [[nodiscard]] const std::vector<Candidate>& candidates() const { return candidates_; }
    /// For each input, how many candidates are close to it.
    [[nodiscard]] const std::vector<int>& covering() const { return covering_; }

    /// False only if no candidate has this fingerprint of one round.
    [[nodiscard]] bool may_hold(Color rough) const { return rough_counts_[rough & (rough_counts_.size() - 1)] > 0; }

    /// Since it last entered the table.
    [[nodiscard]] Index visits(const LabelledGraph& graph) const {
        const Index slot = find(graph, fingerprint(graph));
        return slot < 0 ? 0 : entries_[slot].count - entries_[slot].inherited;
    }

    /// A new graph takes the place and the count of the least visited one.
    void visit(Candidate candidate) {
        const Color key = fingerprint(candidate.graph);
        Index slot = find(candidate.graph, key);
        if (slot < 0 && std::ssize(entries_) < capacity_) {
            slot = std::ssize(entries_);
            entries_.emplace_back();
            candidates_.emplace_back();
        } else if (slot < 0) {
            slot = std::get<2>(*by_count_.begin());
            by_count_.erase(by_count_.begin());
            tally(slot, -1);
            entries_[slot].inherited = entries_[slot].count;
            by_fingerprint_.erase(std::find_if(by_fingerprint_.equal_range(entries_[slot].key).first,
                                               by_fingerprint_.end(),
                                               [&](const auto& each) { return each.second == slot; }));
        } else {
            by_count_.erase(rank(slot));
            ++entries_[slot].count;
            by_count_.insert(rank(slot));
            return;
        }
        candidates_[slot] = std::move(candidate);
        entries_[slot].key = key;
        ++entries_[slot].count;
        by_fingerprint_.emplace(key, slot);
        by_count_.insert(rank(slot));
        tally(slot, 1);
    }

private:
    struct Entry {
        Color key = 0;
        Index count = 0;
        Index inherited = 0;
    };
    using Rank = std::tuple<Index, Index, Index>;

    /// Among the least visited, the one that covers least goes first.
    [[nodiscard]] Rank rank(Index slot) const {
        return {entries_[slot].count, std::ssize(candidates_[slot].covered), slot};
    }

    [[nodiscard]] Index find(const LabelledGraph& graph, Color key) const {
        for (auto [each, end] = by_fingerprint_.equal_range(key); each != end; ++each) {
            if (isomorphic(graph, candidates_[each->second].graph)) return each->second;
        }
        return -1;
    }

    void tally(Index slot, int change) {
        for (const Node input : candidates_[slot].close) covering_[input] += change;
        rough_counts_[fingerprint(candidates_[slot].graph, 1) & (rough_counts_.size() - 1)] += change;
    }

    Index capacity_;
    std::vector<Candidate> candidates_;
    std::vector<Entry> entries_;
    std::unordered_multimap<Color, Index> by_fingerprint_;
    std::set<Rank> by_count_;
    std::vector<int> covering_;
    std::vector<int> rough_counts_;
};

}  // namespace meander::detail
