#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <meander/learn/detail/classifier.hpp>
#include <meander/link/detail/arc_features.hpp>
#include <meander/link/signs.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/walk/signed.hpp>

namespace meander {
namespace detail {

inline bool directions_matter(const Graph& graph) {
    bool returned = false;
    bool uneven = false;
    for (Node u = 0; u < graph.size() && (!returned || !uneven); ++u) {
        for (std::size_t k = 0; k < graph.neighbors(u).size(); ++k) {
            const double back = graph.weight(graph.neighbors(u)[k], u);
            returned = returned || (back != 0 && graph.neighbors(u)[k] != u);
            uneven = uneven || back != graph.weights(u)[k];
        }
    }
    return returned && uneven;
}

class SignFeatures {
public:
    static constexpr Index width = 4 * 6 + 2 + 4 * 6 + 1;

    /// The weights should be of the order of 1.
    SignFeatures(const Graph& graph, int threads)
        : ways_{graph, reversed(graph, threads)}, factions_(leanings(graph, threads)) {
        for (std::vector<Record>& records : records_) records.resize(graph.size());
        // Each rating is its rater's leniency plus its target's merit; fitting them in turn tells the two apart.
        for (int turn = 0; turn < 8; ++turn) {
            const int way = turn % 2;
            checkpoint();
            for (Node u = 0; u < graph.size(); ++u) records_[way][u] = record_of(way, u);
        }
    }

    void compute(NodePair pair, float* out) const {
        const auto add = [&](double value) { *out++ = static_cast<float>(value); };
        for (const std::vector<Record>& records : records_) {
            for (const Record& each : {records[pair.source], records[pair.target]}) {
                for (const double value :
                     {std::log1p(each.positives), std::log1p(each.negatives), each.mean,
                      each.negatives / (each.positives + each.negatives + 1), each.own_part, each.company})
                    add(value);
            }
        }
        add(dot(view(factions_).row(pair.source), view(factions_).row(pair.target), factions_.cols()));
        const double back = ways_[0].directed() ? ways_[0].weight(pair.target, pair.source) : 0;
        add(std::max(back, 0.0) + (back > 0 ? 1 : 0));
        add(std::min(back, 0.0) - (back < 0 ? 1 : 0));
        for (const Graph& from_source : ways_) {
            for (const Graph& from_target : ways_) {
                std::array<double, 4> counts{};
                double opinion = 0;
                double trust = 0.5;
                for_common_neighbors(from_source, pair.source, from_target, pair.target, [&](double a, double b) {
                    ++counts[(a > 0 ? 2 : 0) + (b > 0 ? 1 : 0)];
                    opinion += a * b;
                    trust += std::abs(a);
                });
                for (const double count : counts) add(std::log1p(count));
                add(opinion / trust);
                add((counts[3] - counts[2]) / (counts[3] + counts[2] + 1));
            }
        }
    }

private:
    /// Of a node's arcs in one direction.
    struct Record {
        double positives = 0;
        double negatives = 0;
        double mean = 0;
        /// The mean of the signs, beyond what their other ends explain.
        double own_part = 0;
        /// How well the nodes at the other ends are rated, or how badly across a negative arc.
        double company = 0;
    };

    /// Unit vectors that long signed walks have made alike within a faction, and opposite between two. They judge the
    /// pairs that have no neighbour in common.
    static Matrix<float> leanings(const Graph& graph, int threads) {
        const SignedWalk walk = signed_walk(without_directions(graph, threads));
        Workspace workspace(threads);
        Matrix<float> vectors(graph.size(), 16);
        Matrix<float> next(graph.size(), 16);
        set_random(view(vectors), 0, workspace);
        for (int step = 0; step < 24; ++step) {
            walk.apply(vectors, view(next), workspace);
            combine(0.2, vectors, 0.8, next, view(vectors), workspace);
        }
        normalize_rows(view(vectors), workspace);
        return vectors;
    }

    [[nodiscard]] Record record_of(int way, Node node) const {
        Record record;
        const std::span<const Node> others = ways_[way].neighbors(node);
        const double share = 1 / static_cast<double>(others.size() + 1);
        for (std::size_t k = 0; k < others.size(); ++k) {
            const double weight = ways_[way].weights(node)[k];
            ++(weight > 0 ? record.positives : record.negatives);
            record.mean += share * weight;
            record.own_part += share * ((weight > 0 ? 0 : -1) - records_[1 - way][others[k]].own_part);
            record.company += share * std::copysign(1.0, weight) * records_[1][others[k]].mean;
        }
        return record;
    }

    /// Outwards and inwards.
    std::array<Graph, 2> ways_;
    Matrix<float> factions_;
    std::array<std::vector<Record>, 2> records_;
};

/// Each tenth of the edges is described by the rest.
inline Samples<float> sign_samples(const Graph& graph, const SignOptions& options) {
    constexpr Index folds = 10;
    constexpr Index enough = 200'000;
    const EdgeList edges = graph.edges();
    Random random(options.seed);
    const std::vector<Node> order = random.permutation(edges.size());
    Samples<float> samples{.width = SignFeatures::width};
    std::array<float, SignFeatures::width> row{};
    for (Index fold = 0; fold < folds && samples.size() < enough; ++fold) {
        report(options.progress, "learning signs", static_cast<double>(fold) / folds);
        EdgeList visible;
        for (Index k = 0; k < edges.size(); ++k) {
            if (k % folds != fold) visible.add(edges.pairs[order[k]], edges.weights[order[k]]);
        }
        const SignFeatures features(Graph(graph.names(), visible, graph.direction(), options.threads), options.threads);
        for (Index k = fold; k < edges.size() && samples.size() < enough; k += folds) {
            checkpoint(samples.size());
            NodePair pair = edges.pairs[order[k]];
            if (!graph.directed() && random.below(2) == 0) std::swap(pair.source, pair.target);
            features.compute(pair, row.data());
            samples.add(row.data(), edges.weights[order[k]] > 0 ? 1 : 0, 1);
        }
    }
    return samples;
}

}  // namespace detail

MEANDER_API SignPrediction predict_signs(const Graph& graph, std::span<const NodePair> pairs,
                                         const SignOptions& options) {
    constexpr Index networks = 4;
    const ProgressScope scope(options.progress);
    detail::require(graph.edge_count() > 0, "the graph has no edges to learn signs from");
    for (const auto [source, target] : pairs) detail::require_nodes(std::array{source, target}, graph.size());
    SignPrediction result{.positive = std::vector<float>(pairs.size()), .choices = detail::kept(options)};
    const bool directed = detail::settle(result.choices.directions, detail::directions_matter(graph));
    detail::require(!directed || graph.directed(), "`directions` needs a directed graph");
    Graph known = directed ? graph : without_directions(graph, options.threads);
    known = known.reweighted([unit = known.edges().mean_weight()](double weight) { return std::asinh(weight / unit); });

    const detail::Samples<float> samples = detail::sign_samples(known, options);
    std::array<detail::Classifier<float>, networks> committee;
    Workspace workspace(options.threads);
    workspace.for_each(networks, [&](Index k, Workspace&) {
        committee[k] = detail::fit_classifier(samples, 1, Random(options.seed, k).bits());
    });

    const detail::SignFeatures features(known, options.threads);
    constexpr Index grain = 1024;
    workspace.for_each(detail::ceil_div(std::ssize(pairs), grain), [&](Index piece, Workspace& local) {
        const Index first = piece * grain;
        const Index count = std::min(grain, std::ssize(pairs) - first);
        const detail::Scratch<float> rows(local, count, detail::SignFeatures::width);
        const detail::Scratch<float> chances(local, count, 1);
        for (Index i = 0; i < count; ++i) {
            const auto [u, v] = pairs[first + i];
            features.compute(directed || u < v ? NodePair{u, v} : NodePair{v, u}, rows.row(i));
        }
        for (const detail::Classifier<float>& network : committee) {
            network.predict(rows, chances, local);
            for (Index i = 0; i < count; ++i) result.positive[first + i] += chances(i, 0) / networks;
        }
    });
    return result;
}

}  // namespace meander
