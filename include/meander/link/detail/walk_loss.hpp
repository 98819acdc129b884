/// The N-pair loss of a graph's standardised autocovariance at time 3, and its gradient in the edge weights.
///
/// Only some random rows of the autocovariance are formed. They hold an unbiased sample of the positives and of all
/// the unconnected pairs; its products with a few random sign vectors estimate its deviation. So a step costs
/// O(edges x rows), forward and backward.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/random.hpp>
#include <meander/eval/detail/logistic.hpp>
#include <meander/graph/graph.hpp>
#include <meander/linalg/detail/compressed.hpp>
#include <meander/linalg/operator.hpp>

namespace meander::detail {

struct WalkBatch {
    std::vector<Node> sources{};
    /// The positives, as (node, position of the source).
    std::vector<NodePair> positives{};
    /// How many negatives each positive meets.
    double negatives_per_positive = 1;
    std::uint64_t seed = 0;
};

/// Replaces scores with the gradient of the loss, and returns the loss. A negative is any entry that is not minus
/// infinity. They are dealt into groups, and each positive is set against several of those in turn.
template <Real Scalar>
double n_pair_loss(View<Scalar> scores, std::span<double> positives, double negatives_per_positive, Random& random,
                   Workspace& workspace) {
    constexpr Index meetings = 8;
    constexpr double negligible = -20;
    const auto groups =
        std::max<Index>(1, std::llround(static_cast<double>(scores.rows() * scores.cols()) / negatives_per_positive));
    std::vector<Index> starts(scores.rows());
    for (Index& start : starts) start = random.below(groups);
    // A row's entries go to consecutive groups, so each run is a plain loop over two arrays.
    const auto for_runs = [&](Index begin, Index end, const auto& body) {
        for (Index i = begin; i < end; ++i) {
            for (Index j = 0, group = starts[i]; j < scores.cols(); j += groups - group, group = 0)
                body(&scores(i, j), group, std::min(scores.cols() - j, groups - group));
        }
    };
    std::vector<Scalar> peaks(groups, std::numeric_limits<Scalar>::lowest() / 4);
    for_runs(0, scores.rows(), [&](const Scalar* run, Index group, Index count) {
        for_lanes<Scalar>(count, [&, peak = &peaks[group]]<class V>(Lanes<V>, Index k) {
            max(V::load(peak + k), V::load(run + k)).store(peak + k);
        });
    });
    const std::vector<double> masses =
        sum_over_rows<Scalar>(scores.rows(), groups, workspace, [&](Index begin, Index end, Scalar* sums) {
            for_runs(begin, end, [&](Scalar* run, Index group, Index count) {
                const auto exponentiate = [&]<class V>(Lanes<V>, Index k) MEANDER_KERNEL {
                    // Subtracting the cut-off leaves exact zeros below it, rather than slow subnormal numbers.
                    const V term =
                        exp_of_negative(max(V::load(run + k) - V::load(&peaks[group + k]), V::all(negligible - 1))) -
                        V::all(static_cast<Scalar>(std::exp(negligible)));
                    max(term, V::all(0)).store(run + k);
                    (V::load(sums + group + k) + V::load(run + k)).store(sums + group + k);
                };
                vectorized([&]<int Bytes>(Registers<Bytes>)
                               MEANDER_KERNEL { for_lanes<Scalar, Bytes>(count, exponentiate); });
            });
        });

    double loss = 0;
    std::vector<Scalar> pressures(groups);
    const double share = 1 / static_cast<double>(meetings * std::ssize(positives));
    for (double& positive : positives) {
        const double score = std::exchange(positive, 0);
        for (Index meeting = 0; meeting < meetings; ++meeting) {
            const Index group = random.below(groups);
            if (masses[group] == 0) continue;
            const double margin = peaks[group] + std::log(masses[group]) - score;
            const double slope = margin > negligible ? share * sigmoid(margin) : 0;
            loss += share * softplus(margin);
            positive -= slope;
            pressures[group] += static_cast<Scalar>(slope / masses[group]);
        }
    }
    workspace.for_ranges(scores.rows(), row_grain(scores.cols()), [&](Index begin, Index end) {
        for_runs(begin, end, [&](Scalar* run, Index group, Index count) {
            for_lanes<Scalar>(count, [&]<class V>(Lanes<V>, Index k) {
                (V::load(run + k) * V::load(&pressures[group + k])).store(run + k);
            });
        });
    });
    return loss;
}

template <Real Scalar>
class WalkLoss {
public:
    /// `pairs` are the edges to be weighed, each once. No edge of `known` is a negative.
    WalkLoss(Graph known, std::span<const NodePair> pairs) : known_(std::move(known)), pair_count_(std::ssize(pairs)) {
        std::vector<std::vector<std::pair<Node, Index>>> rows(known_.size());
        for (Index e = 0; e < pair_count_; ++e) {
            rows[pairs[e].source].emplace_back(pairs[e].target, e);
            rows[pairs[e].target].emplace_back(pairs[e].source, e);
        }
        for (Node u = 0; u < known_.size(); ++u) {
            rows[u].emplace_back(u, pair_count_ + u);
            for (const auto& [v, e] : rows[u]) {
                adjacency_.add(v, 0);
                weight_of_entry_.push_back(e);
            }
            adjacency_.end_row();
        }
        adjacency_.finish();
    }

    /// `weights` has one for each pair, then each node's self-loop; every node must have some. They are replaced by
    /// their gradient.
    double operator()(std::vector<double>& weights, const WalkBatch& batch, Workspace& workspace) {
        const Index n = known_.size();
        const Index width = std::ssize(batch.sources) + probes;
        Random random(batch.seed);
        set_weights(weights);
        // hops[k] = M^k X. The volume cancels in the standardisation, so scores are A M^2 X - d (d^T X) / volume.
        const std::array<Scratch<Scalar>, 3> hops{Scratch<Scalar>(workspace, n, width),
                                                  Scratch<Scalar>(workspace, n, width),
                                                  Scratch<Scalar>(workspace, n, width)};
        const Scratch<Scalar> scores(workspace, n, width);
        set_inputs(batch.sources, hops[0], random, workspace);
        adjacency_.multiply(hops[0], hops[1], workspace, inverse_degrees_);
        adjacency_.multiply(hops[1], hops[2], workspace, inverse_degrees_);
        adjacency_.multiply(hops[2], scores, workspace);
        const std::vector<Scalar> centers = degree_weighted_means(hops[0], workspace);
        for_rows(n, width, workspace,
                 [&](Index i) { axpy(static_cast<Scalar>(-degrees_[i]), centers.data(), scores.row(i), width); });

        const double loss = score_gradient(scores, batch, random, workspace);

        const std::vector<Scalar> pulls = degree_weighted_means(scores, workspace);
        const double by_volume = dot(centers.data(), pulls.data(), width);
        std::vector<double> by_degree(n);
        for_rows(n, width, workspace, [&](Index i) {
            by_degree[i] =
                by_volume - dot(scores.row(i), centers.data(), width) - dot(hops[0].row(i), pulls.data(), width);
        });
        std::vector<Scalar> by_entry(adjacency_.entries());
        const Scratch<Scalar> spare(workspace, n, width);
        View<Scalar> gradient = scores;
        View<Scalar> earlier = spare;
        for (std::size_t k = 2; k > 0; --k, std::swap(gradient, earlier)) {
            adjacency_.add_sampled_products(gradient, hops[k], by_entry, workspace);
            adjacency_.multiply(gradient, earlier, workspace, inverse_degrees_);
            for_rows(n, width, workspace, [&](Index i) { by_degree[i] -= dot(earlier.row(i), hops[k].row(i), width); });
        }
        adjacency_.add_sampled_products(gradient, hops[0], by_entry, workspace);

        std::fill(weights.begin(), weights.end(), 0);
        for (Index u = 0; u < n; ++u) {
            for (Index e = adjacency_.begin(u); e < adjacency_.begin(u + 1); ++e)
                weights[weight_of_entry_[e]] += by_entry[e] + by_degree[u];
        }
        return loss;
    }

private:
    static constexpr Index probes = 32;

    void set_weights(std::span<const double> weights) {
        degrees_.assign(known_.size(), 0);
        inverse_degrees_.resize(known_.size());
        for (Index u = 0; u < known_.size(); ++u) {
            for (Index e = adjacency_.begin(u); e < adjacency_.begin(u + 1); ++e)
                degrees_[u] += adjacency_.values()[e] = static_cast<Scalar>(weights[weight_of_entry_[e]]);
            inverse_degrees_[u] = 1 / degrees_[u];
        }
    }

    /// d^T block / volume
    std::vector<Scalar> degree_weighted_means(View<const Scalar> block, Workspace& workspace) const {
        const double volume = std::accumulate(degrees_.begin(), degrees_.end(), 0.0);
        std::vector<Scalar> means;
        for (const double sum : weighted_column_sums(degrees_, block, workspace))
            means.push_back(static_cast<Scalar>(sum / volume));
        return means;
    }

    static void set_inputs(std::span<const Node> sources, View<Scalar> inputs, Random& random, Workspace& workspace) {
        set_units(sources, inputs.left_cols(std::ssize(sources)), workspace);
        for (Index i = 0; i < inputs.rows(); ++i) {
            std::uint64_t signs = random.bits();
            for (Index j = std::ssize(sources); j < inputs.cols(); ++j, signs >>= 1U)
                inputs(i, j) = static_cast<Scalar>(2 * static_cast<int>(signs & 1U) - 1);
        }
    }

    /// Replaces raw scores with the gradient of the loss. The entries' mean is zero, so they are only divided.
    double score_gradient(View<Scalar> scores, const WalkBatch& batch, Random& random, Workspace& workspace) const {
        const View<Scalar> rows = scores.left_cols(std::ssize(batch.sources));
        const View<Scalar> probed = scores.middle_cols(rows.cols(), probes);
        const std::vector<double> squares = column_dots<Scalar>(probed, probed, workspace);
        const double energy = std::accumulate(squares.begin(), squares.end(), 1e-30);
        const double deviation = std::sqrt(energy / probes) / static_cast<double>(rows.rows());

        const Scratch<Scalar> slopes(workspace, rows.rows(), rows.cols());
        combine(1 / deviation, rows, 0, rows, slopes, workspace);
        std::vector<double> positives;
        for (const auto [node, column] : batch.positives) positives.push_back(slopes(node, column));
        for (Index j = 0; j < rows.cols(); ++j) {
            slopes(batch.sources[j], j) = -std::numeric_limits<Scalar>::infinity();
            for (const Node v : known_.neighbors(batch.sources[j]))
                slopes(v, j) = -std::numeric_limits<Scalar>::infinity();
        }
        const double loss = n_pair_loss<Scalar>(slopes, positives, batch.negatives_per_positive, random, workspace);
        for (std::size_t k = 0; k < positives.size(); ++k)
            slopes(batch.positives[k].source, batch.positives[k].target) = static_cast<Scalar>(positives[k]);

        const double along = sum_over_rows<double>(rows.rows(), 1, workspace, [&](Index begin, Index end, double* sum) {
            for (Index i = begin; i < end; ++i) *sum += dot(slopes.row(i), rows.row(i), rows.cols());
        })[0];
        combine(-along / deviation / energy, probed, 0, probed, probed, workspace);
        combine(1 / deviation, slopes, 0, slopes, rows, workspace);
        return loss;
    }

    Graph known_;
    Index pair_count_;
    CompressedRows<Scalar> adjacency_;
    std::vector<Index> weight_of_entry_;
    std::vector<double> degrees_;
    std::vector<double> inverse_degrees_;
};

}  // namespace meander::detail
