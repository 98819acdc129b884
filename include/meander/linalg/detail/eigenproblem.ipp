#pragma once

#include <numeric>

#include <meander/linalg/detail/eigenproblem.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API std::vector<Index> most_wanted(const std::vector<double>& values, Select select, Index count) {
    std::vector<Index> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](Index a, Index b) {
        return std::tuple(merit(values[a], select), values[a], b) > std::tuple(merit(values[b], select), values[b], a);
    });
    order.resize(count);
    return order;
}

MEANDER_API Eigenproblem::Eigenproblem(Index size, ApplyRef<float> floats, ApplyRef<double> doubles,
                                       const EigenOptions& options, Workspace& workspace)
    : size_(size), apply_(floats, doubles), options_(options), workspace_(workspace) {
    probe();
}

MEANDER_API void Eigenproblem::probe() {
    // A whole register of columns costs no more than four.
    const Scratch<double> in(workspace_, size_, std::max<Index>(4, register_width<double>()));
    const Scratch<double> out(workspace_, size_, in.cols());
    set_zero(in, workspace_);
    set_random(in.left_cols(2), options_.seed, workspace_);
    combine(3, in.left_cols(2), 0, in.left_cols(2), in.middle_cols(2, 2), workspace_);
    apply(in, out);
    double largest = 0;
    for (Index i = 0; i < size_; ++i) {
        for (Index j = 0; j < 4; ++j) {
            require(is_finite(out(i, j)), "the operator gives ", out(i, j), " in row ", i);
            largest = std::max(largest, std::abs(out(i, j)));
        }
    }
    if (largest < std::numeric_limits<double>::min()) return;
    // Scaling costs a pass over every block, so an operator of moderate size is left alone.
    if (std::abs(std::ilogb(largest)) > 20) scale_ = std::ldexp(1.0, -std::ilogb(largest));
    combine(scale_, out, 0, out, out, workspace_);
    combine(-3, out.left_cols(2), 1, out.middle_cols(2, 2), out.middle_cols(2, 2), workspace_);

    const Matrix<double> inputs = cross_product<double>(in, in, workspace_);
    const Matrix<double> images = cross_product<double>(out, out, workspace_);
    const Matrix<double> forms = cross_product<double>(in, out, workspace_);
    const double length = std::sqrt(inputs(0, 0) + inputs(1, 1));
    const double noise = std::sqrt(images(2, 2) + images(3, 3)) / length;
    norm_ = std::sqrt(images(0, 0) + images(1, 1)) / length;
    cancellation_ = noise / std::numeric_limits<double>::epsilon();
    require(std::abs(forms(0, 1) - forms(1, 0)) <= (1e-4 * norm_ + 100 * noise) * length,
            "the operator is not symmetric: for random x and y, x.Ay is ", forms(0, 1) / scale_, " and y.Ax is ",
            forms(1, 0) / scale_);
}

}  // namespace meander::detail
