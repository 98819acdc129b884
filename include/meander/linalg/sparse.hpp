#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include <Eigen/SparseCore>

#include <meander/core/error.hpp>
#include <meander/linalg/dense.hpp>
#include <meander/linalg/detail/spmm.hpp>

namespace meander {

using SparseMatrix = Eigen::SparseMatrix<double, Eigen::RowMajor, Node>;

/// The columns of the entries in a row of a compressed matrix, ascending.
[[nodiscard]] inline std::span<const Node> row_columns(const SparseMatrix& matrix, Index row) {
    return {matrix.innerIndexPtr() + matrix.outerIndexPtr()[row], matrix.innerIndexPtr() + matrix.outerIndexPtr()[row + 1]};
}

[[nodiscard]] inline std::span<const double> row_values(const SparseMatrix& matrix, Index row) {
    return {matrix.valuePtr() + matrix.outerIndexPtr()[row], matrix.valuePtr() + matrix.outerIndexPtr()[row + 1]};
}

/// A sparse matrix prepared for products with dense blocks, in either precision. Copies share their storage.
class SparseOperator {
public:
    /// Holds matrix / unit. Where all of that is 1, as in an unweighted graph, the values are never read again.
    explicit SparseOperator(std::shared_ptr<const SparseMatrix> matrix, double unit = 1) {
        require(matrix->isCompressed(), "a sparse operator needs a compressed matrix; call makeCompressed()");
        auto storage = std::make_shared<Storage>();
        const std::span<const double> values(matrix->valuePtr(), matrix->nonZeros());
        if (std::any_of(values.begin(), values.end(), [unit](double value) { return value != unit; })) {
            storage->doubles.reserve(values.size());
            for (const double value : values) storage->doubles.push_back(value / unit);
            storage->floats.assign(storage->doubles.begin(), storage->doubles.end());
        }
        storage->pieces = balanced_pieces(*matrix);
        storage->pattern = std::move(matrix);
        storage_ = std::move(storage);
    }

    [[nodiscard]] Index rows() const { return storage_->pattern->rows(); }
    [[nodiscard]] Index cols() const { return storage_->pattern->cols(); }
    [[nodiscard]] Index size() const { return rows(); }

    /// out = diag(row_factors) * matrix * in; without factors, matrix * in.
    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace,
               std::span<const double> row_factors = {}) const {
        require(in.rows() == cols() && out.rows() == rows() && in.cols() == out.cols(), "cannot multiply a ", rows(),
                " x ", cols(), " matrix by a ", in.rows(), " x ", in.cols(), " block into a ", out.rows(), " x ",
                out.cols(), " one");
        const SparseMatrix& pattern = *storage_->pattern;
        const Index row_bytes = in.cols() * static_cast<Index>(sizeof(Scalar));
        const detail::SpmmTask<Scalar> task{.offsets = pattern.outerIndexPtr(),
                                            .columns = pattern.innerIndexPtr(),
                                            .values = values<Scalar>(),
                                            .row_factors = row_factors.empty() ? nullptr : row_factors.data(),
                                            .in = in,
                                            .out = out,
                                            .lookahead = row_bytes <= cache_line_bytes ? 32 : 16};
        constexpr Index near_cache_bytes = Index{1} << 20;
        const bool far = in.rows() * row_bytes > near_cache_bytes;
        const std::vector<Node>& pieces = storage_->pieces;
        workspace.for_each(std::ssize(pieces) - 1, [&](Index piece, Workspace&) {
            const Index begin = pieces[piece];
            const Index end = pieces[piece + 1];
            const bool prefetch = far && task.offsets[end] + task.lookahead <= pattern.nonZeros();
            if (task.values != nullptr) {
                (prefetch ? detail::spmm_rows<true, true, Scalar> : detail::spmm_rows<true, false, Scalar>)(task, begin, end);
            } else {
                (prefetch ? detail::spmm_rows<false, true, Scalar> : detail::spmm_rows<false, false, Scalar>)(task, begin, end);
            }
        });
    }

private:
    struct Storage {
        std::shared_ptr<const SparseMatrix> pattern;
        std::vector<float> floats;
        std::vector<double> doubles;
        std::vector<Node> pieces;
    };

    /// Boundaries of row ranges with about the same work, however skewed the degrees.
    static std::vector<Node> balanced_pieces(const SparseMatrix& matrix) {
        constexpr Index work_per_piece = 16384;
        constexpr Index work_per_row = 4;
        std::vector<Node> pieces{0};
        Index work = 0;
        for (Node row = 0; row < matrix.rows(); ++row) {
            work += work_per_row + std::ssize(row_columns(matrix, row));
            if (work < work_per_piece && row + 1 < matrix.rows()) continue;
            pieces.push_back(row + 1);
            work = 0;
        }
        return pieces;
    }

    template <Real Scalar>
    [[nodiscard]] const Scalar* values() const {
        if (storage_->doubles.empty()) return nullptr;
        if constexpr (std::same_as<Scalar, float>) {
            return storage_->floats.data();
        } else {
            return storage_->doubles.data();
        }
    }

    std::shared_ptr<const Storage> storage_;
};

}  // namespace meander
