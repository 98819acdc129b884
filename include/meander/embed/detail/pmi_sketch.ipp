#pragma once

#include <meander/embed/detail/pmi_sketch.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/linalg/detail/matrix_function.hpp>

namespace meander::detail {

MEANDER_API StreamedBasis::StreamedBasis(std::span<const double> pi, Index rank, Index columns)
    : rank_(rank),
      storage_(allocate_matrix<float>(std::ssize(pi), rank + batch)),
      constant_(pi.size()),
      offsets_(columns) {
    coordinates_.setZero(columns, rank + batch);
    const auto visited =
        static_cast<double>(std::count_if(pi.begin(), pi.end(), [](double share) { return share > 0; }));
    for (std::size_t u = 0; u < pi.size(); ++u) constant_[u] = pi[u] > 0 ? 1 / std::sqrt(visited) : 0;
}

MEANDER_API void StreamedBasis::absorb(View<float> fresh, Index first, Workspace& workspace) {
    // The floor puts so much into the constant direction that it is kept apart, or it would drown the rest.
    const std::vector<double> along = weighted_column_sums<float>(constant_, fresh, workspace);
    for_rows(fresh.rows(), fresh.cols(), workspace, [&](Index i) {
        for (Index j = 0; j < fresh.cols(); ++j) fresh(i, j) -= static_cast<float>(constant_[i] * along[j]);
    });
    const Index total = held_ + fresh.cols();
    const View<float> all = view(storage_).left_cols(total);
    Matrix<double> gram;
    gram.setZero(total, total);
    copy(view(cross_product<float>(all, fresh, workspace)), view(gram).middle_cols(held_, fresh.cols()), workspace);
    for (Index j = 0; j < held_; ++j) gram(j, j) = squares_[j];
    for (Index j = 0; j < fresh.cols(); ++j) {
        offsets_[first + j] = along[j];
        for (Index i = 0; i < coordinates_.rows(); ++i) coordinates_(i, held_ + j) = i == first + j ? 1 : 0;
    }

    const SmallEigensolver small(gram);
    held_ = std::min(rank_, total);
    const std::vector<Index> kept = most_wanted(small.values(), Select::largest_value, held_);
    const Matrix<double> rotation = small.vectors(kept, workspace);
    multiply_in_place(all, converted<float>(view(rotation), workspace), workspace);
    multiply_in_place(view(coordinates_).left_cols(total), rotation, workspace);
    squares_.clear();
    for (const Index position : kept) squares_.push_back(small.values()[position]);
}

MEANDER_API void StreamedBasis::finish(Workspace& workspace) {
    while (held_ > 0 && squares_[held_ - 1] <= 1e-6 * squares_[0]) --held_;
    std::vector<double> factors(held_);
    for (Index j = 0; j < held_; ++j) factors[j] = std::sqrt(squares_[j]);
    scale_columns(view(coordinates_).left_cols(held_), factors, workspace);
    for (double& factor : factors) factor = 1 / factor;
    scale_columns(view(storage_).left_cols(held_), factors, workspace);
    for (Index i = 0; i < storage_.rows(); ++i) storage_(i, held_) = static_cast<float>(constant_[i]);
    for (Index i = 0; i < coordinates_.rows(); ++i) coordinates_(i, held_) = offsets_[i];
    ++held_;
    workspace.trim();
}

MEANDER_API Matrix<double> fit_core(const StreamedBasis& left, const StreamedBasis& right, const ColumnSample& sample,
                                    Workspace& workspace) {
    const View<const float> basis = right.vectors();
    Matrix<double> sampled;
    sampled.setZero(sample.columns(), basis.cols());
    for (Index k = 0; k < std::ssize(sample.nodes); ++k) {
        for (Index j = 0; j < basis.cols(); ++j) sampled(k / sample.group, j) += basis(sample.nodes[k], j);
    }
    // The floor is in a summed column once, not once for each member.
    for (Index i = 0; i < sampled.rows(); ++i)
        sampled(i, basis.cols() - 1) /= static_cast<double>(sample.of_columns(i, 1).size());

    const auto inverse = [](double value, double largest) { return 1 / (value + 1e-9 * largest); };
    Matrix<double> core = cross_product<double>(left.coordinates(), sampled, workspace);
    multiply_in_place(
        view(core), matrix_function(cross_product<double>(sampled, sampled, workspace), inverse, workspace), workspace);
    return core;
}

}  // namespace meander::detail
