#pragma once

#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/linalg/view.hpp>

namespace meander::detail {

/// All eigenpairs of a small symmetric matrix, largest first.
struct SymmetricSpectrum {
    std::vector<double> values;
    /// One column for each value.
    Matrix<double> axes;

    SymmetricSpectrum(View<const double> matrix, Workspace& workspace);

    /// The matrix with the same axes and other eigenvalues.
    [[nodiscard]] Matrix<double> with_values(std::span<const double> others, Workspace& workspace) const;
};

/// The small symmetric matrix with each eigenvalue replaced by function(value, largest value).
Matrix<double> matrix_function(View<const double> matrix, FunctionRef<double(double, double)> function,
                               Workspace& workspace);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/linalg/detail/matrix_function.ipp>
#endif
