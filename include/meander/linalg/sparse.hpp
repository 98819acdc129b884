#pragma once

#include <memory>
#include <mutex>
#include <span>

#include <Eigen/SparseCore>

#include <meander/core/config.hpp>
#include <meander/linalg/detail/row_schedule.hpp>

namespace meander {

using SparseMatrix = Eigen::SparseMatrix<double, Eigen::RowMajor, Node>;

/// The columns of the entries in a row of a compressed matrix, ascending.
[[nodiscard]] inline std::span<const Node> row_columns(const SparseMatrix& matrix, Index row) {
    return {matrix.innerIndexPtr() + matrix.outerIndexPtr()[row],
            matrix.innerIndexPtr() + matrix.outerIndexPtr()[row + 1]};
}

[[nodiscard]] inline std::span<const double> row_values(const SparseMatrix& matrix, Index row) {
    return {matrix.valuePtr() + matrix.outerIndexPtr()[row], matrix.valuePtr() + matrix.outerIndexPtr()[row + 1]};
}

/// A sparse matrix for products with dense blocks, in either precision. The first product lays it out for speed,
/// which on a large matrix takes as long as ten more. Copies share their storage.
class SparseOperator {
public:
    /// Stands for matrix / unit. Where all of that is 1, as in an unweighted graph, products read no values.
    explicit SparseOperator(std::shared_ptr<const SparseMatrix> matrix, double unit = 1);

    [[nodiscard]] Index rows() const { return storage_->matrix->rows(); }
    [[nodiscard]] Index cols() const { return storage_->matrix->cols(); }
    [[nodiscard]] Index size() const { return rows(); }

    /// out = diag(row_factors) * matrix * in; without factors, matrix * in.
    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace,
               std::span<const double> row_factors = {}) const {
        detail::require(in.rows() == cols() && out.rows() == rows() && in.cols() == out.cols(), "cannot multiply a ",
                        rows(), " x ", cols(), " matrix by a ", in.rows(), " x ", in.cols(), " block into a ",
                        out.rows(), " x ", out.cols(), " one");
        schedule(workspace).multiply(in, out, row_factors, workspace);
    }

private:
    struct Storage {
        std::shared_ptr<const SparseMatrix> matrix;
        double unit = 1;
        std::mutex preparing;
        std::unique_ptr<const detail::RowSchedule> schedule;
    };

    const detail::RowSchedule& schedule(Workspace& workspace) const;

    std::shared_ptr<Storage> storage_;
};

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/linalg/detail/sparse.ipp>
#endif
