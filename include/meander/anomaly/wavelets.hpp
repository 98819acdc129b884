/// Filters of a graph's spectrum, as polynomials of a step S = I - L, whose Laplacian L has its eigenvalues in [0, 2].
#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <meander/linalg/operator.hpp>

namespace meander {

/// The coefficients of a polynomial of S, from the constant.
using Filter = std::vector<double>;

/// (L/2)^high (I - L/2)^low, which peaks at the frequency 2 high / (high + low), scaled to an area of 1.
[[nodiscard]] inline Filter beta_wavelet(int high, int low) {
    require(high >= 0 && low >= 0 && high + low <= 16, "a wavelet's order must be from 0 to 16");
    Filter filter{(high + low + 1) / 2.0};
    for (int k = 1; k <= high + low; ++k) {
        // Beside the factor (1 -+ S) / 2, this builds up the binomial coefficient of 1 / B(high + 1, low + 1).
        const double scale = k <= high ? 0.5 : 0.5 * k / (k - high);
        filter.push_back(0);
        for (int j = k; j >= 0; --j)
            filter[j] = scale * (filter[j] + (j == 0 ? 0 : k <= high ? -filter[j - 1] : filter[j - 1]));
    }
    return filter;
}

/// The order + 1 Beta wavelets of Tang, Li, Gao and Li (ICML 2022), from the lowest band to the highest.
[[nodiscard]] inline std::vector<Filter> beta_wavelets(int order) {
    std::vector<Filter> filters{beta_wavelet(0, order)};
    for (int high = 1; high <= order; ++high) filters.push_back(beta_wavelet(high, order - high));
    return filters;
}

/// Filters of one degree, which share the powers of the step.
template <TransposableOperator Step>
class FilterBank {
public:
    FilterBank(Step step, std::vector<Filter> filters) : step_(std::move(step)), filters_(std::move(filters)) {
        require(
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
