/// The one way to get eigenpairs of a symmetric operator. It picks a method and a precision, and returns an answer
/// only after measuring its residuals and ruling out missed copies of repeated values.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <type_traits>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/linalg/detail/spectra.hpp>
#include <meander/linalg/operator.hpp>

namespace meander {
namespace detail {

/// +1 or -1 for each column, to make its entry of largest magnitude positive; the first such, if several are.
template <Real Scalar>
std::vector<double> canonical_signs(View<const Scalar> vectors) {
    std::vector<Scalar> extremes(vectors.cols());
    for (Index i = 0; i < vectors.rows(); ++i) {
        for (Index j = 0; j < vectors.cols(); ++j) {
            extremes[j] = std::abs(vectors(i, j)) > std::abs(extremes[j]) ? vectors(i, j) : extremes[j];
        }
    }
    std::vector<double> signs(extremes.size());
    for (Index j = 0; j < vectors.cols(); ++j) signs[j] = extremes[j] < 0 ? -1 : 1;
    return signs;
}

/// Orders the pairs, fixes their signs, and returns to the operator's own scale and the caller's precision.
template <Real Scalar, Real Working>
Eigenpairs<Scalar> finish(const Eigenproblem& problem, Eigenpairs<Working> found) {
    const Index count = std::ssize(found.values);
    const std::vector<Index> order = most_wanted(found.values, problem.options().select, count);
    const std::vector<double> signs = canonical_signs<Working>(found.vectors);
    Eigenpairs<Scalar> pairs{.method = found.method, .products = problem.products()};
    for (const Index j : order) {
        pairs.values.push_back(found.values[j] / problem.scale());
        pairs.residuals.push_back(found.residuals[j] / problem.scale());
    }
    const View<const Working> from = found.vectors;
    if constexpr (std::same_as<Scalar, Working>) {
        pairs.vectors.swap(found.vectors);
    } else {
        pairs.vectors = allocate_matrix<Scalar>(problem.size(), count);
    }
    problem.workspace().for_ranges(problem.size(), row_grain(count), [&](Index begin, Index end) {
        std::vector<Working> row(count);
        for (Index i = begin; i < end; ++i) {
            std::copy_n(from.row(i), count, row.begin());
            for (Index j = 0; j < count; ++j)
                pairs.vectors(i, j) = static_cast<Scalar>(signs[order[j]] * row[order[j]]);
        }
    });
    report(problem.options().progress, "eigenvectors", 1);
    return pairs;
}

inline constexpr Index largest_dense = 256;

template <Real Scalar>
Eigenpairs<Scalar> solve(Eigenproblem& problem);

}  // namespace detail

/// The `options.count` most wanted eigenpairs of a symmetric operator, in O(size x count) memory.
/// Scalar is the type of the returned vectors; the working precision follows from the tolerance.
template <Real Scalar = double, Expect Expected = Expect::any_count, LinearOperator Op>
[[nodiscard]] Eigenpairs<Scalar> eigenpairs(const Op& op, const EigenOptions& options, Workspace& workspace) {
    detail::require(options.count >= 0 && options.count <= op.size(), "cannot find ", options.count,
                    " eigenpairs of an operator of size ", op.size());
    detail::require(options.tolerance > 0 && options.tolerance < 1, "the tolerance must be between 0 and 1, not ",
                    options.tolerance);
    detail::require(options.guess.cols() == 0 || options.guess.rows() == op.size(), "the guess has ",
                    options.guess.rows(), " rows, but the operator has ", op.size());
    if (options.count == 0) return {.vectors = Matrix<Scalar>(op.size(), 0)};
    const auto floats = [&](View<const float> in, View<float> out) { op.apply(in, out, workspace); };
    const auto doubles = [&](View<const double> in, View<double> out) { op.apply(in, out, workspace); };
    detail::Eigenproblem problem(op.size(), floats, doubles, options, workspace);
    if constexpr (Expected == Expect::any_count) {
        if (problem.size() > detail::largest_dense && options.count <= (problem.suits_float() ? 1 : 3)) {
            // Naming Scalar keeps Spectra from being compiled by programs that only include this header.
            using Double = std::common_type_t<Scalar, double>;
            if (auto pairs = detail::solve_with_spectra<Double>(problem))
                return detail::finish<Scalar>(problem, std::move(*pairs));
        }
    }
    return detail::solve<Scalar>(problem);
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/linalg/detail/eigensolver.ipp>
#endif
