/// Factorizing PMI, which is no operator: stored whole where it fits the budget, and sketched where it does not.
#pragma once

#include <algorithm>
#include <vector>

#include <meander/embed/detail/pmi_sketch.hpp>
#include <meander/linalg/dense_operator.hpp>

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

/// Makes the lower triangle equal the upper, from which it differs by rounding that the solver would notice.
inline void mirror(View<float> matrix, Workspace& workspace) {
    constexpr Index tile = 64;
    workspace.for_ranges(matrix.rows(), tile, [&](Index begin, Index end) {
        for (Index first = 0; first < end; first += tile) {
            for (Index i = begin; i < end; ++i) {
                for (Index j = first; j < std::min(first + tile, i); ++j) matrix(i, j) = matrix(j, i);
            }
        }
    });
}

}  // namespace detail

/// The result's `method` says whether it was exact or sketched.
template <Real Scalar = float, Walk W>
[[nodiscard]] Embedding<Scalar> factorize(const Pmi<W>& similarity, const FactorizeOptions& options = {}) {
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
