/// Node features as the input of a first layer: scaled alike whatever their units, and held sparsely or densely.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <meander/graph/features.hpp>
#include <meander/linalg/compressed.hpp>
#include <meander/nn/layers.hpp>

namespace meander {

/// An entry becomes (entry - shift) * factor. Dense features, such as measurements, are standardised; sparse ones, such
/// as words, have no shifts and so stay sparse.
struct FeatureScaling {
    std::vector<double> shifts{};
    std::vector<double> factors{};
    /// Of the columns, if they had any.
    NodeNames names{};

    [[nodiscard]] bool sparse() const { return shifts.empty(); }

    [[nodiscard]] static FeatureScaling of(const Features& features) {
        require(features.size() * features.width() > 0, "there are no features");
        // Each column gets a row of weights, with their gradients and moments.
        require_memory(1024 * static_cast<double>(features.width()),
                       concat("a model of ", features.width(), " features"), "use fewer");
        FeatureScaling scaling{.factors = features.column_factors(), .names = features.column_names()};
        if (4 * features.matrix()->nonZeros() < features.size() * features.width()) return scaling;
        // The columns' factors keep the squares from overflowing.
        const auto sum_by_column = [&](const auto& term) {
            std::vector<double> sums(features.width());
            for (Index i = 0; i < features.size(); ++i) {
                for (SparseMatrix::InnerIterator entry(*features.matrix(), i); entry; ++entry)
                    sums[entry.col()] += term(entry.value() * scaling.factors[entry.col()], entry.col()) /
                                         static_cast<double>(features.size());
            }
            return sums;
        };
        const std::vector<double> present = sum_by_column([](double, Index) { return 1.0; });
        const std::vector<double> means = sum_by_column([](double value, Index) { return value; });
        const std::vector<double> squares =
            sum_by_column([&](double value, Index j) { return std::pow(value - means[j], 2); });
        for (Index j = 0; j < features.width(); ++j) {
            const double absent = std::round((1 - present[j]) * static_cast<double>(features.size())) /
                                  static_cast<double>(features.size());
            const double deviation = std::sqrt(squares[j] + absent * means[j] * means[j]);
            scaling.shifts.push_back(means[j] / scaling.factors[j]);
            scaling.factors[j] = deviation > 1e-9 ? scaling.factors[j] / deviation : 0;
        }
        return scaling;
    }

    void require_width(const Features& features) const {
        require(features.width() == std::ssize(factors), "the model takes ", factors.size(),
                " features, but there are ", features.width());
    }

    template <Real Scalar>
    [[nodiscard]] Matrix<Scalar> dense(const Features& features, Workspace& workspace) const {
        require_width(features);
        Matrix<Scalar> rows = allocate_matrix<Scalar>(features.size(), features.width());
        for_rows(rows.rows(), rows.cols(), workspace, [&](Index i) {
            const auto set = [&](Index j, double value) {
                rows(i, j) = static_cast<Scalar>((value - (sparse() ? 0 : shifts[j])) * factors[j]);
            };
            for (Index j = 0; j < rows.cols(); ++j) set(j, 0);
            for (SparseMatrix::InnerIterator entry(*features.matrix(), i); entry; ++entry)
                set(entry.col(), entry.value());
        });
        return rows;
    }
};

/// Sparse rows get the length 1, and dense ones have that length on average.
template <Real Scalar>
class FeatureInput {
public:
    FeatureInput(const Features& features, const FeatureScaling& scaling, Workspace& workspace)
        : size_(features.size()), width_(features.width()), sparse_(scaling.sparse()) {
        scaling.require_width(features);
        if (!sparse_) {
            dense_ = scaling.dense<Scalar>(features, workspace);
            combine(1 / std::sqrt(width_), dense_, 0, dense_, view(dense_), workspace);
            return;
        }
        for (Index i = 0; i < size_; ++i, rows_.end_row()) {
            const std::span<const Node> columns = features.columns(i);
            const auto scaled = [&](std::size_t e) { return features.values(i)[e] * scaling.factors[columns[e]]; };
            double square = 1e-300;
            for (std::size_t e = 0; e < columns.size(); ++e) square += scaled(e) * scaled(e);
            const double length = std::sqrt(square);
            for (std::size_t e = 0; e < columns.size(); ++e)
                rows_.add(columns[e], static_cast<Scalar>(scaled(e) / length));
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
        if (rate > 0) dropout(view(dropped_ = dense_), rate, seed, workspace);
        multiply(rate > 0 ? dropped_ : dense_, weight.value, out, workspace);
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
                         values[e] = detail::unless_dropped(whole[e] * scale, key + row * 0x2545f491U, column, bound);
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

}  // namespace meander
