/// Embedding by sampling: pairs of nodes that a walk joins are told apart from pairs drawn by chance.
/// Huang, Silva and Singh, KDD 2021, after Perozzi, Al-Rfou and Skiena, KDD 2014.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <meander/core/detail/finite.hpp>
#include <meander/embed/detail/pair_trainer.hpp>
#include <meander/embed/factorize.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/similarity/pmi.hpp>
#include <meander/walk/sampler.hpp>

namespace meander {

struct SamplingOptions {
    Index dimensions = 128;
    /// Pairs to train on, for each node; a small graph gets at least a million in all. Time is proportional to it.
    Index pairs_per_node = 2500;
    /// Chance pairs for each pair from a walk.
    Index negatives = 5;
    /// The first step size. It falls linearly to zero.
    double learning_rate = 0.1;
    /// A penalty on the vectors' squared length, in units of the sampling noise, which grows as the root of the number
    /// of pairs. It removes directions that fit only that noise.
    double regularization = 3;
    /// For an averaged similarity in discrete time, weigh the distances like word2vec's window: linearly less with
    /// each step, rather than equally. Near pairs carry most of the signal, so fewer pairs are needed.
    bool taper = false;
    /// Scale the vectors, by one number, to a root mean square of 1.
    bool rescale = true;
    std::uint64_t seed = 0;
    /// 0 for all cores, of which at most 16 are used. The result does not depend on it.
    int threads = 0;
    ProgressCallback progress{};
};

namespace detail {

/// word2vec's, with the constant taken out: a pair is from a walk with the odds exp(x) / negatives, so x tends to PMI.
struct PmiObjective {
    float negatives;

    template <class V>
    [[nodiscard]] MEANDER_INLINE V attraction(const V& products) const {
        return V::all(1) + repulsion(products);
    }

    template <class V>
    [[nodiscard]] MEANDER_INLINE V repulsion(const V& products) const {
        // (1 + x/1024)^1024 is as good as exp(x) for a slope, and cheaper.
        V power = madd(min(max(products, V::all(-20)), V::all(20)), V::all(1.0F / 1024), V::all(1));
        MEANDER_UNROLL
        for (int squaring = 0; squaring < 10; ++squaring) power = power * power;
        return power / (V::all(-negatives) - power);
    }
};

/// The odds are (x + 1) / negatives, so x tends to the autocovariance in units of pi_u pi_v.
struct AutocovarianceObjective {
    float negatives;

    /// Bounded, since the true slope is infinite where the odds reach zero.
    template <class V>
    [[nodiscard]] MEANDER_INLINE V attraction(const V& products) const {
        const V ratio = max(products + V::all(1), V::all(0.25F));
        return V::all(negatives) / (ratio * (ratio + V::all(negatives)));
    }

    /// Fades to zero with the odds, where the probability is clipped.
    template <class V>
    [[nodiscard]] MEANDER_INLINE V repulsion(const V& products) const {
        const V ratio = max(products + V::all(1), V::all(0));
        return min(ratio * V::all(4), V::all(1)) / (V::all(-negatives) - max(ratio, V::all(0.25F)));
    }
};

/// Draws walks from the stationary distribution, and pairs from them at distances that follow the Markov time.
template <SampledWalk W>
class PairSource {
public:
    PairSource(const WalkSimilarity<W>& similarity, const NodeRates& rates, bool taper)
        : keep_(rates.keep),
          sampler_(similarity.walk().sampler()),
          starts_(similarity.walk().stationary()),
          weights_(distance_weights(similarity.span(), taper)),
          distances_(weights_),
          length_(positions + std::ssize(weights_)),
          pairs_per_position_(similarity.span().average ? 3 : 1) {}

    void draw(std::vector<NodePair>& pairs, Index count, Random& random) const {
        constexpr Index together = 16;
        std::vector<Node> paths(together * length_);
        std::vector<float> keeps(paths.size());
        pairs.resize(count + together * positions * pairs_per_position_);
        for (Index filled = 0; filled < count;) {
            for (Index walk = 0; walk < together; ++walk) paths[walk * length_] = starts_(random);
            continue_walks(sampler_, paths, length_, random);
            std::ranges::transform(paths, keeps.begin(), [&](Node node) { return keep_[node]; });
            for (Index first = 0; first < std::ssize(paths); first += length_) {
                for (Index here = first; here < first + positions; ++here) {
                    // Whether a pair is kept cannot be predicted, so each is written, and then perhaps overwritten.
                    for (Index repeat = 0; repeat < pairs_per_position_; ++repeat) {
                        const std::uint64_t bits = random.bits();
                        const Index there = here + distances_.at(static_cast<std::uint32_t>(bits) * 0x1p-32);
                        const Index turn = W::reversible && (here + repeat) % 2 == 1 ? there - here : 0;
                        pairs[filled] = {paths[here + turn], paths[there - turn]};
                        filled +=
                            static_cast<float>(static_cast<Node>(bits >> 40U)) * 0x1p-24F < keeps[here] * keeps[there]
                                ? 1
                                : 0;
                    }
                }
            }
        }
        pairs.resize(count);
    }

private:
    static constexpr Index positions = 40;

    static std::vector<double> distance_weights(TimeOf<W> span, bool taper) {
        std::vector<double> weights = step_weights(span);
        for (std::size_t k = 0; taper && !ContinuousTime<W> && k < weights.size(); ++k)
            weights[k] *= static_cast<double>(weights.size() - k);
        return weights;
    }

    std::span<const float> keep_;
    decltype(std::declval<W>().sampler()) sampler_;
    AliasTable starts_;
    std::vector<double> weights_;
    AliasTable distances_;
    Index length_;
    Index pairs_per_position_;
};

template <SampledWalk W, PairObjective Objective>
void descend(const WalkSimilarity<W>& similarity, const Objective& objective, const SamplingOptions& options,
             const NodeRates& rates, PairTrainer& trainer, Workspace& workspace) {
    const PairSource<W> source(similarity, rates, options.taper);
    constexpr Index lists_per_round = 32;
    const Index total = std::max<Index>(options.pairs_per_node * similarity.size(), 1'000'000);
    // The more pairs are dealt at once, the fuller are the fans.
    constexpr Index most_pairs_at_once = 50'000'000;
    constexpr Index fewest_ties = 100;
    const Index diagonals = trainer.diagonals();
    const Index ties_per_round = std::max<Index>(diagonals / 4, 1);
    const Index rounds = std::max(ceil_div(fewest_ties, ties_per_round), total / most_pairs_at_once);
    const double penalty = options.regularization * std::sqrt(total / similarity.size());
    std::vector<std::vector<NodePair>> lists(lists_per_round);
    for (Index round = 0; round < rounds; ++round) {
        workspace.for_each(lists_per_round, [&](Index list, Workspace&) {
            Random random(options.seed, round * lists_per_round + list);
            std::vector<NodePair> pairs = std::move(lists[list]);
            source.draw(pairs, ceil_div(total, rounds * lists_per_round), random);
            lists[list] = std::move(pairs);
        });
        trainer.deal(lists);
        for (Index diagonal = 0; diagonal < diagonals; ++diagonal) {
            const double done =
                static_cast<double>(round * diagonals + diagonal) / static_cast<double>(rounds * diagonals);
            report(options.progress, "training", done);
            const double rate = options.learning_rate * (1 - done);
            trainer.train(diagonal, objective, static_cast<float>(rate));
            if ((diagonal + 1) % (diagonals / ties_per_round) != 0) continue;
            // In larger rounds a node's steps come in longer bursts, whose noise grows with the vectors' length.
            const double noise = std::clamp(std::sqrt(trainer.mean_square()), 1.0, std::pow(ties_per_round, 1.0 / 3));
            const double shrinking = rate * penalty * noise;
            // Source and target vectors agree in the directions of positive eigenvalues and are opposite in the others,
            // so tying them aims at what factorization by value gives.
            trainer.shrink(std::exp(-shrinking / static_cast<double>(rounds * ties_per_round)), W::reversible);
        }
    }
}

/// `units` scales each node's vectors at the end.
template <Real Scalar, SampledWalk W, PairObjective Objective>
Embedding<Scalar> train_on_pairs(const WalkSimilarity<W>& similarity, const Objective& objective,
                                 std::span<const double> units, const SamplingOptions& options) {
    const Index n = similarity.size();
    require_dimensions(options.dimensions, 2 * n);
    require(options.pairs_per_node >= 1 && options.pairs_per_node <= 1'000'000'000,
            "pairs per node must be from 1 to a billion, not ", options.pairs_per_node);
    require(options.negatives >= 1, "negatives must be at least 1, not ", options.negatives);
    require(options.learning_rate > 0, "the learning rate must be positive, not ", options.learning_rate);
    require(options.regularization >= 0, "the regularization cannot be ", options.regularization);
    const ProgressScope scope(options.progress);
    const std::span<const double> pi = similarity.walk().stationary();
    Workspace workspace(options.threads);
    if constexpr (Walk<W>) require_signal(similarity.walk(), similarity.span(), 1e-10, workspace);
    const NodeRates rates(pi);
    PairTrainer trainer(rates, options.dimensions, options.negatives, options.seed, workspace);
    if (std::any_of(pi.begin(), pi.end(), [](double share) { return share > 0; }))
        descend(similarity, objective, options, rates, trainer, workspace);

    Embedding<Scalar> embedding{.method = EmbedMethod::sampling};
    double energy = 0;
    const auto take = [&](View<float> trained) {
        Matrix<Scalar> vectors = converted<Scalar>(trained.left_cols(options.dimensions), workspace);
        scale_rows(units, vectors, view(vectors), workspace);
        for (const double square : column_dots<Scalar>(vectors, vectors, workspace)) energy += square;
        return vectors;
    };
    embedding.vectors = take(trainer.sources());
    if (!W::reversible) embedding.targets = take(trainer.targets());
    if (!detail::is_finite(energy))
        throw NotConverged(concat("training diverged at the learning rate ", options.learning_rate, "; lower it"));
    if (options.rescale && energy > 0)
        embedding.scale = std::sqrt(static_cast<double>(embedding.vectors.size() + embedding.targets.size()) / energy);
    const std::vector<double> factors(options.dimensions, embedding.scale);
    scale_columns(view(embedding.vectors), factors, workspace);
    scale_columns(view(embedding.targets), factors, workspace);
    return named_after(similarity, std::move(embedding));
}

}  // namespace detail

/// Trains vectors whose dot products tend to PMI; its floor plays no part.
template <Real Scalar = float, SampledWalk W>
[[nodiscard]] Embedding<Scalar> embed_by_sampling(const Pmi<W>& similarity, const SamplingOptions& options = {}) {
    std::vector<double> visited;
    for (const double share : similarity.walk().stationary()) visited.push_back(share > 0 ? 1 : 0);
    return detail::train_on_pairs<Scalar>(similarity, detail::PmiObjective{static_cast<float>(options.negatives)},
                                          visited, options);
}

/// Trains vectors whose dot products tend to the autocovariance.
template <Real Scalar = float, SampledWalk W>
[[nodiscard]] Embedding<Scalar> embed_by_sampling(const Autocovariance<W>& similarity,
                                                  const SamplingOptions& options = {}) {
    return detail::train_on_pairs<Scalar>(similarity,
                                          detail::AutocovarianceObjective{static_cast<float>(options.negatives)},
                                          similarity.walk().stationary(), options);
}

template <Real Scalar = float, class S>
    requires requires { S::symmetric; }
Embedding<Scalar> embed_by_sampling(const S& /*similarity*/, const SamplingOptions& /*options*/ = {}) {
    static_assert(sizeof(S) == 0,
                  "sampling trains PMI or autocovariance, of an unsigned walk that has a sampler(); use factorize");
    return {};
}

}  // namespace meander
