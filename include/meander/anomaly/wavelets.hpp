/// Filters of a graph's spectrum, as polynomials of a step S = I - L, whose Laplacian L has its eigenvalues in [0, 2].
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/linalg/operator.hpp>

namespace meander {

/// The coefficients of a polynomial of S, from the constant.
using Filter = std::vector<double>;

/// (L/2)^high (I - L/2)^low, which peaks at the frequency 2 high / (high + low), scaled to an area of 1.
[[nodiscard]] Filter beta_wavelet(int high, int low);

/// The order + 1 Beta wavelets of Tang, Li, Gao and Li (ICML 2022), from the lowest band to the highest.
[[nodiscard]] std::vector<Filter> beta_wavelets(int order);

/// Filters of one degree, which share the powers of the step.
template <TransposableOperator Step>
class FilterBank {
public:
    FilterBank(Step step, std::vector<Filter> filters) : step_(std::move(step)), filters_(std::move(filters)) {
        detail::require(
            !filters_.empty() && !filters_[0].empty() &&
                std::ranges::all_of(filters_, [&](const Filter& each) { return each.size() == filters_[0].size(); }),
            "a bank needs filters of one degree");
    }

    [[nodiscard]] Index bands() const { return std::ssize(filters_); }

    /// `out` has the bands side by side, each as wide as `in`, and a row for each of `nodes`.
    template <Real Scalar>
    void analyze(ConstView<Scalar> in, std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) const {
        const Index width = in.cols();
        const std::array spare{detail::Scratch<Scalar>(workspace, in.rows(), width),
                               detail::Scratch<Scalar>(workspace, in.rows(), width)};
        detail::set_zero(out, workspace);
        for (std::size_t k = 0; k < filters_[0].size(); ++k) {
            if (k > 0) step_.apply(std::exchange(in, spare[k % 2]), View<Scalar>(spare[k % 2]), workspace);
            detail::for_rows(out.rows(), out.cols(), workspace, [&](Index i) {
                for (Index b = 0; b < bands(); ++b)
                    detail::axpy(static_cast<Scalar>(filters_[b][k]), in.row(nodes[i]), out.row(i) + b * width, width);
            });
        }
    }

    /// The transpose of that. The nodes are distinct.
    template <Real Scalar>
    void synthesize(ConstView<Scalar> in, std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) const {
        const Index width = out.cols();
        const detail::Scratch<Scalar> spare(workspace, out.rows(), width);
        const std::array<View<Scalar>, 2> blocks{out, spare};
        for (Index k = std::ssize(filters_[0]) - 1; k >= 0; --k) {
            k + 1 == std::ssize(filters_[0]) ? detail::set_zero(blocks[k % 2], workspace)
                                             : step_.apply_transpose(blocks[1 - k % 2], blocks[k % 2], workspace);
            detail::for_rows(in.rows(), in.cols(), workspace, [&](Index i) {
                for (Index b = 0; b < bands(); ++b)
                    detail::axpy(static_cast<Scalar>(filters_[b][k]), in.row(i) + b * width,
                                 blocks[k % 2].row(nodes[i]), width);
            });
        }
    }

private:
    Step step_;
    std::vector<Filter> filters_;
};

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/anomaly/detail/wavelets.ipp>
#endif
