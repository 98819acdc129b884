#pragma once

#include <algorithm>
#include <numeric>
#include <utility>

#include <meander/linalg/dense.hpp>
#include <meander/linalg/detail/matrix_function.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/linalg/detail/small_eigen.hpp>

namespace meander::detail {

MEANDER_API SymmetricSpectrum::SymmetricSpectrum(View<const double> matrix, Workspace& workspace) {
    const SmallEigensolver small(matrix);
    std::vector<Index> order(matrix.rows());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [&](Index a, Index b) { return std::pair(small.values()[a], b) > std::pair(small.values()[b], a); });
    for (const Index j : order) values.push_back(small.values()[j]);
    axes = small.vectors(order, workspace);
}

MEANDER_API Matrix<double> SymmetricSpectrum::with_values(std::span<const double> others, Workspace& workspace) const {
    Matrix<double> result = axes;
    scale_columns(view(result), others, workspace);
    multiply_in_place(view(result), transposed<double>(view(axes)), workspace);
    return result;
}

MEANDER_API Matrix<double> matrix_function(View<const double> matrix, FunctionRef<double(double, double)> function,
                                           Workspace& workspace) {
    const SymmetricSpectrum spectrum(matrix, workspace);
    std::vector<double> values = spectrum.values;
    for (double& value : values) value = function(value, spectrum.values.front());
    return spectrum.with_values(values, workspace);
}

}  // namespace meander::detail
