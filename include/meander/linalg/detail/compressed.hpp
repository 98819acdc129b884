/// A bare sparse matrix in one precision, for values that change at every step of training, and the product that
/// gives the gradient of those values.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <vector>

#include <meander/linalg/dense.hpp>
#include <meander/linalg/detail/spmm.hpp>

namespace meander::detail {

template <Real Scalar>
class CompressedRows {
public:
    /// Entries are added row by row, and finish() follows the last.
    void add(Node column, Scalar value) {
        columns_.push_back(column);
        values_.push_back(value);
    }

    void end_row() {
        order_.push_back(static_cast<Node>(order_.size()));
        offsets_.push_back(static_cast<Node>(values_.size()));
    }

    void finish() {
        columns_.resize(values_.size() + lookahead);
        columns_.shrink_to_fit();
        values_.shrink_to_fit();
    }

    [[nodiscard]] Index rows() const { return std::ssize(order_); }
    [[nodiscard]] Index entries() const { return std::ssize(values_); }
    /// Row i has the entries from begin(i) to begin(i + 1).
    [[nodiscard]] Index begin(Index row) const { return offsets_[row]; }
    [[nodiscard]] Node column(Index entry) const { return columns_[entry]; }
    [[nodiscard]] std::span<Scalar> values() { return values_; }

    [[nodiscard]] CompressedRows transposed(Index cols) const {
        CompressedRows result;
        result.order_ = all_nodes(cols);
        result.offsets_.resize(cols + 1);
        result.columns_.resize(columns_.size());
        result.values_.resize(values_.size());
        for (Index e = 0; e < entries(); ++e) ++result.offsets_[columns_[e] + 1];
        std::partial_sum(result.offsets_.begin(), result.offsets_.end(), result.offsets_.begin());
        std::vector<Node> next = result.offsets_;
        for (Node i = 0; i < rows(); ++i) {
            for (Index e = begin(i); e < begin(i + 1); ++e) {
                result.values_[next[columns_[e]]] = values_[e];
                result.columns_[next[columns_[e]]++] = i;
            }
        }
        return result;
    }

    /// out = diag(row_factors) * matrix * in
    void multiply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace,
                  std::span<const double> row_factors = {}) const {
        const SpmmTask<Scalar> task{.order = order_.data(),
                                    .offsets = offsets_.data(),
                                    .columns = columns_.data(),
                                    .values = values_.data(),
                                    .row_factors = row_factors.empty() ? nullptr : row_factors.data(),
                                    .in = in,
                                    .out = out,
                                    .lookahead = lookahead};
        workspace.for_ranges(rows(), grain, [&](Index first, Index last) { spmm_rows(task, first, last); });
    }

    /// The sampled dense product: adds to sums[e], for each entry e at (i, j), the dot product of row i of `left` and
    /// row j of `right`. Four entries share each load of the left row, and keep four sums going.
    void add_sampled_products(ConstView<Scalar> left, ConstView<Scalar> right, std::span<Scalar> sums,
                              Workspace& workspace) const {
        constexpr Index together = 4;
        constexpr Index line = cache_line_bytes / sizeof(Scalar);
        const Index whole = left.cols() / line * line;
        for_wide_ranges(
            rows(), grain, workspace, [&]<int Bytes>(Registers<Bytes>, Index first, Index last) MEANDER_KERNEL {
                using V = Simd<Scalar, Bytes>;
                for (Index i = first; i < last; ++i) {
                    const Scalar* const x = left.row(i);
                    for (Index e = begin(i), end = begin(i + 1); e < end; e += together) {
                        // A short group repeats its last entry.
                        const Index count = std::min(together, end - e);
                        std::array<const Scalar*, together> y{};
                        std::array<const Scalar*, together> later{};
                        std::array<V, together> dots;
                        MEANDER_UNROLL
                        for (Index k = 0; k < together; ++k) {
                            y[k] = right.row(columns_[e + std::min(k, count - 1)]);
                            later[k] = right.row(columns_[e + count + together + k]);
                            dots[k] = V::all(0);
                        }
                        for (Index j = 0; j < whole; j += line) {
                            MEANDER_UNROLL
                            for (Index k = 0; k < together; ++k) {
                                prefetch(later[k] + j);
                                MEANDER_UNROLL
                                for (Index lane = 0; lane < line; lane += V::width)
                                    dots[k] = madd(V::load(x + j + lane), V::load(y[k] + j + lane), dots[k]);
                            }
                        }
                        MEANDER_UNROLL
                        for (Index k = 0; k < together; ++k) {
                            if (k >= count) break;
                            Scalar total = dots[k].sum();
                            for (Index j = whole; j < left.cols(); ++j) total += x[j] * y[k][j];
                            sums[e + k] += total;
                        }
                    }
                }
            });
    }

private:
    static constexpr Index lookahead = 16;
    static constexpr Index grain = 64;

    std::vector<Node> order_;
    std::vector<Node> offsets_{0};
    std::vector<Node> columns_;
    std::vector<Scalar> values_;
};

}  // namespace meander::detail
