/// Autocovariance of a walk, R = diag(pi) M^t - pi pi^T: how much more often than by chance a stationary walker is at
/// u, and at v t steps later. Huang, Silva and Singh, KDD 2021.
///
/// R is dense, so it is applied and never stored: O(t * edges) per column.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include <meander/linalg/dense.hpp>
#include <meander/walk/transition.hpp>

namespace meander {
namespace detail {

/// out = (diag(pi) - pi pi^T) in: centres each column on its mean under pi, and weighs it by pi. `out` may be `in`.
template <Real Scalar>
void center_and_weigh(std::span<const double> pi, ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) {
    const std::vector<double> exact_means = weighted_column_sums(pi, in, workspace);
    const std::vector<Scalar> means(exact_means.begin(), exact_means.end());
    for_rows(in.rows(), in.cols(), workspace, [=, mean = means.data()](Index i) {
        const auto weight = static_cast<Scalar>(pi[i]);
        for_lanes<Scalar>(in.cols(), [&]<class V>(V, Index j) {
            (V::all(weight) * (V::load(&in(i, j)) - V::load(mean + j))).store(&out(i, j));
        });
    });
}

}  // namespace detail

template <Walk W>
class Autocovariance {
public:
    static constexpr bool symmetric = W::reversible;

    Autocovariance(W walk, TimeOf<W> span) : transition_(transition(walk, span)), walk_(std::move(walk)) {}

    [[nodiscard]] Index size() const { return walk_.size(); }

    // Since pi^T M = pi^T, R = (diag(pi) - pi pi^T) M^t.
    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        transition_.apply(in, out, workspace);
        detail::center_and_weigh(walk_.stationary(), out, out, workspace);
    }

    template <Real Scalar>
    void apply_transpose(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        if constexpr (symmetric) {
            apply(in, out, workspace);
        } else {
            const Scratch<Scalar> centered(workspace, size(), in.cols());
            detail::center_and_weigh(walk_.stationary(), in, centered, workspace);
            transition_.apply_transpose(centered, out, workspace);
        }
    }

private:
    TransitionOf<W> transition_;
    W walk_;
};

template <Walk W>
[[nodiscard]] Autocovariance<W> autocovariance(W walk, TimeOf<W> span = {}) {
    return {std::move(walk), span};
}

}  // namespace meander
