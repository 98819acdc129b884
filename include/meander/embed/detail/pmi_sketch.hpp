/// An approximate factorization of PMI in O(nodes x dimensions) memory.
///
/// A few thousand exact columns, drawn at random, stream through an incremental SVD (Brand, 2002), which yields a
/// basis for the similarity's leading directions; the same columns then give the similarity within that basis, by
/// least squares. Where walks reach few nodes, single columns would miss most of the graph, so each sampled column is
/// the sum of several, which then hardly overlap.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <meander/embed/factorize.hpp>
#include <meander/linalg/detail/matrix_function.hpp>
#include <meander/similarity/pmi.hpp>

namespace meander::detail {

struct ColumnSample {
    /// `group` consecutive nodes make a column.
    std::vector<Node> nodes;
    Index group = 1;

    [[nodiscard]] Index columns() const { return ceil_div(std::ssize(nodes), group); }
    [[nodiscard]] std::span<const Node> of_columns(Index first, Index count) const {
        return std::span(nodes).subspan(first * group, std::min(count * group, std::ssize(nodes) - first * group));
    }
};

template <Walk W>
ColumnSample sample_columns(const Pmi<W>& similarity, Index columns, std::uint64_t seed, Workspace& workspace) {
    constexpr double sightings_per_node = 100;
    // Not the stream that numbers a generated graph, which would put its hubs first.
    ColumnSample sample{.nodes = Random(seed, -4).permutation(similarity.size())};
    std::erase_if(sample.nodes, [&](Node node) { return similarity.walk().stationary()[node] == 0; });
    const Index visited = std::ssize(sample.nodes);
    if (visited <= columns) return sample;

    const Scratch<float> trial(workspace, similarity.size(), row_block);
    similarity.template ratios<false>(sample.of_columns(0, row_block), 1, trial, workspace);
    const auto reached = std::count_if(trial.row(0), trial.row(trial.rows()), [](float ratio) { return ratio > 0; });
    const double coverage = static_cast<double>(reached + 1) / static_cast<double>(row_block * visited);
    sample.group =
        std::min(ceil_div(visited, columns),
                 static_cast<Index>(std::ceil(sightings_per_node / coverage / static_cast<double>(columns))));
    sample.nodes.resize(std::min(visited, columns * sample.group));
    return sample;
}

/// The leading left singular vectors of the sampled columns, or rows, C.
class StreamedBasis {
public:
    template <bool Rows, Walk W>
    static StreamedBasis of(const Pmi<W>& similarity, const ColumnSample& sample, Index rank,
                            const ProgressCallback& progress, Workspace& workspace) {
        constexpr Index width = 32;
        StreamedBasis basis(similarity.walk().stationary(), rank, sample.columns());
        double least = 0;
        for (Index first = 0; first < sample.columns(); first += batch) {
            const View<float> fresh =
                view(basis.storage_).middle_cols(basis.held_, std::min(batch, sample.columns() - first));
            for (Index j = 0; j < fresh.cols(); j += width) {
                report(progress, "sketching", static_cast<double>(first + j) / static_cast<double>(sample.columns()));
                const Scratch<float> ratios(workspace, fresh.rows(), std::min(width, fresh.cols() - j));
                similarity.template ratios<Rows>(sample.of_columns(first + j, ratios.cols()), sample.group, ratios,
                                                 workspace);
                copy(ratios, fresh.middle_cols(j, ratios.cols()), workspace);
            }
            if (first == 0) least = similarity.template least_ratio_in<float>(fresh);
            similarity.take_logarithm(fresh, {}, least, workspace);
            basis.absorb(fresh, first, workspace);
        }
        basis.finish(workspace);
        return basis;
    }

    /// Orthonormal columns, Q.
    [[nodiscard]] View<const float> vectors() const { return view(storage_).left_cols(held_); }
    /// C^T Q
    [[nodiscard]] View<const double> coordinates() const { return view(coordinates_).left_cols(held_); }

private:
    static constexpr Index batch = 128;

    StreamedBasis(std::span<const double> pi, Index rank, Index columns)
        : rank_(rank),
          storage_(allocate_matrix<float>(std::ssize(pi), rank + batch)),
          constant_(pi.size()),
          offsets_(columns) {
        coordinates_.setZero(columns, rank + batch);
        const auto visited =
            static_cast<double>(std::count_if(pi.begin(), pi.end(), [](double share) { return share > 0; }));
        for (std::size_t u = 0; u < pi.size(); ++u) constant_[u] = pi[u] > 0 ? 1 / std::sqrt(visited) : 0;
    }

    void absorb(View<float> fresh, Index first, Workspace& workspace) {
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

    void finish(Workspace& workspace) {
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

    Index rank_;
    Index held_ = 0;
    /// While streaming, Q times the singular values, and room for a batch.
    Matrix<float> storage_;
    /// While streaming, the right singular vectors.
    Matrix<double> coordinates_;
    std::vector<double> squares_;
    std::vector<double> constant_;
    std::vector<double> offsets_;
};

/// The B for which left B right^T best reproduces the sampled columns.
inline Matrix<double> fit_core(const StreamedBasis& left, const StreamedBasis& right, const ColumnSample& sample,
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

template <Real Scalar>
Matrix<Scalar> expand(const StreamedBasis& basis, View<const double> coordinates, Workspace& workspace) {
    Matrix<float> vectors = allocate_matrix<float>(basis.vectors().rows(), coordinates.cols());
    multiply(basis.vectors(), converted<float>(coordinates, workspace), view(vectors), workspace);
    if constexpr (std::same_as<Scalar, float>) {
        return vectors;
    } else {
        return converted<Scalar>(view(vectors), workspace);
    }
}

template <Real Scalar, Walk W>
SingularTriplets<Scalar> sketch_factors(const Pmi<W>& similarity, const FactorizeOptions& options,
                                        Workspace& workspace) {
    // Selecting by value discards the negative directions, which can be half of the basis.
    const Index rank = round_up(std::min(2 * options.dimensions, similarity.size()), 16);
    require_memory(
        4.0 * static_cast<double>(similarity.size()) * static_cast<double>(2 * rank + 256) * (W::reversible ? 1 : 2),
        "sketching PMI", "ask for fewer dimensions");
    // On a small graph, columns are cheap.
    const Index columns = std::max<Index>(similarity.size() < 100'000 ? 4096 : 2048, 8 * rank);
    const ColumnSample sample = sample_columns(similarity, columns, options.seed, workspace);
    SingularTriplets<Scalar> factors{.right = {.vectors = Matrix<Scalar>(similarity.size(), 0)}, .left = {}};
    if (sample.nodes.empty()) return factors;

    const StreamedBasis left = StreamedBasis::of<false>(similarity, sample, rank, options.progress, workspace);
    if constexpr (W::reversible) {
        Matrix<double> core = fit_core(left, left, sample, workspace);
        combine(0.5, core, 0.5, transposed<double>(view(core)), view(core), workspace);
        const SmallEigensolver small(core);
        const std::vector<Index> kept =
            most_wanted(small.values(), options.select, std::min(options.dimensions, core.rows()));
        for (const Index position : kept) factors.right.values.push_back(small.values()[position]);
        factors.right.vectors = expand<Scalar>(left, small.vectors(kept, workspace), workspace);
    } else {
        const StreamedBasis right = StreamedBasis::of<true>(similarity, sample, rank, options.progress, workspace);
        const Matrix<double> core = fit_core(left, right, sample, workspace);
        const SmallEigensolver small(cross_product<double>(core, core, workspace));
        const std::vector<Index> kept =
            most_wanted(small.values(), Select::largest_value, std::min(options.dimensions, core.cols()));
        const Matrix<double> axes = small.vectors(kept, workspace);
        Matrix<double> images(core.rows(), axes.cols());
        multiply(core, axes, view(images), workspace);
        std::vector<double> inverses;
        for (const Index position : kept) {
            factors.right.values.push_back(std::sqrt(std::max(small.values()[position], 0.0)));
            inverses.push_back(factors.right.values.back() > 0 ? 1 / factors.right.values.back() : 0);
        }
        scale_columns(view(images), inverses, workspace);
        factors.right.vectors = expand<Scalar>(right, axes, workspace);
        factors.left = expand<Scalar>(left, images, workspace);
    }
    const std::vector<double> signs = canonical_signs<Scalar>(factors.right.vectors);
    scale_columns(view(factors.right.vectors), signs, workspace);
    scale_columns(view(factors.left), signs, workspace);
    return factors;
}

}  // namespace meander::detail
