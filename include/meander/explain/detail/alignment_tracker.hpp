/// Edit distance along a walk. A matching with each input is carried through the moves, so pricing one takes constant
/// time, and the work that went into an alignment is never lost.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include <meander/explain/detail/aligner.hpp>
#include <meander/explain/detail/sketch.hpp>
#include <meander/explain/detail/tracker.hpp>

namespace meander::detail {

class AlignmentTracker final : public Tracker {
public:
    /// Borrows `all_inputs` and their sketches. Effort goes to the pairs that nearly meet the budget.
    AlignmentTracker(LabelledGraph graph, std::vector<Node> inputs, std::span<const PreparedGraph> all_inputs,
                     std::span<const Sketch> sketches, double budget)
        : Tracker(std::move(graph), std::move(inputs)),
          all_inputs_(all_inputs),
          sketches_(sketches),
          budget_(budget),
          matchings_(inputs_.size()) {}

    [[nodiscard]] std::unique_ptr<Tracker> clone() const override { return std::make_unique<AlignmentTracker>(*this); }
    [[nodiscard]] Index affordable_moves() const override { return 256; }

    void survey(FunctionRef<double(Node)> ceiling, int effort, std::uint64_t seed, bool hasty) override {
        const PreparedGraph own(graph_);
        const Sketch sketch = sketch_of(graph_);
        Aligner aligner(seed);
        std::vector<std::pair<double, Node>> strangers;
        for (Node slot = 0; slot < std::ssize(inputs_); ++slot) {
            const int elements = own.elements() + input(slot).elements();
            const double most = ceiling(slot);
            if (normalized(std::abs(own.elements() - input(slot).elements()), elements) > most) continue;
            if (hasty && !aligned(slot)) {
                strangers.emplace_back(normalized(manhattan(sketch, sketches_[inputs_[slot]]), elements), slot);
            } else if (!hasty || distances_[slot] <= 2 * budget_) {
                race(own, slot, most, effort, aligner);
            }
        }
        // From the most similar on, until hardly any comes near the budget.
        std::ranges::sort(strangers);
        constexpr int most_misses = 100;
        int misses = 0;
        for (std::size_t k = 0; k < strangers.size() && misses < most_misses; ++k) {
            const Node slot = strangers[k].second;
            if (race(own, slot, ceiling(slot), effort, aligner))
                misses = distances_[slot] <= 1.2 * budget_ ? 0 : misses + 1;
        }
    }

    void suggest(Node slot, std::vector<Move>& moves) const override {
        using enum Move::Kind;
        const PreparedGraph& other = input(slot);
        const Matching& matching = matchings_[slot];
        for (Node u = 0; u < graph_.size(); ++u) {
            const Node v = matching.forward[u];
            if (v >= 0 && graph_.label(u) != other.label(v)) moves.push_back({relabel, u, -1, other.label(v)});
            for (Index k = 0; k < graph_.degree(u); ++k) {
                const Node w = graph_.neighbors(u)[k];
                const int kept = other.keeps(v, matching.forward[w], graph_.label_towards(u, k));
                if (kept == 0 && graph_.degree(u) == 1) moves.push_back({remove_leaf, u, w});
                if (kept == 0 && u < w) moves.push_back({remove_edge, u, w});
                if (kept == 1 && u < w)
                    moves.push_back({relabel_edge, u, w, 0, other.edge_label(v, matching.forward[w])});
            }
            for (Index k = 0; v >= 0 && k < other.degree(v); ++k) {
                const Node x = other.neighbors(v)[k];
                const Node w = matching.backward[x];
                if (w < 0) moves.push_back({add_leaf, u, -1, other.label(x), other.label_towards(v, k)});
                if (u < w && !graph_.has_edge(u, w)) moves.push_back({add_edge, u, w, 0, other.label_towards(v, k)});
            }
        }
    }

    void price(std::span<const Move> moves, std::span<const Node> focus, View<double> distances) const override {
        for (Index k = 0; k < std::ssize(focus); ++k) {
            const Node slot = focus[k];
            const int elements = graph_.elements() + input(slot).elements();
            const int edits = elements - matchings_[slot].saved;
            for (Index m = 0; m < std::ssize(moves); ++m) {
                const int grown = growth(moves[m]);
                distances(k, m) =
                    normalized(edits + grown - gain(moves[m], input(slot), matchings_[slot]), elements + grown);
            }
        }
    }

    void follow(const Move& move, LabelledGraph after, std::span<const Node> /*focus*/) override {
        const LabelledGraph before = std::exchange(graph_, std::move(after));
        for (Node slot = 0; slot < std::ssize(inputs_); ++slot) {
            if (!aligned(slot)) continue;
            const PreparedGraph& other = input(slot);
            Matching& matching = matchings_[slot];
            if (move.kind == Move::Kind::add_leaf) {
                matching.forward.push_back(-1);
                if (before.size() < other.size()) pair_new_leaf(other, matching);
            } else if (move.kind == Move::Kind::remove_leaf) {
                drop(move.node, before, other, matching);
            } else {
                matching.saved += gain_in_place(move, before, other, matching);
            }
            update(slot);
        }
    }

    void repair(std::span<const Node> slots, std::uint64_t seed) override {
        if (slots.empty()) return;
        const PreparedGraph own(graph_);
        Aligner aligner(seed);
        for (const Node slot : slots) {
            aligner.improve(own, input(slot), matchings_[slot], 2);
            update(slot);
        }
    }

    [[nodiscard]] std::optional<std::vector<Node>> proof(Node slot) const override { return matchings_[slot].backward; }

private:
    [[nodiscard]] const PreparedGraph& input(Node slot) const { return all_inputs_[inputs_[slot]]; }
    [[nodiscard]] bool aligned(Node slot) const { return !matchings_[slot].forward.empty(); }

    /// The closer a pair comes to the budget without meeting it, the longer it is searched. False if it was skipped.
    bool race(const PreparedGraph& own, Node slot, double ceiling, int effort, Aligner& aligner) {
        const PreparedGraph& other = input(slot);
        const int elements = own.elements() + other.elements();
        const int bound = fewest_edits(own, other);
        if (normalized(bound, elements) > ceiling) return false;
        Matching& matching = matchings_[slot];
        const bool fresh = !aligned(slot);
        if (fresh) matching = Matching(own, other);
        const double allowed = budget_ * elements;
        int rounds = effort;
        for (const double window : {unknown_distance, 1.2, 0.7, 0.4, 0.2}) {
            const double excess = matching.edits(own, other) - allowed;
            if (rounds > effort &&
                (excess <= 0 || excess > 1 + window * allowed * (fresh ? 1 : 0.7) || bound > allowed))
                break;
            aligner.improve(own, other, matching, rounds, bound);
            rounds *= 2;
        }
        update(slot);
        return true;
    }

    void update(Node slot) {
        distances_[slot] =
            normalized(matchings_[slot].edits(graph_, input(slot)), graph_.elements() + input(slot).elements());
    }

    /// In nodes and edges.
    static int growth(const Move& move) {
        constexpr std::array<int, Move::kinds> by_kind{0, 2, 1, -1, -2, 0};
        return by_kind[static_cast<std::size_t>(move.kind)] +
               (move.kind == Move::Kind::remove_leaf && move.other < 0 ? 1 : 0);
    }

    /// The change in the matching's savings, for a move that keeps the nodes.
    static int gain_in_place(const Move& move, const LabelledGraph& graph, const PreparedGraph& other,
                             const Matching& matching) {
        const Node v = matching.forward[move.node];
        if (move.kind != Move::Kind::relabel) {
            const Node w = matching.forward[move.other];
            return (move.kind == Move::Kind::remove_edge ? 0 : other.keeps(v, w, move.edge_label)) -
                   (move.kind == Move::Kind::add_edge ? 0 : other.keeps(v, w, graph.edge_label(move.node, move.other)));
        }
        return v < 0 ? 0 : (other.label(v) == move.label ? 1 : 0) - (other.label(v) == graph.label(move.node) ? 1 : 0);
    }

    /// The same for any move, or a little less where a node would have to look for a partner.
    [[nodiscard]] int gain(const Move& move, const PreparedGraph& other, const Matching& matching) const {
        const Node v = matching.forward[move.node];
        if (move.kind == Move::Kind::remove_leaf)
            return v < 0 ? 0 : (graph_.size() > other.size() ? 1 : 0) - matching.saving(graph_, other, move.node, v);
        if (move.kind != Move::Kind::add_leaf) return gain_in_place(move, graph_, other, matching);
        if (graph_.size() >= other.size()) return 0;
        int best = 1;
        for (const Node w : other.neighbors(v)) {
            if (matching.backward[w] < 0)
                best = std::max(best, (other.label(w) == move.label ? 2 : 1) + other.keeps(v, w, move.edge_label));
        }
        return best;
    }

    /// The unpaired node, by its list of partners, that saves the most.
    static Node best_free(const std::vector<Node>& partners, FunctionRef<int(Node)> saving) {
        Node best = -1;
        for (Node node = 0, most = 0; node < std::ssize(partners); ++node) {
            if (partners[node] < 0 && saving(node) > most) most = saving(best = node);
        }
        return best;
    }

    void pair_new_leaf(const PreparedGraph& other, Matching& matching) const {
        const Node leaf = graph_.size() - 1;
        matching.pair(graph_, other, leaf,
                      best_free(matching.backward, [&](Node v) { return matching.saving(graph_, other, leaf, v); }));
    }

    void drop(Node leaf, const LabelledGraph& before, const PreparedGraph& other, Matching& matching) const {
        const Node freed = matching.forward[leaf];
        matching.release(before, other, leaf);
        const Node partner = matching.forward[leaf] = matching.forward.back();
        if (partner >= 0) matching.backward[partner] = leaf;
        matching.forward.pop_back();
        if (freed < 0 || before.size() <= other.size()) return;
        matching.pair(graph_, other,
                      best_free(matching.forward, [&](Node u) { return matching.saving(graph_, other, u, freed); }),
                      freed);
    }

    std::span<const PreparedGraph> all_inputs_;
    std::span<const Sketch> sketches_;
    double budget_;
    std::vector<Matching> matchings_;
};

}  // namespace meander::detail
