/// The embedding of one machine, with each rank holding only its rows, on PETSc (Balay et al.) and SLEPc (Hernandez,
/// Roman and Vidal). Call SlepcInitialize first.
#pragma once

#include <meander/distributed/detail/slepc_solver.hpp>
#include <meander/distributed/walk.hpp>
#include <meander/embed/embed.hpp>
#include <meander/similarity/pole.hpp>

namespace meander::distributed {

/// For a similarity of a distributed walk. The result has this rank's rows; all else is the same on every rank. A rank
/// uses one thread, and there is no warm start.
template <Real Scalar = float, LinearOperator S>
    requires(S::symmetric)
[[nodiscard]] Embedding<Scalar> factorize(MPI_Comm comm, const S& similarity, const FactorizeOptions& options = {}) {
    detail::together(comm, [&] {
        detail::require_dimensions(options.dimensions, similarity.size());
        require(options.start.cols() == 0, "there is no warm start on several machines");
        require(options.tolerance > 0 && options.tolerance < 1, "the tolerance must be between 0 and 1, not ",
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

/// By autocovariance, from any symmetric PETSc matrix whose rows can be read.
template <Real Scalar = float>
[[nodiscard]] Embedding<Scalar> embed(Mat adjacency, const EmbedOptions& options = {}) {
    return factorize<Scalar>(detail::comm_of(adjacency),
                             autocovariance(standard_walk(adjacency), detail::markov_time(options)),
                             detail::factorize_options(options));
}

/// As meander::pole: on the signed walk in continuous time.
[[nodiscard]] inline Pole<ContinuousWalk<MatrixWalk<true>>> pole(Mat adjacency, double time = pole_time) {
    return {continuous_walk(signed_walk(adjacency)), {.time = time}};
}

}  // namespace meander::distributed
