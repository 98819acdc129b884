#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <meander/linalg/sparse.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API SparseOperator::SparseOperator(std::shared_ptr<const SparseMatrix> matrix, double unit)
    : storage_(std::make_shared<Storage>()) {
    detail::require(matrix->isCompressed(), "a sparse operator needs a compressed matrix; call makeCompressed()");
    storage_->matrix = std::move(matrix);
    storage_->unit = unit;
}

MEANDER_API const detail::RowSchedule& SparseOperator::schedule(Workspace& workspace) const {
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
    storage_->schedule = std::make_unique<const detail::RowSchedule>(offsets, columns, uniform ? nullptr : values, unit,
                                                                     std::move(order), workspace);
    return *storage_->schedule;
}

}  // namespace meander
