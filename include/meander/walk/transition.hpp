/// Where a walk is after some time: a polynomial of its transition matrix, applied a step at a time.
#pragma once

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

private:
    template <bool Transposed, Real Scalar>
    void evaluate(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        const Index degree = std::ssize(coefficients_) - 1;
        if (degree == 0) return combine(coefficients_[0], in, 0, in, out, workspace);
        const Scratch<Scalar> spare(workspace, degree > 1 ? in.rows() : 0, in.cols());
        View<const Scalar> from = in;
        double pending = coefficients_[degree];
        for (Index k = degree - 1; k >= 0; --k) {
            const View<Scalar> to = k % 2 == 0 ? out : View<Scalar>(spare);
            apply_oriented<Transposed>(step_, from, to, workspace);
            if (coefficients_[k] != 0 || pending != 1) combine(pending, to, coefficients_[k], in, to, workspace);
            pending = 1;
            from = to;
        }
    }

    Step step_;
    std::vector<double> coefficients_;
};

inline constexpr int longest_time = 1'000'000;

/// M^t, or the mean of M^1 .. M^t.
template <DiscreteWalk W>
[[nodiscard]] Polynomial<W> transition(W walk, MarkovTime<int> span) {
    require(span.time >= 1 && span.time <= longest_time, "the Markov time must be from 1 to ", longest_time, ", not ",
            span.time);
    std::vector<double> coefficients(span.time + 1, span.average ? 1.0 / span.time : 0);
    coefficients.front() = 0;
    if (!span.average) coefficients.back() = 1;
    return {std::move(walk), std::move(coefficients)};
}

/// Steps for a discrete walk, a real number for any other.
template <Stationary W>
using TimeOf = MarkovTime<std::conditional_t<DiscreteWalk<W>, int, double>>;

/// Anything with a stationary distribution and a transition operator for a given time.
template <class W>
concept Walk = Stationary<W> && requires(const W& walk, TimeOf<W> span) {
    { transition(walk, span) } -> TransposableOperator;
};

template <Walk W>
using TransitionOf = decltype(transition(std::declval<W>(), TimeOf<W>{}));

}  // namespace meander
