/// An approximate factorization of PMI in O(nodes x dimensions) memory.
///
/// A few thousand exact columns, drawn at random, stream through an incremental SVD (Brand, 2002), which yields a
/// basis for the similarity's leading directions; the same columns then give the similarity within that basis, by
/// least squares. Where walks reach few nodes, single columns would miss most of the graph, so each sampled column is
/// the sum of several, which then hardly overlap.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/embed/factorize.hpp>
#include <meander/linalg/detail/small_eigen.hpp>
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

    StreamedBasis(std::span<const double> pi, Index rank, Index columns);

    void absorb(View<float> fresh, Index first, Workspace& workspace);

    void finish(Workspace& workspace);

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
Matrix<double> fit_core(const StreamedBasis& left, const StreamedBasis& right, const ColumnSample& sample,
                        Workspace& workspace);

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

#ifndef MEANDER_COMPILED
#include <meander/embed/detail/pmi_sketch.ipp>
#endif
