#pragma once

#include <span>
#include <vector>

#include <meander/walk/walk.hpp>

namespace meander::detail {

/// out = (diag(pi) - pi pi^T) in: centres each column on its mean under pi, and weighs it by pi. `out` may be `in`.
template <Stationary W, Real Scalar>
void center_and_weigh(const W& walk, ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) {
    const std::span<const double> pi = walk.stationary();
    std::vector<double> exact_means = weighted_column_sums(pi, in, workspace);
    complete_sums(walk, exact_means);
    const std::vector<Scalar> means(exact_means.begin(), exact_means.end());
    for_rows(in.rows(), in.cols(), workspace, [=, mean = means.data()](Index i) {
        const auto weight = static_cast<Scalar>(pi[i]);
        for_lanes<Scalar>(in.cols(), [&]<class V>(Lanes<V>, Index j) {
            (V::all(weight) * (V::load(&in(i, j)) - V::load(mean + j))).store(&out(i, j));
        });
    });
}

}  // namespace meander::detail
