/// The one way to get eigenpairs of a symmetric operator. It picks a method and a precision, and returns an answer
/// only after measuring its residuals and ruling out missed copies of repeated values.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <meander/linalg/detail/block_lanczos.hpp>
#include <meander/linalg/detail/spectra.hpp>
#include <meander/linalg/eigenpairs.hpp>
#include <meander/linalg/operator.hpp>

namespace meander {
namespace detail {

inline Eigenpairs<double> solve_densely(Eigenproblem& problem) {
    constexpr Index width = 64;
    const Index n = problem.size();
    require_memory(48.0 * static_cast<double>(n) * static_cast<double>(n),
                   concat("finding ", problem.options().count, " eigenvectors of size ", n),
                   "ask for fewer dimensions");
    Matrix<double> matrix(n, n);
    for (Index first = 0; first < n; first += width) {
        const Scratch<double> units(problem.workspace(), n, std::min(width, n - first));
        set_zero(units, problem.workspace());
        for (Index j = 0; j < units.cols(); ++j) units(first + j, j) = 1;
        problem.apply(units, view(matrix).middle_cols(first, units.cols()));
    }
    const SmallEigensolver small(matrix);
    problem.observe(small.values());
    const std::vector<Index> wanted = most_wanted(small.values(), problem.options().select, problem.options().count);
    return {.values = std::vector<double>(wanted.size()), .vectors = small.vectors(wanted, problem.workspace())};
}

/// A random block sees as many copies of an eigenvalue as it has columns, and no more. So copies can be hiding only
/// behind a cluster about that large, and they matter only if they would displace the last value.
inline bool may_hide_copies(const Eigenproblem& problem, std::vector<double> values, Index width) {
    if (width >= std::ssize(values)) return false;
    const Select select = problem.options().select;
    const double last = values[most_wanted(values, select, std::ssize(values)).back()];
    const double cut = merit(last, select) + problem.rule().allowed_error(last);
    const Index suspicious = width * 3 / 4;
    std::sort(values.begin(), values.end());
    for (Index i = 0; i + suspicious <= std::ssize(values); ++i) {
        const double low = values[i];
        const double high = values[i + suspicious - 1];
        if (high - low <= problem.rule().allowed_residual(high) / 2 && merit(high, select) > cut) return true;
    }
    return false;
}

template <Real Scalar>
std::optional<Eigenpairs<Scalar>> verified(Eigenproblem& problem, std::optional<Eigenpairs<Scalar>> pairs) {
    problem.workspace().trim();
    return pairs && problem.verify(*pairs) ? std::move(pairs) : std::nullopt;
}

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
Eigenpairs<Scalar> solve(Eigenproblem& problem) {
    const EigenOptions& options = problem.options();
    bool try_float = problem.suits_float();
    bool try_filters = true;
    for (Index width = 16;;) {
        const Index wider = std::min(4 * width, round_up(options.count, 16));
        const LanczosShape shape(options.count, width);
        if (problem.size() <= std::max(largest_dense, shape.capacity + 2 * width)) {
            Eigenpairs<double> pairs = solve_densely(problem);
            if (problem.verify(pairs)) return finish<Scalar>(problem, std::move(pairs));
            break;
        }
        double cluster = 0;
        const auto by_lanczos = [&]<Real Working>() {
            return verified(problem, BlockLanczos<Working>(problem, shape, try_filters ? &cluster : nullptr).solve());
        };
        const auto by_filters = [&]<Real Working>() {
            return verified(problem, FilteredSubspace<Working>(problem, shape.keep, cluster).solve());
        };
        // Single precision is twice as fast, and enough unless the wanted values span many orders of magnitude.
        if (try_float) {
            if (auto pairs = by_lanczos.template operator()<float>()) {
                if (!may_hide_copies(problem, pairs->values, width)) return finish<Scalar>(problem, std::move(*pairs));
                width = wider;
                continue;
            }
            try_float = cluster > 0 && problem.rounding<float>() < 0.05 * problem.rule().allowed_residual(cluster);
        }
        if (cluster == 0) {
            auto pairs = by_lanczos.template operator()<double>();
            if (pairs && !may_hide_copies(problem, pairs->values, width))
                return finish<Scalar>(problem, std::move(*pairs));
            if (!pairs && cluster == 0) break;
            if (pairs) width = wider;
        }
        if (cluster == 0) continue;
        if (auto pairs = try_float ? by_filters.template operator()<float>() : std::nullopt)
            return finish<Scalar>(problem, std::move(*pairs));
        if (auto pairs = by_filters.template operator()<double>()) return finish<Scalar>(problem, std::move(*pairs));
        try_filters = false;
    }
    throw NotConverged(concat(options.count, " eigenpairs did not reach the tolerance ", options.tolerance, " within ",
                              options.max_restarts, " restarts; allow a larger tolerance"));
}

}  // namespace detail

/// The `options.count` most wanted eigenpairs of a symmetric operator, in O(size x count) memory.
/// Scalar is the type of the returned vectors; the working precision follows from the tolerance.
template <Real Scalar = double, Expect Expected = Expect::any_count, LinearOperator Op>
[[nodiscard]] Eigenpairs<Scalar> eigenpairs(const Op& op, const EigenOptions& options, Workspace& workspace) {
    require(options.count >= 0 && options.count <= op.size(), "cannot find ", options.count,
            " eigenpairs of an operator of size ", op.size());
    require(options.tolerance > 0 && options.tolerance < 1, "the tolerance must be between 0 and 1, not ",
            options.tolerance);
    require(options.guess.cols() == 0 || options.guess.rows() == op.size(), "the guess has ", options.guess.rows(),
            " rows, but the operator has ", op.size());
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
