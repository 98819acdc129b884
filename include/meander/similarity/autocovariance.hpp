/// Autocovariance of a walk, R = diag(pi) M^t - pi pi^T: how much more often than by chance a stationary walker is at
/// u, and at v t steps later. Huang, Silva and Singh, KDD 2021.
///
/// R is dense, so it is applied and never stored: O(t * edges) per column.
#pragma once

#include <span>
#include <utility>

#include <meander/similarity/detail/centering.hpp>
#include <meander/similarity/similarity.hpp>

namespace meander {

template <Stationary W>
class Autocovariance : public WalkSimilarity<W> {
    static_assert(!Signed<W>, "a signed walk has no autocovariance; use pole()");

public:
    using WalkSimilarity<W>::WalkSimilarity;
    static constexpr bool symmetric = W::reversible;

    /// Throws InvalidInput if the time is so long that only rounding error is left.
    void require_signal(Workspace& workspace) const
        requires Walk<W>
    {
        detail::require_signal(this->walk(), this->span(), 1e-10, workspace);
    }

    // Since pi^T M = pi^T, R = (diag(pi) - pi pi^T) M^t.
    template <Real Scalar>
        requires Walk<W>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        transition(this->walk(), this->span()).apply(in, out, workspace);
        detail::center_and_weigh(this->walk(), out, out, workspace);
    }

    template <Real Scalar>
        requires Walk<W>
    void apply_transpose(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        if constexpr (symmetric) {
            apply(in, out, workspace);
        } else {
            const detail::Scratch<Scalar> centered(workspace, in.rows(), in.cols());
            detail::center_and_weigh(this->walk(), in, centered, workspace);
            transition(this->walk(), this->span()).apply_transpose(centered, out, workspace);
        }
    }

    template <Real Scalar>
        requires Walk<W>
    void columns(std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) const {
        detail::columns_of(transition(this->walk(), this->span()), nodes, out, workspace);
        detail::center_and_weigh(this->walk(), out, out, workspace);
    }
};

template <Stationary W>
[[nodiscard]] Autocovariance<W> autocovariance(W walk, TimeOf<W> span = {}) {
    return {std::move(walk), span};
}

}  // namespace meander
