/// The second-order walk of node2vec (Grover and Leskovec, KDD 2016). It remembers where it came from, so it has no
/// transition matrix over nodes and can only be sampled. Steps are drawn by rejection, which needs no tables.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include <meander/core/detail/finite.hpp>
#include <meander/walk/pagerank.hpp>
#include <meander/walk/standard.hpp>

namespace meander {

struct Node2VecOptions {
    /// Going straight back has the weight 1 / p.
    double p = 1;
    /// Going to a node that is no neighbour of the previous one has the weight 1 / q.
    double q = 1;
};

class Node2VecSampler {
public:
    Node2VecSampler(const Graph& graph, Node2VecOptions options)
        : edges_(graph), back_(1 / options.p), away_(1 / options.q), ceiling_(std::max({back_, away_, 1.0})) {}

    Node operator()(Node previous, Node current, Random& random) const {
        return previous < 0 || (back_ == 1 && away_ == 1) ? edges_(previous, current, random)
                                                          : draw_by_rejection(previous, current, random);
    }

private:
    Node draw_by_rejection(Node previous, Node current, Random& random) const {
        constexpr int most_attempts = 32;
        for (int attempt = 0; attempt < most_attempts; ++attempt) {
            const Node next = edges_(previous, current, random);
            const double level = random.uniform() * ceiling_;
            // Most levels decide without a search among the neighbours.
            if (next != previous && level < std::min(away_, 1.0)) return next;
            if (level < bias(previous, next)) return next;
        }
        return draw_exactly(previous, current, random);
    }

    [[nodiscard]] double bias(Node previous, Node next) const {
        return next == previous ? back_ : edges_.graph().weight(previous, next) != 0 ? 1 : away_;
    }

    /// For extreme p or q, where nearly every proposal is rejected.
    Node draw_exactly(Node previous, Node current, Random& random) const {
        const Graph& graph = edges_.graph();
        Node chosen = current;
        double total = 0;
        for (std::size_t k = 0; k < graph.neighbors(current).size(); ++k) {
            const double weight = graph.weights(current)[k] * bias(previous, graph.neighbors(current)[k]);
            total += weight;
            if (random.uniform() * total <= weight) chosen = graph.neighbors(current)[k];
        }
        return chosen;
    }

    EdgeSampler edges_;
    double back_;
    double away_;
    double ceiling_;
};

/// On a directed graph, the first order is the PageRank walk, so that sinks do not trap it.
template <class FirstOrder>
    requires std::same_as<FirstOrder, StandardWalk> || std::same_as<FirstOrder, PageRankWalk>
class SecondOrderWalk {
public:
    static constexpr bool reversible = FirstOrder::reversible;

    SecondOrderWalk(FirstOrder first_order, Node2VecOptions options)
        : first_order_(std::move(first_order)), options_(options) {
        detail::require(
            options.p > 0 && options.q > 0 && detail::is_finite(options.p + options.q + 1 / options.p + 1 / options.q),
            "p and q must be positive and finite, not ", options.p, " and ", options.q);
    }

    [[nodiscard]] Index size() const { return first_order_.size(); }
    [[nodiscard]] const Graph& graph() const { return first_order_.graph(); }
    /// That of the first order, from which this one's differs slightly.
    [[nodiscard]] std::span<const double> stationary() const { return first_order_.stationary(); }

    [[nodiscard]] auto sampler() const {
        if constexpr (reversible) {
            return Node2VecSampler(graph(), options_);
        } else {
            return first_order_.with_jumps(Node2VecSampler(graph(), options_));
        }
    }

private:
    FirstOrder first_order_;
    Node2VecOptions options_;
};

using Node2VecWalk = SecondOrderWalk<StandardWalk>;

[[nodiscard]] inline Node2VecWalk node2vec_walk(const Graph& graph, Node2VecOptions options = {}) {
    return {standard_walk(graph), options};
}

[[nodiscard]] inline SecondOrderWalk<PageRankWalk> node2vec_walk(PageRankWalk walk, Node2VecOptions options = {}) {
    return {std::move(walk), options};
}

}  // namespace meander
