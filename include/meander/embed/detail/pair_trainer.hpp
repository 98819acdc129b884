/// Negative-sampling descent on pairs of nodes (Mikolov et al., 2013), parallel and yet reproducible.
///
/// Threads that update shared vectors at will give a different result each time. Here the nodes are dealt into parts,
/// and pairs into cells by the parts of their two ends, as in GraphVite (Zhu et al., 2019). Cells on one diagonal
/// share no vector, so they can run together; and a cell's vectors stay in cache.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include <meander/core/buckets.hpp>
#include <meander/graph/edges.hpp>
#include <meander/linalg/dense.hpp>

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

    explicit NodeRates(std::span<const double> pi) {
        const auto visited =
            static_cast<double>(std::count_if(pi.begin(), pi.end(), [](double share) { return share > 0; }));
        double kept = 0;
        for (const double share : pi) {
            keep.push_back(share > 0 ? static_cast<float>(std::clamp(1 / std::sqrt(share * visited), 0.1, 1.0)) : 1);
            kept += noise.emplace_back(share * keep.back());
        }
        for (std::size_t u = 0; u < pi.size(); ++u) {
            negative_weight.push_back(static_cast<float>(kept / keep[u]));
            pace.push_back(pi[u] > 0 ? static_cast<float>(std::min(2.0, std::sqrt(kept / (noise[u] * visited)))) : 0);
        }
    }
};

class PairTrainer {
public:
    PairTrainer(const NodeRates& rates, Index dimensions, Index negatives, std::uint64_t seed, Workspace& workspace)
        : rates_(rates),
          negatives_(negatives),
          workspace_(workspace),
          random_(seed, -1),
          parts_(static_cast<Index>(std::bit_floor(std::clamp<std::size_t>(rates.noise.size() / 512, 1, 16)))),
          sources_(workspace, std::ssize(rates.noise), round_up(dimensions, 16)),
          targets_(workspace, sources_.rows(), sources_.cols()) {
        set_zero(sources_, workspace);
        set_zero(targets_, workspace);
        // The padding stays zero.
        const View<float> start = sources_.left_cols(dimensions);
        set_random(start, random_.bits(), workspace);
        combine(0.3 / std::sqrt(dimensions), start, 0, start, start, workspace);
        copy(start, targets_.left_cols(dimensions), workspace);
    }

    [[nodiscard]] View<float> sources() const { return sources_; }
    [[nodiscard]] View<float> targets() const { return targets_; }

    /// Multiplies all vectors by a factor. With `tie`, both vectors of a node also become their mean.
    void shrink(double factor, bool tie) {
        combine(tie ? factor / 2 : factor, sources_, tie ? factor / 2 : 0, targets_, sources_, workspace_);
        combine(tie ? 0 : factor, targets_, tie ? 1 : 0, sources_, targets_, workspace_);
    }

    template <PairObjective Objective>
    void train(const std::vector<std::vector<NodePair>>& lists, const Objective& objective, float rate) {
        deal_nodes();
        deal_pairs(lists);
        const std::uint64_t seed = random_.bits();
        for (Index shift = 0; shift < parts_; ++shift) {
            workspace_.for_each(parts_, [&](Index part, Workspace& local) {
                const Index target_part = (part + shift) % parts_;
                const Index cell = part * parts_ + target_part;
                Random random(seed, cell);
                const std::span<NodePair> pairs =
                    std::span(pairs_).subspan(starts_[cell], starts_[cell + 1] - starts_[cell]);
                for (std::size_t size = pairs.size(); size > 1; --size)
                    std::swap(pairs[size - 1], pairs[random.below(size)]);
                const Scratch<float> work(local, 2 * (batch + shared), sources_.cols());
                vectorized([&]<int Bytes>(Registers<Bytes>) MEANDER_KERNEL {
                    train_cell<Bytes>(pairs, members_[target_part], objective, rate, random, work);
                });
            });
        }
    }

private:
    struct Part {
        std::vector<Node> nodes;
        std::optional<AliasTable> noise;
    };

    /// Anew for each call, so that drawing negatives within a part is no bias in the long run.
    void deal_nodes() {
        part_of_.resize(rates_.noise.size());
        members_.assign(parts_, {});
        for (Node node = 0; node < std::ssize(rates_.noise); ++node) {
            part_of_[node] = static_cast<std::uint8_t>(random_.below(parts_));
            if (rates_.noise[node] > 0) members_[part_of_[node]].nodes.push_back(node);
        }
        workspace_.for_each(parts_, [&](Index part, Workspace&) {
            std::vector<double> weights;
            for (const Node node : members_[part].nodes) weights.push_back(rates_.noise[node]);
            if (!weights.empty()) members_[part].noise.emplace(weights);
        });
    }

    void deal_pairs(const std::vector<std::vector<NodePair>>& lists) {
        const auto cell_of = [&](NodePair pair) { return part_of_[pair.source] * parts_ + part_of_[pair.target]; };
        std::vector<std::vector<Index>> cursors(lists.size(), std::vector<Index>(parts_ * parts_));
        workspace_.for_each(std::ssize(lists), [&](Index list, Workspace&) {
            for (const NodePair pair : lists[list]) ++cursors[list][cell_of(pair)];
        });
        starts_ = place_buckets(cursors, parts_ * parts_);
        pairs_.resize(starts_.back());
        workspace_.for_each(std::ssize(lists), [&](Index list, Workspace&) {
            for (const NodePair pair : lists[list]) pairs_[cursors[list][cell_of(pair)]++] = pair;
        });
    }

    static constexpr Index batch = 16;
    static constexpr Index shared = 6;
    /// Row k holds the batch's products with the k-th negative, and the last row those with their own targets.
    using Slopes = std::array<float, (shared + 1) * batch>;

    /// A batch of pairs shares its negatives, which turns most of the work into small matrix products.
    template <int Bytes, PairObjective Objective>
    MEANDER_INLINE void train_cell(std::span<const NodePair> pairs, const Part& part, const Objective& objective,
                                   float rate, Random& random, View<float> work) const {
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
        for (Index first = 0; first < std::ssize(pairs); first += batch) {
            const Index count = std::min(batch, std::ssize(pairs) - first);
            for (Node& node : drawn) node = part.nodes[(*part.noise)(random)];
            for (Index k = 0; k < shared; ++k) {
                for (Index j = 0; j < width; j += V::width)
                    V::load(targets_.row(drawn[k]) + j).store(others.row(k) + j);
            }
            for (Index i = 0; i < count; ++i) {
                weights[i] =
                    rate * static_cast<float>(negatives_) / shared * rates_.negative_weight[pairs[first + i].target];
                take_products<Bytes>(pairs[first + i], pairs[std::min(first + batch + i, std::ssize(pairs) - 1)],
                                     others, own.row(i), &slopes[i]);
            }
            for (Index i = 0; i < batch; i += V::width) {
                for (Index k = 0; k < shared; ++k) {
                    (V::load(&weights[i]) * objective.repulsion(V::load(&slopes[k * batch + i])))
                        .store(&slopes[k * batch + i]);
                }
                (V::all(rate) * objective.attraction(V::load(&slopes[shared * batch + i])))
                    .store(&slopes[shared * batch + i]);
            }
            const View<const float> repulsions(slopes.data(), shared, count, batch);
            gemm<true>(repulsions, others, own_steps.middle_rows(0, count), Update::assign);
            gemm<false>(repulsions, own.middle_rows(0, count), other_steps, Update::assign);
            for (Index i = 0; i < count; ++i)
                step<Bytes>(pairs[first + i], slopes[shared * batch + i], own_steps.row(i));
            for (Index k = 0; k < shared; ++k)
                axpy<Bytes>(rates_.pace[drawn[k]], other_steps.row(k), targets_.row(drawn[k]), width);
        }
    }

    /// Copies a pair's source vector, writes its column of products, and meanwhile prefetches a later pair.
    template <int Bytes>
    MEANDER_INLINE void take_products(NodePair pair, NodePair later, View<const float> negatives, float* source_copy,
                                      float* products) const {
        using V = Simd<float, Bytes>;
        const std::array<const float*, 4> rows{sources_.row(pair.source), targets_.row(pair.target),
                                               sources_.row(later.source), targets_.row(later.target)};
        std::array<V, shared + 1> sums;
        MEANDER_UNROLL
        for (V& sum : sums) sum = V::all(0);
        for (Index j = 0; j < negatives.cols(); j += V::width) {
            prefetch(rows[2] + j);
            prefetch(rows[3] + j);
            const V x = V::load(rows[0] + j);
            x.store(source_copy + j);
            MEANDER_UNROLL
            for (Index k = 0; k <= shared; ++k)
                sums[k] = madd(x, V::load((k < shared ? negatives.row(k) : rows[1]) + j), sums[k]);
        }
        MEANDER_UNROLL
        for (Index k = 0; k <= shared; ++k) products[k * batch] = sums[k].sum();
    }

    template <int Bytes>
    MEANDER_INLINE void step(NodePair pair, float slope, const float* from_negatives) const {
        using V = Simd<float, Bytes>;
        float* const source = sources_.row(pair.source);
        float* const target = targets_.row(pair.target);
        const V source_pace = V::all(rates_.pace[pair.source]);
        const V target_slope = V::all(slope * rates_.pace[pair.target]);
        for (Index j = 0, width = sources_.cols(); j < width; j += V::width) {
            const V x = V::load(source + j);
            const V y = V::load(target + j);
            madd(source_pace, madd(V::all(slope), y, V::load(from_negatives + j)), x).store(source + j);
            madd(target_slope, x, y).store(target + j);
        }
    }

    const NodeRates& rates_;
    Index negatives_;
    Workspace& workspace_;
    Random random_;
    Index parts_;
    Scratch<float> sources_;
    Scratch<float> targets_;
    std::vector<std::uint8_t> part_of_;
    std::vector<Part> members_;
    std::vector<NodePair> pairs_;
    std::vector<Index> starts_;
};

}  // namespace meander::detail
