/// The POLE similarity, R = M(t)^T (diag(pi) - pi pi^T) M(t): the covariance of a walk's arrivals at u and at v, over
/// its start. With a signed walk, friends score high and foes low, below the unrelated pairs.
/// Huang, Silva and Singh, WSDM 2022.
#pragma once

#include <utility>

#include <meander/similarity/detail/centering.hpp>
#include <meander/similarity/similarity.hpp>
#include <meander/walk/continuous.hpp>
#include <meander/walk/signed.hpp>

namespace meander {

/// The paper's defaults.
inline constexpr double pole_time = 3.1622776601683795;
inline constexpr Index pole_dimensions = 40;

template <Walk W>
class Pole : public WalkSimilarity<W> {
public:
    static constexpr bool symmetric = true;

    Pole(const W& walk, TimeOf<W> span) : WalkSimilarity<W>(walk, span), transition_(transition(walk, span)) {}

    /// Throws InvalidInput if the time is so long that only rounding error is left. R has the walk twice.
    void require_signal(Workspace& workspace) const {
        detail::require_signal(this->walk(), this->span(), 1e-5, workspace);
    }

    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        const detail::Scratch<Scalar> walked(workspace, in.rows(), in.cols());
        transition_.apply(in, walked, workspace);
        detail::center_and_weigh(this->walk(), walked, walked, workspace);
        transition_.apply_transpose(walked, out, workspace);
    }

    template <Real Scalar>
    void apply_transpose(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        apply(in, out, workspace);
    }

private:
    decltype(transition(std::declval<W>(), TimeOf<W>{})) transition_;
};

template <Walk W>
[[nodiscard]] Pole<W> pole(const W& walk, TimeOf<W> span = {}) {
    return {walk, span};
}

/// As in the paper: on the signed walk in continuous time.
[[nodiscard]] inline Pole<ContinuousWalk<SignedWalk>> pole(const Graph& graph, double time = pole_time) {
    return pole(continuous_walk(signed_walk(graph)), {.time = time});
}

}  // namespace meander
