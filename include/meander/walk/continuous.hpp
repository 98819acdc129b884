/// Any walk in continuous time: it takes a step at the ticks of a Poisson clock, so M(t) = exp(-t (I - M)).
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <meander/walk/sampler.hpp>
#include <meander/walk/transition.hpp>

namespace meander {

namespace detail {

/// The sum of coefficients[k] T_k(M) for the Chebyshev polynomials T_k, where M has its spectrum in [-1, 1]. As
/// |T_k| <= 1 there, the dropped coefficients bound the error; those below the working precision are dropped.
template <TransposableOperator Step>
class ChebyshevSeries {
public:
    ChebyshevSeries(Step step, std::vector<double> coefficients)
        : step_(std::move(step)), coefficients_(std::move(coefficients)) {
        require(!coefficients_.empty(), "a series needs at least one coefficient");
    }

    [[nodiscard]] Index size() const { return step_.size(); }

    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        clenshaw<false>(in, out, workspace);
    }

    template <Real Scalar>
    void apply_transpose(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        clenshaw<true>(in, out, workspace);
    }

private:
    /// b_k = c_k x + 2 M b_{k+1} - b_{k+2}, where the last step has M in place of 2 M.
    template <bool Transposed, Real Scalar>
    void clenshaw(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        Index degree = std::ssize(coefficients_) - 1;
        for (double dropped = 0; degree > 0; --degree) {
            dropped += std::abs(coefficients_[degree]);
            if (dropped > std::numeric_limits<Scalar>::epsilon() / 2) break;
        }
        const Scratch<Scalar> spare(workspace, in.rows(), in.cols());
        const Scratch<Scalar> image(workspace, in.rows(), in.cols());
        const std::array<View<Scalar>, 2> terms{out, spare};
        combine(coefficients_[degree], in, 0, in, terms[degree % 2], workspace);
        set_zero(terms[1 - degree % 2], workspace);
        for (Index k = degree - 1; k >= 0; --k) {
            apply_oriented<Transposed>(step_, terms[1 - k % 2], image, workspace);
            for_rows(in.rows(), in.cols(), workspace,
                     [=, term = terms[k % 2], stepped = View<Scalar>(image),
                      c = static_cast<Scalar>(coefficients_[k])](Index i) {
                         detail::for_lanes<Scalar>(in.cols(), [&]<class V>(detail::Lanes<V>, Index j) {
                             const V rest = V::all(c) * V::load(&in(i, j)) - V::load(&term(i, j));
                             madd(V::all(k > 0 ? 2 : 1), V::load(&stepped(i, j)), rest).store(&term(i, j));
                         });
                     });
        }
    }

    Step step_;
    std::vector<double> coefficients_;
};

/// The Chebyshev coefficients of the polynomial with these ordinary ones, by Horner's rule with
/// x T_k = (T_{k-1} + T_{k+1}) / 2. For positive weights nothing cancels, so the smallest are right too.
[[nodiscard]] inline std::vector<double> to_chebyshev(std::span<const double> weights) {
    std::vector<double> series;
    for (auto weight = weights.rbegin(); weight != weights.rend(); ++weight) {
        std::vector<double> next(series.size() + 1);
        for (std::size_t k = 0; k < series.size(); ++k) {
            next[k + 1] += series[k] / 2;
            next[k == 0 ? 1 : k - 1] += series[k] / 2;
        }
        next[0] += *weight;
        while (next.size() > 1 && std::abs(next.back()) < 1e-30) next.pop_back();
        series = std::move(next);
    }
    return series;
}

}  // namespace detail

template <Stationary W>
    requires(!ContinuousTime<W>)
class ContinuousWalk {
public:
    static constexpr bool reversible = W::reversible;
    static constexpr bool continuous = true;
    static constexpr bool is_signed = Signed<W>;

    explicit ContinuousWalk(W jumps) : jumps_(std::move(jumps)) { detail::require_stochastic(jumps_); }

    [[nodiscard]] Index size() const { return jumps_.size(); }
    [[nodiscard]] std::span<const double> stationary() const { return jumps_.stationary(); }
    /// The walk that it follows at each tick.
    [[nodiscard]] const W& jumps() const { return jumps_; }

    [[nodiscard]] auto sampler() const
        requires SampledWalk<W>
    {
        return jumps_.sampler();
    }

    void complete_sums(std::span<double> sums) const
        requires Partial<W>
    {
        jumps_.complete_sums(sums);
    }

private:
    W jumps_;
};

template <Stationary W>
[[nodiscard]] ContinuousWalk<W> continuous_walk(W walk) {
    return ContinuousWalk<W>(std::move(walk));
}

/// M(t), or its mean from 0 to t, to the working precision. A reversible walk has a real spectrum, which takes
/// O(sqrt(t)) steps; any other takes O(t).
template <DiscreteWalk W>
[[nodiscard]] auto transition(const ContinuousWalk<W>& walk, MarkovTime<double> span) {
    if constexpr (W::reversible) {
        return detail::ChebyshevSeries(walk.jumps(), detail::to_chebyshev(step_weights(span)));
    } else {
        return Polynomial(walk.jumps(), step_weights(span));
    }
}

}  // namespace meander
