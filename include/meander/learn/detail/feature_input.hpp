/// Node features as the input of a first layer, held sparsely or densely.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include <meander/features/detail/scaling.hpp>
#include <meander/learn/detail/layers.hpp>
#include <meander/linalg/detail/compressed.hpp>

namespace meander::detail {

/// Rows have the length 1, on average if they hold measurements. A measurement weighs as much as another entry, so
/// that a word which is in every document does not outweigh the rest.
template <Real Scalar>
class FeatureInput {
public:
    /// Of measurements that have been scaled.
    FeatureInput(Matrix<Scalar> rows, Workspace& workspace)
        : size_(rows.rows()), width_(rows.cols()), sparse_(false), dense_(std::move(rows)) {
        combine(1 / std::sqrt(width_), dense_, 0, dense_, view(dense_), workspace);
    }

    FeatureInput(const Features& features, const FeatureScaling& scaling, Workspace& workspace)
        : size_(features.size()), width_(features.width()), sparse_(scaling.sparse()) {
        scaling.require_width(features);
        if (!sparse_) {
            *this = {scaling.dense<Scalar>(features, workspace), workspace};
            return;
        }
        for (Index i = 0; i < size_; ++i, rows_.end_row()) {
            double square = 1e-300;
            double others = 0;
            scaling.for_each_entry(features, i, [&](Node, double value, bool measured) {
                if (measured) return;
                square += value * value;
                ++others;
            });
            const double entries = others + static_cast<double>(scaling.measurements.size());
            const double measured_length = std::sqrt(entries);
            const double length = others > 0 ? std::sqrt(square * (entries / others)) : 1;
            scaling.for_each_entry(features, i, [&](Node j, double value, bool measured) {
                rows_.add(j, static_cast<Scalar>(value / (measured ? measured_length : length)));
            });
        }
        rows_.finish();
        columns_ = rows_.transposed(width_);
        by_row_.assign(rows_.values().begin(), rows_.values().end());
        by_column_.assign(columns_.values().begin(), columns_.values().end());
    }

    [[nodiscard]] Index size() const { return size_; }
    [[nodiscard]] Index width() const { return width_; }

    /// out = dropout(features) * weight
    void forward(const Parameter<Scalar>& weight, double rate, std::uint64_t seed, View<Scalar> out,
                 Workspace& workspace) {
        rate_ = rate;
        seed_ = seed;
        if (sparse_) {
            drop<false>(by_row_, rows_, workspace);
            rows_.multiply(weight.value, out, workspace);
            return;
        }
        if (rate > 0) {
            dropped_.resizeLike(dense_);
            columns(0, rate, seed, view(dropped_), workspace);
        }
        multiply(rate > 0 ? dropped_ : dense_, weight.value, out, workspace);
    }

    /// out = the columns of dropout(features) from `first` on
    void columns(Index first, double rate, std::uint64_t seed, View<Scalar> out, Workspace& workspace) {
        if (sparse_) {
            Parameter<Scalar> units(width_, out.cols());
            for (Index j = 0; j < out.cols(); ++j) units.value(first + j, j) = 1;
            forward(units, rate, seed, out, workspace);
            return;
        }
        copy(view(dense_).middle_cols(first, out.cols()), out, workspace);
        dropout(out, rate, seed, workspace);
    }

    /// For the last forward pass.
    void backward(ConstView<Scalar> out_gradient, Parameter<Scalar>& weight, Workspace& workspace) {
        if (!sparse_)
            return weight.add_gradient(
                cross_product<Scalar>(rate_ > 0 ? dropped_ : dense_, out_gradient, workspace).data());
        const Scratch<Scalar> gradient(workspace, width_, out_gradient.cols());
        drop<true>(by_column_, columns_, workspace);
        columns_.multiply(out_gradient, gradient, workspace);
        combine(1, weight.gradient, 1, gradient, view(weight.gradient), workspace);
    }

private:
    /// An entry's fate follows from its place, so the matrix and its transpose agree.
    template <bool Transposed>
    void drop(const std::vector<Scalar>& whole, CompressedRows<Scalar>& matrix, Workspace& workspace) const {
        const auto bound = static_cast<std::uint32_t>(rate_ * 0x1p32);
        const auto scale = static_cast<Scalar>(1 / (1 - rate_));
        const auto key = static_cast<std::uint32_t>(scramble(seed_));
        for_rows(matrix.rows(), matrix.entries() / matrix.rows(), workspace,
                 [&, values = matrix.values().data()](Index i) {
                     for (Index e = matrix.begin(i), end = matrix.begin(i + 1); e < end; ++e) {
                         const auto row = static_cast<std::uint32_t>(Transposed ? matrix.column(e) : i);
                         const auto column = static_cast<std::uint32_t>(Transposed ? i : matrix.column(e));
                         values[e] = unless_dropped(whole[e] * scale, key + row * 0x2545f491U, column, bound);
                     }
                 });
    }

    Index size_;
    Index width_;
    bool sparse_;
    double rate_ = 0;
    std::uint64_t seed_ = 0;
    Matrix<Scalar> dense_;
    Matrix<Scalar> dropped_;
    CompressedRows<Scalar> rows_;
    CompressedRows<Scalar> columns_;
    std::vector<Scalar> by_row_;
    std::vector<Scalar> by_column_;
};

}  // namespace meander::detail
