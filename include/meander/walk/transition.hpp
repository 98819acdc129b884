/// Where a walk is after some time: a polynomial of its transition matrix, applied a step at a time.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/error.hpp>
#include <meander/linalg/dense.hpp>
#include <meander/walk/walk.hpp>

namespace meander {

namespace detail {

/// A step that gives columns of its polynomials, up to the degree `sparse_steps()`, faster than by products.
template <class Step>
concept HasSparseSteps = requires(const Step& step, std::span<const double> coefficients, std::span<const Node> nodes,
                                  View<float> out, Workspace& workspace) {
    { step.sparse_steps() } -> std::convertible_to<Index>;
    step.sparse_columns(coefficients, nodes, out, workspace);
};

}  // namespace detail

/// The sum of coefficients[k] M^k, by Horner's rule.
template <TransposableOperator Step>
class Polynomial {
public:
    Polynomial(Step step, std::vector<double> coefficients)
        : step_(std::move(step)), coefficients_(std::move(coefficients)) {
        detail::require(!coefficients_.empty(), "a polynomial needs at least one coefficient");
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
        Index taken = 0;
        if constexpr (detail::HasSparseSteps<Step>) taken = std::min(degree(), step_.sparse_steps());
        const Index left = degree() - taken;
        const detail::Scratch<Scalar> spare(workspace, left > 0 ? out.rows() : 0, out.cols());
        const std::array<View<Scalar>, 2> blocks{out, spare};
        const auto add_units = [&](Index k) {
            for (Index j = 0; j < out.cols(); ++j) blocks[k % 2](nodes[j], j) += static_cast<Scalar>(coefficients_[k]);
        };
        if constexpr (detail::HasSparseSteps<Step>) {
            step_.sparse_columns(std::span(coefficients_).subspan(left), nodes, blocks[left % 2], workspace);
        } else {
            detail::set_zero(blocks[left % 2], workspace);
            add_units(left);
        }
        for (Index k = left - 1; k >= 0; --k) {
            step_.apply(blocks[1 - k % 2], blocks[k % 2], workspace);
            add_units(k);
        }
    }

private:
    [[nodiscard]] Index degree() const { return std::ssize(coefficients_) - 1; }

    template <bool Transposed, Real Scalar>
    void evaluate(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        if (degree() == 0) return combine(coefficients_[0], in, 0, in, out, workspace);
        const detail::Scratch<Scalar> spare(workspace, degree() > 1 ? out.rows() : 0, out.cols());
        const std::array<View<Scalar>, 2> blocks{out, spare};
        for (Index k = degree() - 1; k >= 0; --k) {
            const bool first = k == degree() - 1;
            detail::apply_oriented<Transposed>(step_, first ? in : blocks[1 - k % 2], blocks[k % 2], workspace);
            const double factor = first ? coefficients_.back() : 1;
            if (factor != 1 || coefficients_[k] != 0)
                combine(factor, blocks[k % 2], coefficients_[k], in, blocks[k % 2], workspace);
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

namespace detail {

/// The transition operator as a sum in which nothing cancels, so that even tiny entries are right.
template <Walk W>
[[nodiscard]] auto positive_transition(const W& walk, TimeOf<W> span) {
    if constexpr (ContinuousTime<W>) {
        return Polynomial(walk.jumps(), step_weights(span));
    } else {
        return transition(walk, span);
    }
}

}  // namespace detail

}  // namespace meander
