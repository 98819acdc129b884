/// Where a walk is after some time: a polynomial of its transition matrix, applied a step at a time.
#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/error.hpp>
#include <meander/linalg/dense.hpp>
#include <meander/walk/walk.hpp>

namespace meander {

/// The sum of coefficients[k] M^k, by Horner's rule.
template <TransposableOperator Step>
class Polynomial {
public:
    Polynomial(Step step, std::vector<double> coefficients)
        : step_(std::move(step)), coefficients_(std::move(coefficients)) {
        require(!coefficients_.empty(), "a polynomial needs at least one coefficient");
    }

    [[nodiscard]] Index size() const { return step_.size(); }

    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        evaluate<false>(in, out, workspace);
    }

    template <Real Scalar>
    void apply_transpose(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        evaluate<true>(in, out, workspace);
    }

    template <Real Scalar>
    void columns(std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) const {
        if (degree() == 0) {
            set_zero(out, workspace);
            for (Index j = 0; j < out.cols(); ++j) out(nodes[j], j) = static_cast<Scalar>(coefficients_[0]);
            return;
        }
        horner<false>(
            out, workspace, [&](View<Scalar> to) { columns_of(step_, nodes, to, workspace); },
            [&](double factor, View<Scalar> to, double coefficient) {
                if (factor != 1) combine(factor, to, 0, to, to, workspace);
                for (Index j = 0; j < to.cols(); ++j) to(nodes[j], j) += static_cast<Scalar>(coefficient);
            });
    }

private:
    [[nodiscard]] Index degree() const { return std::ssize(coefficients_) - 1; }

    template <bool Transposed, Real Scalar>
    void evaluate(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        if (degree() == 0) return combine(coefficients_[0], in, 0, in, out, workspace);
        horner<Transposed>(
            out, workspace, [&](View<Scalar> to) { apply_oriented<Transposed>(step_, in, to, workspace); },
            [&](double factor, View<Scalar> to, double coefficient) {
                combine(factor, to, coefficient, in, to, workspace);
            });
    }

    /// For an input x, `first_step` writes M x, and `add_input` turns its block into factor * block + coefficient * x.
    template <bool Transposed, Real Scalar>
    void horner(
        View<Scalar> out, Workspace& workspace, std::type_identity_t<FunctionRef<void(View<Scalar>)>> first_step,
        std::type_identity_t<FunctionRef<void(double factor, View<Scalar>, double coefficient)>> add_input) const {
        const Scratch<Scalar> spare(workspace, degree() > 1 ? out.rows() : 0, out.cols());
        const std::array<View<Scalar>, 2> blocks{out, spare};
        for (Index k = degree() - 1; k >= 0; --k) {
            const bool first = k == degree() - 1;
            const View<Scalar> to = blocks[k % 2];
            first ? first_step(to) : apply_oriented<Transposed>(step_, blocks[1 - k % 2], to, workspace);
            const double factor = first ? coefficients_.back() : 1;
            if (factor != 1 || coefficients_[k] != 0) add_input(factor, to, coefficients_[k]);
        }
    }

    Step step_;
    std::vector<double> coefficients_;
};

/// M^t, or the mean of M^1 .. M^t.
template <DiscreteWalk W>
[[nodiscard]] Polynomial<W> transition(W walk, MarkovTime<int> span) {
    return {std::move(walk), step_weights(span)};
}

/// Anything with a stationary distribution and a transition operator for a given time.
template <class W>
concept Walk = Stationary<W> && requires(const W& walk, TimeOf<W> span) {
    { transition(walk, span) } -> TransposableOperator;
};

/// The transition operator as a sum in which nothing cancels, so that even tiny entries are right.
template <Walk W>
[[nodiscard]] auto positive_transition(const W& walk, TimeOf<W> span) {
    if constexpr (ContinuousTime<W>) {
        return Polynomial(walk.jumps(), step_weights(span));
    } else {
        return transition(walk, span);
    }
}

}  // namespace meander
