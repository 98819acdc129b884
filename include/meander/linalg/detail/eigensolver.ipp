#pragma once

#include <optional>

#include <meander/linalg/detail/block_lanczos.hpp>
#include <meander/linalg/eigensolver.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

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

}  // namespace meander::detail

#ifdef MEANDER_COMPILED
namespace meander::detail {

template Eigenpairs<float> solve<float>(Eigenproblem& problem);
template Eigenpairs<double> solve<double>(Eigenproblem& problem);

}  // namespace meander::detail
#endif
