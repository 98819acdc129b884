/// The embedding of one machine, with each rank holding only its rows, on PETSc (Balay et al.) and SLEPc (Hernandez,
/// Roman and Vidal). Call SlepcInitialize first.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <meander/distributed/detail/slepc_solver.hpp>
#include <meander/distributed/walk.hpp>
#include <meander/embed/detail/tamed_graph.hpp>
#include <meander/embed/embed.hpp>
#include <meander/embed/multiscale.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/similarity/pole.hpp>
#include <meander/walk/standard.hpp>

namespace meander::distributed {

/// For a similarity of a distributed walk. The result has this rank's rows; all else is the same on every rank. A rank
/// uses one thread, and there is no warm start.
template <Real Scalar = float, LinearOperator S>
    requires(S::symmetric)
[[nodiscard]] Embedding<Scalar> factorize(MPI_Comm comm, const S& similarity, const FactorizeOptions& options = {}) {
    detail::together(comm, [&] {
        detail::require_dimensions(options.dimensions, similarity.size());
        detail::require(options.start.cols() == 0, "there is no warm start on several machines");
        detail::require(options.tolerance > 0 && options.tolerance < 1, "the tolerance must be between 0 and 1, not ",
                        options.tolerance);
    });
    Workspace workspace(1);
    const auto apply = [&](View<const double> in, View<double> out) { similarity.apply(in, out, workspace); };
    const EigenOptions request{.count = options.dimensions,
                               .select = options.select,
                               .tolerance = options.tolerance,
                               .seed = options.seed,
                               .progress = options.progress};
    const auto nodes = static_cast<Index>(detail::reduced(comm, static_cast<double>(similarity.size()), MPI_SUM));
    return detail::embedding_from<Scalar>(
        {.right = detail::SlepcSolver(comm, similarity.size(), apply, request).solve<Scalar>(), .left = {}}, nodes,
        options, workspace);
}

namespace detail {

/// Of the entries' magnitudes, by bisection on their bits, which order them too.
inline double median_weight(Mat adjacency) {
    std::vector<std::uint64_t> sizes;
    std::uint64_t low = std::numeric_limits<std::int64_t>::max();
    std::uint64_t high = 0;
    for_each_own_row(adjacency, [&](PetscInt, auto, std::span<const double> weights) {
        for (const double weight : weights) {
            low = std::min(low, std::bit_cast<std::uint64_t>(std::abs(weight)));
            high = std::max(high, std::bit_cast<std::uint64_t>(std::abs(weight)));
        }
    });
    MPI_Comm comm = comm_of(adjacency);
    MPI_Allreduce(MPI_IN_PLACE, &low, 1, MPI_UINT64_T, MPI_MIN, comm);
    MPI_Allreduce(MPI_IN_PLACE, &high, 1, MPI_UINT64_T, MPI_MAX, comm);
    if (low >= high) return high > 0 ? std::bit_cast<double>(high) : 1;
    for_each_own_row(adjacency, [&](PetscInt, auto, std::span<const double> weights) {
        for (const double weight : weights) {
            if (weight != 0) sizes.push_back(std::bit_cast<std::uint64_t>(std::abs(weight)));
        }
    });
    // What lies outside the range is dropped, so all rounds together take a few passes.
    for (double rank = std::floor(reduced(comm, static_cast<double>(sizes.size()), MPI_SUM) / 2); low < high;) {
        const std::uint64_t middle = low + (high - low) / 2;
        const double below = reduced(
            comm, static_cast<double>(std::ranges::count_if(sizes, [=](std::uint64_t size) { return size <= middle; })),
            MPI_SUM);
        const bool lower = rank < below;
        std::erase_if(sizes, [=](std::uint64_t size) { return (size <= middle) != lower; });
        (lower ? high : low) = lower ? middle : middle + 1;
        rank -= lower ? 0 : below;
    }
    return std::bit_cast<double>(low);
}

/// Compares x.Ay with y.Ax for random x and y.
inline void require_symmetric(const MatrixWalk<false>& walk) {
    Workspace workspace(1);
    const Scratch<double> in(workspace, walk.size(), 2);
    const Scratch<double> out(workspace, walk.size(), 2);
    set_random(in, rank_in(walk.comm()), workspace);
    walk.apply(in, out, workspace);
    std::array<double, 2> sums{};
    for (Index i = 0; i < walk.size(); ++i) {
        sums[0] += walk.stationary()[i] * (in(i, 0) * out(i, 1) - in(i, 1) * out(i, 0));
        sums[1] += std::pow(walk.stationary()[i] * in(i, 0) * out(i, 1), 2);
    }
    walk.complete_sums(sums);
    require(std::abs(sums[0]) <= 1e-6 * std::sqrt(sums[1]), "the adjacency matrix is not symmetric");
}

}  // namespace detail

/// As meander::embed, from any symmetric PETSc matrix without negative weights whose rows can be read. With the `ids`
/// of this rank's rows, it gives the vectors of one machine, but for rounding. A rank uses one thread unless told more.
template <Real Scalar = float>
[[nodiscard]] Embedding<Scalar> embed(Mat adjacency, const EmbedOptions& options = {},
                                      std::span<const PetscInt> ids = {}) {
    MPI_Comm comm = detail::comm_of(adjacency);
    if (options.time || options.average || options.rescale || options.tolerance) {
        return factorize<Scalar>(comm, autocovariance(standard_walk(adjacency), detail::markov_time(options)),
                                 detail::factorize_options(options));
    }
    const MatrixWalk<false> walk(adjacency, [median = detail::median_weight(adjacency)](double weight) {
        return weight == 0 || !detail::is_finite(weight) ? weight : detail::damped_weight(weight, median);
    });
    detail::require_symmetric(walk);
    const Index first = detail::sum_before(comm, walk.size());
    std::vector<std::uint64_t> keys;
    detail::together(comm, [&] {
        detail::require_dimensions(options.dimensions, walk.size());
        detail::require(options.start.cols() == 0, "there is no warm start on several machines");
        detail::require(ids.empty() || std::ssize(ids) == walk.size(), "there are ", ids.size(), " ids for ",
                        walk.size(), " rows");
        for (Index k = 0; k < walk.size(); ++k)
            keys.push_back(detail::random_key(detail::concat(ids.empty() ? first + k : ids[k])));
    });
    MultiscaleEmbeddingOptions own{.dimensions = options.dimensions,
                                   .steps = options.steps,
                                   .keys = keys,
                                   .seed = options.seed,
                                   .threads = std::max(options.threads, 1)};
    if (detail::reduced(comm, options.progress ? 1 : 0, MPI_MAX) > 0) {
        own.progress = [&](const Progress& progress) {
            detail::together(comm, [&] { detail::report(options.progress, progress.stage, progress.fraction); });
            return true;
        };
    }
    return multiscale_embedding<Scalar>(walk, own);
}

/// As meander::pole: on the signed walk in continuous time.
[[nodiscard]] inline Pole<ContinuousWalk<MatrixWalk<true>>> pole(Mat adjacency, double time = pole_time) {
    return {continuous_walk(signed_walk(adjacency)), {.time = time}};
}

}  // namespace meander::distributed
