#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include <Eigen/SparseCore>

#include <meander/core/error.hpp>
#include <meander/linalg/dense.hpp>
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
    explicit SparseOperator(std::shared_ptr<const SparseMatrix> matrix, double unit = 1)
        : storage_(std::make_shared<Storage>()) {
        require(matrix->isCompressed(), "a sparse operator needs a compressed matrix; call makeCompressed()");
        storage_->matrix = std::move(matrix);
        storage_->unit = unit;
    }

    [[nodiscard]] Index rows() const { return storage_->matrix->rows(); }
    [[nodiscard]] Index cols() const { return storage_->matrix->cols(); }
    [[nodiscard]] Index size() const { return rows(); }

    /// out = diag(row_factors) * matrix * in; without factors, matrix * in.
    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace,
               std::span<const double> row_factors = {}) const {
        require(in.rows() == cols() && out.rows() == rows() && in.cols() == out.cols(), "cannot multiply a ", rows(),
                " x ", cols(), " matrix by a ", in.rows(), " x ", in.cols(), " block into a ", out.rows(), " x ",
                out.cols(), " one");
        schedule(workspace).multiply(in, out, row_factors, workspace);
    }

private:
    struct Storage {
        std::shared_ptr<const SparseMatrix> matrix;
        double unit = 1;
        std::mutex preparing;
        std::unique_ptr<const detail::RowSchedule> schedule;
    };

    const detail::RowSchedule& schedule(Workspace& workspace) const {
        constexpr Index rows_in_cache = 262144;  // Below this, the scattered writes cost more than the order saves.
        const std::lock_guard lock(storage_->preparing);
        if (storage_->schedule) return *storage_->schedule;
        const SparseMatrix& matrix = *storage_->matrix;
        const std::span<const Node> offsets(matrix.outerIndexPtr(), matrix.rows() + 1);
        const Node* const columns = matrix.innerIndexPtr();
        std::vector<Node> order;
        if (cols() > rows_in_cache && rows() <= cols() && cols() <= 8 * rows()) {
            order = detail::community_order(offsets, columns, cols(), workspace);
        }
        const double unit = storage_->unit;
        const double* const values = matrix.valuePtr();
        const bool uniform =
            std::all_of(values, values + matrix.nonZeros(), [unit](double value) { return value == unit; });
        storage_->schedule = std::make_unique<const detail::RowSchedule>(offsets, columns, uniform ? nullptr : values,
                                                                         unit, std::move(order), workspace);
        return *storage_->schedule;
    }

    std::shared_ptr<Storage> storage_;
};

}  // namespace meander
