#pragma once

#include <Eigen/Core>

#include <meander/linalg/view.hpp>

namespace meander {

template <Real Scalar = float>
struct Embedding {
    /// One row per node: scale * Q sqrt(|values|) for the similarity's eigenvectors Q.
    Matrix<Scalar> vectors{};
    /// The similarity's eigenvalues, one per column, largest first.
    Eigen::VectorXd values{};
    /// Dot products of the vectors are scale^2 times the similarity.
    double scale = 1;
    /// The largest measured residual of a column's eigenpair, relative to its eigenvalue.
    double residual = 0;
};

}  // namespace meander
