#pragma once

#include <meander/embed/factorize_pmi.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API SparsePmi::SparsePmi(const std::shared_ptr<const SparseMatrix>& above_floor, double floor,
                                 std::vector<double> visited)
    : columns_(above_floor),
      rows_(std::make_shared<const SparseMatrix>(above_floor->transpose())),
      floor_(floor),
      visited_(std::move(visited)) {}

template <Real Scalar>
void SparsePmi::multiply(const SparseOperator& matrix, ConstView<Scalar> in, View<Scalar> out,
                         Workspace& workspace) const {
    matrix.apply(in, out, workspace);
    const std::vector<double> sums = weighted_column_sums<Scalar>(visited_, in, workspace);
    std::vector<Scalar> shifts(sums.size());
    std::ranges::transform(sums, shifts.begin(), [&](double sum) { return static_cast<Scalar>(floor_ * sum); });
    for_rows(size(), in.cols(), workspace,
             [&](Index i) { axpy(static_cast<Scalar>(visited_[i]), shifts.data(), out.row(i), in.cols()); });
}

MEANDER_API void mirror(View<float> matrix, Workspace& workspace) {
    constexpr Index tile = 64;
    workspace.for_ranges(matrix.rows(), tile, [&](Index begin, Index end) {
        for (Index first = 0; first < end; first += tile) {
            for (Index i = begin; i < end; ++i) {
                for (Index j = first; j < std::min(first + tile, i); ++j) matrix(i, j) = matrix(j, i);
            }
        }
    });
}

}  // namespace meander::detail

#ifdef MEANDER_COMPILED
namespace meander::detail {

template void SparsePmi::multiply<float>(const SparseOperator& matrix, ConstView<float> in, View<float> out,
                                         Workspace& workspace) const;
template void SparsePmi::multiply<double>(const SparseOperator& matrix, ConstView<double> in, View<double> out,
                                          Workspace& workspace) const;

}  // namespace meander::detail
#endif
