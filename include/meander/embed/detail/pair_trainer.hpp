/// Negative-sampling descent on pairs of nodes (Mikolov et al., 2013), parallel and yet reproducible.
///
/// Threads that update shared vectors at will give a different result each time. Here the nodes are dealt into parts,
/// and pairs into cells by the parts of their two ends, as in GraphVite (Zhu et al., 2019). Cells on one diagonal
/// share no vector, so they can run together; and a cell's vectors stay in cache.
///
/// A cell's pairs with the same source form fans, which fetch that source and meet the negatives only once.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/random.hpp>
#include <meander/graph/edges.hpp>
#include <meander/linalg/detail/gemm.hpp>
#include <meander/linalg/detail/simd.hpp>

namespace meander::detail {

/// The slopes of the log-likelihood in the dot product, for a pair that a walk joined and for one drawn by chance.
template <class T>
concept PairObjective = requires(const T& objective, Simd<float> products) {
    { objective.attraction(products) } -> std::same_as<Simd<float>>;
    { objective.repulsion(products) } -> std::same_as<Simd<float>>;
};

/// Evens out how much is learnt about each node. Visits to frequent nodes are thinned, as in word2vec, and rare nodes
/// take longer steps. Neither moves the optimum, because the negatives are weighted to match.
struct NodeRates {
    /// The chance that a visit is used.
    std::vector<float> keep;
    /// The distribution of the visits that are used, from which negatives are drawn.
    std::vector<double> noise;
    /// The weight of a pair's negatives, by its target.
    std::vector<float> negative_weight;
    std::vector<float> pace;

    explicit NodeRates(std::span<const double> pi);
};

class PairTrainer {
public:
    PairTrainer(const NodeRates& rates, Index dimensions, Index negatives, std::uint64_t seed, Workspace& workspace);

    [[nodiscard]] View<float> sources() const { return sources_; }
    [[nodiscard]] View<float> targets() const { return targets_; }

    /// Of the source vectors' lengths, in one random part.
    [[nodiscard]] double mean_square() const;

    /// Multiplies all vectors by a factor. With `tie`, both vectors of a node also become their mean.
    void shrink(double factor, bool tie);

    [[nodiscard]] Index diagonals() const { return parts_; }

    /// Takes the pairs for the next pass over the diagonals.
    void deal(const std::vector<std::vector<NodePair>>& lists);

    template <PairObjective Objective>
    void train(Index diagonal, const Objective& objective, float rate) {
        const std::uint64_t seed = random_.bits();
        workspace_.for_each(parts_, [&](Index part, Workspace& local) {
            const Index target_part = (part + diagonal) % parts_;
            const Index cell = part * parts_ + target_part;
            Random random(seed, cell);
            const auto pairs = std::span(pairs_).subspan(starts_[cell], starts_[cell + 1] - starts_[cell]);
            const Workspace::Loan<Fan> room = local.borrow<Fan>(std::ssize(pairs));
            const std::span<const Fan> fans = gather_fans(pairs, room.get(), random, local);
            const Scratch<float> work(local, 2 * (batch + shared), sources_.cols());
            vectorized([&]<int Bytes>(Registers<Bytes>) MEANDER_KERNEL {
                train_cell<Bytes>(fans, members_[target_part], objective, rate, random, work);
            });
        });
    }

private:
    struct Part {
        Node size = 0;
        /// Those that walks visit.
        std::vector<Node> nodes;
        std::optional<AliasTable> noise;
    };

    static constexpr Node widest_fan = 4;
    struct Fan {
        Node source;
        Node size;
        std::array<Node, widest_fan> targets;
    };

    /// In random order, so that the many fans of a hub do not follow each other.
    std::span<const Fan> gather_fans(std::span<const NodePair> pairs, Fan* fans, Random& random,
                                     Workspace& local) const;

    /// Anew for each call, so that drawing negatives within a part is no bias in the long run.
    void deal_nodes();

    void deal_pairs(const std::vector<std::vector<NodePair>>& lists);

    static constexpr Index batch = 16;
    static constexpr Index shared = 8;
    /// Row k holds the batch's products with the k-th negative, and the last rows those with their own targets.
    using Slopes = std::array<float, (shared + widest_fan) * batch>;

    /// A batch of fans shares its negatives, which turns most of the work into small matrix products.
    template <int Bytes, PairObjective Objective>
    MEANDER_INLINE void train_cell(std::span<const Fan> fans, const Part& part, const Objective& objective, float rate,
                                   Random& random, View<float> work) const {
        using V = Simd<float, Bytes>;
        if (!part.noise) return;
        const Index width = sources_.cols();
        const View<float> own = work.middle_rows(0, batch);
        const View<float> own_steps = work.middle_rows(batch, batch);
        const View<float> others = work.middle_rows(2 * batch, shared);
        const View<float> other_steps = work.middle_rows(2 * batch + shared, shared);
        Slopes slopes{};
        std::array<float, batch> weights{};
        std::array<Node, shared> drawn{};
        for (Index first = 0; first < std::ssize(fans); first += batch) {
            const Index count = std::min(batch, std::ssize(fans) - first);
            for (Node& node : drawn) node = part.nodes[(*part.noise)(random)];
            for (Index k = 0; k < shared; ++k) {
                for (Index j = 0; j < width; j += V::width)
                    V::load(targets_.row(drawn[k]) + j).store(others.row(k) + j);
            }
            for (Index i = 0; i < count; ++i) {
                const Fan& later = fans[std::min(first + batch / 2 + i, std::ssize(fans) - 1)];
                weights[i] = rate * static_cast<float>(negatives_) / shared *
                             take_products<Bytes>(fans[first + i], later, others, own.row(i), &slopes[i]);
            }
            for (Index i = 0; i < batch; i += V::width) {
                for (Index k = 0; k < shared + widest_fan; ++k) {
                    const V products = V::load(&slopes[k * batch + i]);
                    if (k < shared)
                        (V::load(&weights[i]) * objective.repulsion(products)).store(&slopes[k * batch + i]);
                    if (k >= shared) (V::all(rate) * objective.attraction(products)).store(&slopes[k * batch + i]);
                }
            }
            const View<const float> repulsions(slopes.data(), shared, count, batch);
            gemm<true>(repulsions, others, own_steps.middle_rows(0, count), Update::assign);
            gemm<false>(repulsions, own.middle_rows(0, count), other_steps, Update::assign);
            for (Index i = 0; i < count; ++i)
                step<Bytes>(fans[first + i], &slopes[shared * batch + i], own.row(i), own_steps.row(i));
            for (Index k = 0; k < shared; ++k)
                axpy<Bytes>(rates_.pace[drawn[k]], other_steps.row(k), targets_.row(drawn[k]), width);
        }
    }

    /// Copies a fan's source vector, writes its column of products, and meanwhile prefetches a later fan. Returns the
    /// weight of its negatives.
    template <int Bytes>
    MEANDER_INLINE float take_products(const Fan& fan, const Fan& later, View<const float> negatives,
                                       float* source_copy, float* products) const {
        using V = Simd<float, Bytes>;
        std::array<const float*, shared + widest_fan> rows{};
        std::array<const float*, widest_fan> later_rows{};
        float weight = 0;
        MEANDER_UNROLL
        for (Index k = 0; k < shared; ++k) rows[k] = negatives.row(k);
        // A narrow fan repeats its last target, which costs less than a branch.
        MEANDER_UNROLL
        for (Index k = 0; k < widest_fan; ++k) {
            const Node target = fan.targets[std::min<Index>(k, fan.size - 1)];
            rows[shared + k] = targets_.row(target);
            later_rows[k] = targets_.row(later.targets[std::min<Index>(k, later.size - 1)]);
            weight += rates_.negative_weight[target] * static_cast<float>(k < fan.size);
        }
        const float* const source = sources_.row(fan.source);
        const float* const later_source = sources_.row(later.source);
        std::array<V, shared + widest_fan> sums;
        MEANDER_UNROLL
        for (V& sum : sums) sum = V::all(0);
        for (Index j = 0; j < negatives.cols(); j += V::width) {
            prefetch(later_source + j);
            MEANDER_UNROLL
            for (const float* const row : later_rows) prefetch(row + j);
            const V x = V::load(source + j);
            x.store(source_copy + j);
            MEANDER_UNROLL
            for (Index k = 0; k < shared + widest_fan; ++k) sums[k] = madd(x, V::load(rows[k] + j), sums[k]);
        }
        MEANDER_UNROLL
        for (Index k = 0; k < shared + widest_fan; ++k) products[k * batch] = sums[k].sum();
        return weight;
    }

    /// `before` is the source's vector as the products saw it, and `change` what the negatives add to it.
    template <int Bytes>
    MEANDER_INLINE void step(const Fan& fan, const float* slopes, const float* before, float* change) const {
        using V = Simd<float, Bytes>;
        const Index width = sources_.cols();
        for (Index k = 0; k < fan.size; ++k) {
            float* const target = targets_.row(fan.targets[k]);
            const V slope = V::all(slopes[k * batch]);
            const V target_slope = V::all(slopes[k * batch] * rates_.pace[fan.targets[k]]);
            for (Index j = 0; j < width; j += V::width) {
                const V y = V::load(target + j);
                madd(slope, y, V::load(change + j)).store(change + j);
                madd(target_slope, V::load(before + j), y).store(target + j);
            }
        }
        axpy<Bytes>(rates_.pace[fan.source], change, sources_.row(fan.source), width);
    }

    const NodeRates& rates_;
    Index negatives_;
    Workspace& workspace_;
    Random random_;
    Index parts_;
    Scratch<float> sources_;
    Scratch<float> targets_;
    std::vector<std::uint8_t> part_of_;
    /// Within its part.
    std::vector<Node> place_;
    std::vector<Part> members_;
    std::vector<NodePair> pairs_;
    std::vector<Index> starts_;
};

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/embed/detail/pair_trainer.ipp>
#endif
