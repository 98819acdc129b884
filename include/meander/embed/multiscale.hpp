/// The multiscale embedding: each node's vector says which hubs and communities its walks reach, over all the times
/// until they have forgotten where they began. It needs no eigensolver.
///
/// 1. Three rounds of subspace iteration on diag(pi) M^3 turn random columns towards the graph's main structures.
///    It stops early on purpose: the exact eigenvectors would sit on a few small components and heavy edges.
/// 2. The rows get one length, and are summed along the walk, X + M X + M^2 X + ..., until little variance is left.
///    So the graph chooses its scales: a few steps where it is dense, and dozens where it is sparse.
/// 3. Where that took many steps, three were too few to see the large communities. The sum is then the start of
///    one more round.
///
/// It takes products with the walk, and sums of small matrices, so it also runs on a walk that is spread over machines.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/progress.hpp>
#include <meander/core/random.hpp>
#include <meander/embed/detail/strips.hpp>
#include <meander/embed/embedding.hpp>
#include <meander/linalg/detail/matrix_function.hpp>
#include <meander/walk/walk.hpp>

namespace meander {

struct MultiscaleEmbeddingOptions {
    /// Columns of the result. Time and memory are about proportional to this, in steps of 32.
    Index dimensions = 128;
    /// How many to sum. Unless given, until the walk has mixed.
    std::optional<int> steps{};
    /// Each node's random numbers follow its key; without keys, its row. Borrowed for the call.
    std::span<const std::uint64_t> keys{};
    std::uint64_t seed = 0;
    /// 0 for all cores. The result does not depend on it.
    int threads = 0;
    ProgressCallback progress{};
};

namespace detail {

/// The length of every vector but an isolated node's. A logistic regression with its usual penalty underfits shorter
/// ones, and overfits longer ones.
inline constexpr double multiscale_length = 2.5;

/// Each node's pi, relative to the mean. The bounds keep its fourth power, and the square of that, within a float.
template <Stationary W>
[[nodiscard]] std::vector<float> prominence_of(const W& walk) {
    std::array nodes{static_cast<double>(walk.size())};
    complete_sums(walk, nodes);
    std::vector<float> prominence;
    for (const double share : walk.stationary())
        prominence.push_back(share > 0 ? static_cast<float>(std::clamp(share * nodes[0], 1e-2, 1e4)) : 0);
    return prominence;
}

/// Each variance's part of their sum. One that rounding made negative has none.
[[nodiscard]] inline Vector<double> shares_of(std::span<const double> variances) {
    Vector<double> shares(std::ssize(variances));
    double total = 0;
    for (Index j = 0; j < shares.size(); ++j) total += shares[j] = std::max(variances[j], 0.0);
    for (double& share : shares) share = total > 0 ? share / total : 0;
    return shares;
}

template <DiscreteWalk W>
class MultiscaleEmbedder {
public:
    MultiscaleEmbedder(const W& walk, const MultiscaleEmbeddingOptions& options)
        : walk_(walk),
          options_(options),
          workspace_(options.threads),
          block_(size(), options.dimensions),
          weights_(prominence_of(walk)),
          means_(block_.cols()),
          steps_(options.steps.value_or(0)) {}

    template <Real Scalar>
    [[nodiscard]] Embedding<Scalar> run() && {
        constexpr int rounds = 3;
        constexpr int slow_mixing = 9;
        for (int k = 0; k < 3; ++k) spare_.emplace_back(size());
        randomize();
        for (int round = 1; round <= rounds; ++round) {
            walk_three_steps();
            round < rounds ? reshape(0, Rows::as_they_are) : reshape(0.7, Rows::unit);
        }
        sum_along_walk();
        if (steps_ >= slow_mixing) {
            reshape(0, Rows::unit);
            sum_along_walk();
        }
        spare_.clear();
        workspace_.trim();
        return finish<Scalar>();
    }

private:
    enum class Rows : std::uint8_t { as_they_are, unit };

    [[nodiscard]] Index size() const { return walk_.size(); }

    void step(const Strip& from, const Strip& to) {
        // How many products there will be is not known at first, so the fraction only approaches 1.
        const double products = static_cast<double>(products_++) / static_cast<double>(block_.count());
        report(options_.progress, "embedding", products / (products + 8));
        walk_.apply(from.view(), to.view(), workspace_);
    }

    /// Random signs, times the weights.
    void randomize() {
        for (Index k = 0; k < block_.count(); ++k) {
            for_rows(size(), Strip::width, workspace_, [&, strip = block_[k].view()](Index i) {
                const auto key = options_.keys.empty() ? static_cast<std::uint64_t>(i) : options_.keys[i];
                const std::uint64_t signs = Random(options_.seed ^ scramble(key), k).bits();
                const std::array<float, 2> values{weights_[i], -weights_[i]};
                for (Index j = 0; j < Strip::width; ++j) strip(i, j) = values[signs >> j & 1U];
            });
        }
    }

    void walk_three_steps() {
        for (Index k = 0; k < block_.count(); ++k) {
            for (int count = 0; count < 3; ++count) {
                step(block_[k], spare_[0]);
                std::swap(block_[k], spare_[0]);
            }
        }
    }

    /// rows = diag(factor(node)) (rows - means)
    template <std::invocable<Index> Factor>
    void center_and_scale(Index first, View<float> rows, const Factor& factor) const {
        for (Index i = 0; i < rows.rows(); ++i) {
            for_lanes<float>(rows.cols(), [row = rows.row(i), mean = means_.data(), by = factor(first + i)]<class V>(
                                              Lanes<V>, Index j) {
                (V::all(by) * (V::load(row + j) - V::load(mean + j))).store(row + j);
            });
        }
    }

    [[nodiscard]] Matrix<double> gram(Strips::Visit prepare) {
        Matrix<double> sums = block_.gram(workspace_, prepare);
        complete_sums(walk_, {sums.data(), static_cast<std::size_t>(sums.size())});
        return sums;
    }

    /// The factor for each axis of a block with these squared singular values, largest first, that takes each singular
    /// value s to s^exponent. The weaker half of the axes share one factor: to enlarge the weakest would leave a part
    /// of the graph that the others ignore with those few dimensions.
    static std::vector<double> gains(std::vector<double> squares, double exponent) {
        constexpr double resolution = 1e-6;
        const double largest = squares.front();
        const double floor = std::max(squares[squares.size() / 2], resolution * largest);
        for (double& square : squares) {
            square =
                largest > 0 ? std::pow(std::max(square, floor) / largest, (exponent - 1) / 2) / std::sqrt(largest) : 0;
        }
        return squares;
    }

    /// Weighs the rows, and evens out the singular values. The axes are turned back, so that any strip is typical.
    void reshape(double exponent, Rows then) {
        const auto weigh = [&](Index first, View<float> rows, Workspace&) {
            center_and_scale(first, rows, [&](Index node) { return weights_[node]; });
        };
        const SymmetricSpectrum spectrum(gram(weigh), workspace_);
        const Matrix<double> exact = spectrum.with_values(gains(spectrum.values, exponent), workspace_);
        const Matrix<float> transform = converted<float>(view(exact), workspace_);
        block_.for_chunks(workspace_, [&](Index first, View<float> rows, Workspace& local) {
            weigh(first, rows, local);
            const Scratch<float> product(local, rows.rows(), rows.cols());
            gemm<false>(rows, transform, product, Update::assign);
            if (then == Rows::unit) normalize_rows(product, local);
            block_.store(first, product);
        });
    }

    /// Under pi, summed over the columns.
    [[nodiscard]] double variance(View<const float> strip) {
        constexpr Index width = Strip::width;
        std::vector<double> moments =
            sum_over_rows<float>(size(), 2 * width, workspace_, [&](Index begin, Index end, float* sums) {
                for (Index i = begin; i < end; ++i) {
                    for_lanes<float>(width,
                                     [&, pi = static_cast<float>(walk_.stationary()[i])]<class V>(Lanes<V>, Index j) {
                                         const V x = V::load(&strip(i, j));
                                         madd(V::all(pi), x, V::load(sums + j)).store(sums + j);
                                         madd(V::all(pi) * x, x, V::load(sums + width + j)).store(sums + width + j);
                                     });
                }
            });
        complete_sums(walk_, moments);
        double total = 0;
        for (Index j = 0; j < width; ++j) total += moments[width + j] - moments[j] * moments[j];
        return total;
    }

    /// Whether the walk has gone far enough, given the variance after each step. On separate components or on two
    /// sides, it levels off instead of vanishing.
    static bool has_mixed(const std::vector<double>& variances) {
        constexpr std::size_t fewest = 4;
        constexpr std::size_t most = 32;
        const std::size_t steps = variances.size();
        return steps >= fewest && (steps == most || variances.back() <= 0.1 * variances[1] ||
                                   variances[steps - 3] - variances.back() <= 0.004 * variances[1]);
    }

    /// The first strip ever summed decides the number of steps, unless that is given.
    void sum_along_walk() {
        for (Index k = 0; k < block_.count(); ++k) {
            std::vector<double> variances;
            int taken = 0;
            while (steps_ == 0 ? !has_mixed(variances) : taken < steps_) {
                add_step(block_[k], ++taken);
                if (steps_ == 0) variances.push_back(variance(spare_[1].view()));
            }
            steps_ = taken;
            std::vector<double> means = weighted_column_sums<float>(walk_.stationary(), block_[k].view(), workspace_);
            complete_sums(walk_, means);
            std::copy(means.begin(), means.end(), means_.begin() + k * Strip::width);
        }
    }

    /// Adds the term of this step, from 1, to the sum. The last two terms are in spare_[0] and spare_[1].
    void add_step(const Strip& total, int number) {
        // A node's own row keeps it apart from neighbours that differ.
        constexpr float own_share = 0.4F;
        // Momentum, as in Chebyshev acceleration, nearly halves the steps. It needs a real spectrum.
        const float momentum = W::reversible && number > 2 ? 0.3F : 0;
        step(number == 1 ? total : spare_[1], spare_[2]);
        const View<float> sum = total.view();
        const View<float> before = spare_[0].view();
        const View<float> term = spare_[2].view();
        for_entries<float>(size(), Strip::width, workspace_, [=]<class V>(Lanes<V>, Index i, Index j) MEANDER_KERNEL {
            V next = V::load(&term(i, j));
            if (momentum > 0) {
                next = madd(V::all(momentum), next - V::load(&before(i, j)), next);
                next.store(&term(i, j));
            }
            madd(V::all(number == 1 ? own_share : 1), V::load(&sum(i, j)), next).store(&sum(i, j));
        });
        std::rotate(spare_.begin(), spare_.begin() + 1, spare_.end());
    }

    /// The principal components, evened out a little.
    template <Real Scalar>
    [[nodiscard]] Embedding<Scalar> finish() {
        const Index dimensions = options_.dimensions;
        const auto center = [&](Index first, View<float> rows, Workspace&) {
            center_and_scale(first, rows, [&](Index node) { return weights_[node] > 0 ? 1.0F : 0.0F; });
        };
        SymmetricSpectrum spectrum(gram(center), workspace_);
        const std::vector<double> factors = gains(spectrum.values, 0.85);
        scale_columns(view(spectrum.axes), factors, workspace_);
        const Matrix<float> transform = converted<float>(view(spectrum.axes).left_cols(dimensions), workspace_);

        std::vector<double> variances(dimensions);
        for (Index j = 0; j < dimensions; ++j) variances[j] = spectrum.values[j] * factors[j] * factors[j];
        Embedding<Scalar> embedding{.vectors = allocate_matrix<Scalar>(size(), dimensions),
                                    .values = shares_of(variances),
                                    .scale = multiscale_length,
                                    .method = EmbedMethod::multiscale,
                                    .steps = steps_,
                                    .prominence = weights_};
        block_.for_chunks(workspace_, [&](Index first, View<float> rows, Workspace& local) {
            center(first, rows, local);
            const Scratch<float> product(local, rows.rows(), dimensions);
            gemm<false>(rows, transform, product, Update::assign);
            normalize_rows(product, local, multiscale_length);
            copy(product, view(embedding.vectors).middle_rows(first, rows.rows()), local);
        });
        report(options_.progress, "embedding", 1);
        return embedding;
    }

    const W& walk_;
    const MultiscaleEmbeddingOptions& options_;
    Workspace workspace_;
    Strips block_;
    std::vector<Strip> spare_;
    std::vector<float> weights_;
    /// Of the columns, under pi; zero until the first sum.
    std::vector<float> means_;
    int steps_;
    Index products_ = 0;
};

}  // namespace detail

/// Embeds on any walk. Rows have the length multiscale_length, or are zero for nodes that the walk never visits.
/// It takes about 8 bytes for each node and dimension.
template <Real Scalar = float, DiscreteWalk W>
[[nodiscard]] Embedding<Scalar> multiscale_embedding(const W& walk, const MultiscaleEmbeddingOptions& options = {}) {
    // A callback that the ranks of a partial walk answer together must not be called by the clock.
    const ProgressScope scope(Partial<W> ? ProgressCallback() : options.progress);
    detail::require_stochastic(walk);
    const Index nodes = walk.size();
    detail::require_dimensions(options.dimensions, nodes);
    const auto dimensions = static_cast<double>(detail::round_up(options.dimensions, detail::Strip::width));
    detail::require_memory(
        (4 + sizeof(Scalar)) * dimensions * static_cast<double>(nodes) + 80 * dimensions * dimensions,
        detail::concat("an embedding of ", options.dimensions, " dimensions"), "ask for fewer");
    detail::require(options.keys.empty() || std::ssize(options.keys) == nodes, "there are ", options.keys.size(),
                    " keys for ", nodes, " nodes");
    detail::require(options.steps.value_or(1) >= 1, "steps must be at least 1, not ", options.steps.value_or(1));
    return detail::named_after(walk, detail::MultiscaleEmbedder(walk, options).template run<Scalar>());
}

}  // namespace meander
