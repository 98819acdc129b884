/// Finds short edit scripts by ruin and recreate (Schrimpf et al., 2000): it frees a region of each graph and grows the
/// matching back along the edges. A whole branch can so move in one round, which swaps of two nodes need thousands for.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include <meander/core/random.hpp>
#include <meander/explain/detail/matching.hpp>

namespace meander::detail {

/// Holds only random numbers and scratch memory.
class Aligner {
public:
    explicit Aligner(std::uint64_t seed) : random_(seed) {}

    /// Never makes the matching worse, and leaves every node of the smaller graph paired. Stops at `enough` edits.
    void improve(const PreparedGraph& a, const PreparedGraph& b, Matching& best, int rounds, int enough = 0) {
        constexpr double temperature = 0.6;
        if (a.size() == 0 || b.size() == 0) return;
        a_ = &a;
        b_ = &b;
        trial_ = current_ = best;
        for (int round = 0; round < rounds && (best.saved == 0 || best.edits(a, b) > enough); ++round) {
            noise_ = (8U << random_.below(3U)) - 1;
            if (current_.saved > 0) random_.uniform() < 0.4 ? graft() : ruin();
            recreate();
            const int loss = current_.saved - trial_.saved;
            if (loss > 0 && (loss > 4 || random_.uniform() > std::exp(-loss / temperature))) continue;
            std::swap(current_, trial_);
            if (current_.saved >= best.saved) best = current_;
        }
    }

private:
    struct Offer {
        Node u;
        Node v;
        int priority;
    };

    /// A node at which some edit is made, if a few draws find one.
    Node flaw(const PreparedGraph& own, const PreparedGraph& other, const std::vector<Node>& partner) {
        Node u = 0;
        for (int draw = 0; draw < 6; ++draw) {
            u = random_.below(own.size());
            const Node v = partner[u];
            if (v < 0 || own.label(u) != other.label(v) ||
                other.keeps_around(v, own, u, partner.data()) < 2 * std::max(own.degree(u), other.degree(v)))
                break;
        }
        return u;
    }

    /// A connected set of random shape and size.
    const std::vector<Node>& region(const PreparedGraph& graph, Node center) {
        const double share = random_.uniform();
        const auto size = static_cast<std::size_t>(2 + share * share * 1.5 * graph.size());
        inside_.assign(graph.size(), 0);
        inside_[center] = 1;
        region_.assign(1, center);
        for (std::size_t k = 0; k < region_.size() && region_.size() < size; ++k) {
            std::swap(region_[k], region_[k + random_.below(region_.size() - k)]);
            for (const Node v : graph.neighbors(region_[k])) {
                if (std::exchange(inside_[v], 1) == 0) region_.push_back(v);
            }
        }
        return region_;
    }

    void ruin() {
        trial_ = current_;
        const Node u = flaw(*a_, *b_, trial_.forward);
        const Node v = flaw(*b_, *a_, trial_.backward);
        for (const Node w : region(*a_, u)) trial_.release(*a_, *b_, w);
        for (const Node w : region(*b_, v)) trial_.release(*a_, *b_, trial_.backward[w]);
    }

    void grow(Offer next) {
        trial_.pair(*a_, *b_, next.u, next.v);
        for (const Node w : a_->neighbors(next.u)) {
            if (trial_.forward[w] < 0) offer_around(w, next.v);
        }
    }

    /// Grows a patch from a flaw and a node that resembles it, as if all were free, and keeps the rest where it can.
    void graft() {
        const Node u = flaw(*a_, *b_, current_.forward);
        Offer next = none;
        for (int draw = 0; draw < 6; ++draw) {
            const Node v = flaw(*b_, *a_, current_.backward);
            const Offer each = offer(u, v, a_->label(u) == b_->label(v) ? 2 : 0);
            if (v != current_.forward[u] && each.priority > next.priority) next = each;
        }
        std::ranges::fill(trial_.forward, -1);
        std::ranges::fill(trial_.backward, -1);
        trial_.saved = 0;
        frontier_.clear();
        region_.clear();
        for (Node left = 1 + random_.below(3 * a_->size() / 2); left > 0 && next.u >= 0; --left, next = best_offer()) {
            grow(next);
            region_.push_back(next.u);
        }
        patch_ = trial_.forward;
        trial_ = current_;
        for (const Node w : region_) {
            if (trial_.forward[w] == patch_[w]) continue;
            trial_.release(*a_, *b_, w);
            trial_.release(*a_, *b_, trial_.backward[patch_[w]]);
            trial_.pair(*a_, *b_, w, patch_[w]);
        }
        // Pairs that have lost all their edges may do better elsewhere.
        for (Node w = 0; w < a_->size(); ++w) {
            if (patch_[w] < 0 && trial_.forward[w] >= 0 && trial_.saving(*a_, *b_, w, trial_.forward[w]) <= 2)
                trial_.release(*a_, *b_, w);
        }
    }

    void recreate() {
        frontier_.clear();
        free_a_.clear();
        free_b_.clear();
        for (Node v = 0; v < b_->size(); ++v) {
            if (trial_.backward[v] < 0) free_b_.push_back(v);
        }
        for (Node u = 0; u < a_->size(); ++u) {
            if (trial_.forward[u] >= 0) continue;
            free_a_.push_back(u);
            for (const Node w : a_->neighbors(u)) {
                if (trial_.forward[w] >= 0) offer_around(u, trial_.forward[w]);
            }
        }
        for (std::size_t left = std::min(free_a_.size(), free_b_.size()); left > 0; --left) {
            const Offer next = best_offer();
            grow(next.u < 0 ? seed() : next);
        }
    }

    Offer offer(Node u, Node v, int saving) {
        return {u, v, 64 * saving - a_->unlikeness(u, *b_, v) + static_cast<int>(random_.bits() & noise_)};
    }

    void offer_around(Node u, Node anchor) {
        for (const Node v : b_->neighbors(anchor)) {
            if (trial_.backward[v] < 0) frontier_.push_back(offer(u, v, trial_.saving(*a_, *b_, u, v)));
        }
    }

    /// Also drops the offers that have lapsed.
    Offer best_offer() {
        Offer best = none;
        std::size_t kept = 0;
        for (const Offer each : frontier_) {
            const bool open = (trial_.forward[each.u] & trial_.backward[each.v]) < 0;
            frontier_[kept] = each;
            kept += open ? 1 : 0;
            best = open && each.priority > best.priority ? each : best;
        }
        frontier_.resize(kept);
        return best;
    }

    /// The best partner for any of a few free nodes.
    Offer seed() {
        std::erase_if(free_a_, [&](Node u) { return trial_.forward[u] >= 0; });
        std::erase_if(free_b_, [&](Node v) { return trial_.backward[v] >= 0; });
        Offer best = none;
        for (std::size_t draw = 0; draw <= std::min<std::size_t>(free_a_.size() / 4, 3); ++draw) {
            const Node u = free_a_[random_.below(free_a_.size())];
            for (const Node v : free_b_) {
                const int prospect = std::min(a_->degree(u), b_->degree(v));
                const Offer each = offer(u, v, prospect + (a_->label(u) == b_->label(v) ? 1 : 0));
                if (each.priority > best.priority) best = each;
            }
        }
        return best;
    }

    static constexpr Offer none{-1, -1, std::numeric_limits<int>::min()};

    Random random_;
    const PreparedGraph* a_ = nullptr;
    const PreparedGraph* b_ = nullptr;
    unsigned noise_ = 0;
    Matching current_;
    Matching trial_;
    std::vector<Offer> frontier_;
    std::vector<Node> free_a_;
    std::vector<Node> free_b_;
    std::vector<Node> region_;
    std::vector<Node> patch_;
    std::vector<std::uint8_t> inside_;
};

}  // namespace meander::detail
