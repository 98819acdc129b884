/// Factorizing PMI, which is no operator: stored, sparsely if it can be, where it fits the budget, and sketched where
/// it does not.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/embed/detail/pmi_sketch.hpp>
#include <meander/linalg/detail/dense_operator.hpp>

namespace meander {
namespace detail {

inline bool pmi_fits(Index nodes, double bytes) {
    return 4 * static_cast<double>(nodes) * static_cast<double>(nodes) <= bytes;
}

template <Walk W>
void fill_pmi(const Pmi<W>& similarity, View<float> matrix, const ProgressCallback& progress, Workspace& workspace) {
    constexpr Index width = 32;
    const std::vector<Node> nodes = all_nodes(similarity.size());
    std::vector<double> least(ceil_div(similarity.size(), width));
    for_each_with_progress(std::ssize(least), workspace, progress, "similarity", [&](Index block, Workspace& local) {
        const Scratch<float> ratios(local, matrix.rows(), std::min(width, matrix.cols() - block * width));
        similarity.template ratios<false>(std::span(nodes).subspan(block * width, ratios.cols()), 1, ratios, local);
        least[block] = similarity.template least_ratio_in<float>(ratios);
        copy(ratios, matrix.middle_cols(block * width, ratios.cols()), local);
    });
    if (!least.empty())
        similarity.take_logarithm(matrix, nodes, *std::min_element(least.begin(), least.end()), workspace);
}

/// PMI as a sparse matrix on top of its floor, for a walk that joins few pairs.
class SparsePmi {
public:
    /// `visited` has a 1 for each node whose row is not zero.
    SparsePmi(const std::shared_ptr<const SparseMatrix>& above_floor, double floor, std::vector<double> visited);

    [[nodiscard]] Index size() const { return std::ssize(visited_); }

    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        multiply(rows_, in, out, workspace);
    }

    template <Real Scalar>
    void apply_transpose(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        multiply(columns_, in, out, workspace);
    }

private:
    template <Real Scalar>
    void multiply(const SparseOperator& matrix, ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const;

    SparseOperator columns_;
    SparseOperator rows_;
    double floor_;
    std::vector<double> visited_;
};

/// Nothing if the walk joins more than a sixteenth of the pairs.
template <Walk W>
std::optional<SparsePmi> sparse_pmi(const Pmi<W>& similarity, const ProgressCallback& progress, Workspace& workspace) {
    constexpr Index width = 32;
    const Index n = similarity.size();
    const std::vector<Node> nodes = Random(0).permutation(n);
    std::vector<std::vector<std::pair<Node, float>>> columns(n);
    std::vector<double> least(ceil_div(n, width));
    const std::array<float, width> zeros{};
    const auto collect = [&](Index block, Workspace& local) {
        const Scratch<float> ratios(local, n, std::min(width, n - block * width));
        const std::span<const Node> own = std::span(nodes).subspan(block * width, ratios.cols());
        similarity.template ratios<false>(own, 1, ratios, local);
        least[block] = std::numeric_limits<double>::max();
        for (Node i = 0; i < n; ++i) {
            if (std::memcmp(ratios.row(i), zeros.data(), ratios.cols() * sizeof(float)) == 0) continue;
            least[block] = std::min(least[block], similarity.template least_ratio_in<float>(ratios.middle_rows(i, 1)));
            for (Index j = 0; j < ratios.cols(); ++j) {
                if (ratios(i, j) > 0) columns[own[j]].emplace_back(i, ratios(i, j));
            }
        }
    };
    if (n < 16 * width) return std::nullopt;
    collect(0, workspace);
    Index sampled = 0;
    for (const auto& column : columns) sampled += std::ssize(column);
    if (16 * sampled > width * n) return std::nullopt;
    for_each_with_progress(std::ssize(least) - 1, workspace, progress, "similarity",
                           [&](Index block, Workspace& local) { collect(block + 1, local); });

    const double cut = std::ranges::min(least);
    const auto matrix = std::make_shared<SparseMatrix>(n, n);
    for (Index v = 0; v < n; ++v) {
        matrix->startVec(v);
        for (const auto& [u, ratio] : std::exchange(columns[v], {})) {
            if (ratio > cut) matrix->insertBack(v, u) = std::log(ratio / cut);
        }
    }
    matrix->finalize();
    // Rounding leaves the two triangles a little apart, which the solver would notice.
    if (W::reversible) *matrix = 0.5 * (*matrix + SparseMatrix(matrix->transpose()));
    std::vector<double> visited;
    for (const double share : similarity.walk().stationary()) visited.push_back(share > 0 ? 1 : 0);
    return SparsePmi(matrix, similarity.floor() == PmiFloor::zero ? 0 : std::log(cut), std::move(visited));
}

/// Makes the lower triangle equal the upper, from which it differs by rounding that the solver would notice.
void mirror(View<float> matrix, Workspace& workspace);

}  // namespace detail

/// The result's `method` says whether it was exact or sketched.
template <Real Scalar = float, Walk W>
[[nodiscard]] Embedding<Scalar> factorize(const Pmi<W>& similarity, const FactorizeOptions& options = {}) {
    const ProgressScope scope(options.progress);
    const Index n = similarity.size();
    detail::require_options(options, n);
    Workspace workspace(options.threads);
    similarity.require_signal(workspace);
    if (!detail::pmi_fits(n, options.memory_budget)) {
        Embedding<Scalar> embedding = detail::embedding_from(
            detail::sketch_factors<Scalar>(similarity, options, workspace), n, options, workspace);
        embedding.method = EmbedMethod::sketch;
        return detail::named_after(similarity, std::move(embedding));
    }
    if (const std::optional<detail::SparsePmi> sparse = detail::sparse_pmi(similarity, options.progress, workspace))
        return detail::named_after(similarity,
                                   detail::factorize_operator<Scalar, W::reversible>(*sparse, options, workspace));
    detail::require_memory(4 * static_cast<double>(n) * static_cast<double>(n), "exact PMI",
                           "lower the memory budget, so that it is sketched");
    const detail::Scratch<float> storage(workspace, n, detail::round_up(n, 16));
    const View<float> matrix = storage.left_cols(n);
    detail::fill_pmi(similarity, matrix, options.progress, workspace);
    if (W::reversible) detail::mirror(matrix, workspace);
    return detail::named_after(similarity, detail::factorize_operator<Scalar, W::reversible>(
                                               detail::DenseOperator(matrix), options, workspace));
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/embed/detail/factorize_pmi.ipp>
#endif
