#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include <meander/linalg/dense.hpp>
#include <meander/linalg/detail/small_eigen.hpp>

namespace meander::detail {

/// The small symmetric matrix with each eigenvalue replaced by function(value, largest value).
inline Matrix<double> matrix_function(View<const double> matrix, FunctionRef<double(double, double)> function,
                                      Workspace& workspace) {
    const SmallEigensolver small(matrix);
    std::vector<Index> all(matrix.rows());
    std::iota(all.begin(), all.end(), 0);
    Matrix<double> axes = small.vectors(all, workspace);
    const Matrix<double> axes_transposed = transposed<double>(view(axes));
    std::vector<double> values = small.values();
    const double largest = *std::max_element(values.begin(), values.end());
    for (double& value : values) value = function(value, largest);
    scale_columns(view(axes), values, workspace);
    multiply_in_place(view(axes), axes_transposed, workspace);
    return axes;
}

}  // namespace meander::detail
