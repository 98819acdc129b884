/// Embedding by factorization: the vectors whose dot products best approximate a similarity.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include <meander/embed/embedding.hpp>
#include <meander/linalg/svd.hpp>
#include <meander/similarity/similarity.hpp>

namespace meander {

struct FactorizeOptions {
    /// Columns of the result. Time and memory grow a little faster than this.
    Index dimensions = 128;
    /// By value, dot products approximate the similarity, and a value that is not positive gives a column of zeros.
    /// By magnitude, negative values are kept, which link_scores needs: on a user-item graph they are half of all.
    Select select = Select::largest_value;
    /// Scale the vectors, by one number, to a root mean square of 1. Raw ones can be so small that a regularised
    /// classifier ignores them.
    bool rescale = true;
    /// The residual of each eigenpair, relative to its value. The default gives values to better than 1e-4.
    double tolerance = detail::default_tolerance;
    /// An earlier embedding's vectors (its targets, if it has them), with a row for each node. The solver starts from
    /// them, and each column takes the sign that agrees with the earlier one. Borrowed for the call.
    View<const float> start{};
    /// In bytes. PMI is factorized exactly if its 4 n^2 bytes fit in this, and is sketched otherwise.
    double memory_budget = 2e9;
    std::uint64_t seed = 0;
    /// 0 for all cores. The result does not depend on it.
    int threads = 0;
    ProgressCallback progress{};
};

namespace detail {

inline void require_options(const FactorizeOptions& options, Index nodes) {
    require_dimensions(options.dimensions, nodes);
    require(options.start.cols() == 0 || options.start.rows() == nodes, "the starting embedding has ",
            options.start.rows(), " rows, but the graph has ", nodes, " nodes; match them with rows_by_name");
}

template <Real Scalar>
Matrix<Scalar> padded(Matrix<Scalar> vectors, Index cols, Workspace& workspace) {
    if (vectors.cols() == cols) return vectors;
    Matrix<Scalar> wider;
    wider.setZero(vectors.rows(), cols);
    copy(view(vectors), view(wider).left_cols(vectors.cols()), workspace);
    return wider;
}

/// From eigenpairs, with no left vectors, or from singular triplets. They may hold only some of the `nodes` rows.
template <Real Scalar>
Embedding<Scalar> embedding_from(SingularTriplets<Scalar> factors, Index nodes, const FactorizeOptions& options,
                                 Workspace& workspace) {
    Eigenpairs<Scalar>& pairs = factors.right;
    const Index found = std::ssize(pairs.values);
    Embedding<Scalar> embedding;
    std::vector<double> lengths(found);
    double energy = 0;
    for (Index j = 0; j < found; ++j) {
        const double kept = merit(pairs.values[j], options.select);
        if (kept <= 0) continue;
        lengths[j] = std::sqrt(kept);
        energy += kept;
        if (!pairs.residuals.empty()) embedding.residual = std::max(embedding.residual, pairs.residuals[j] / kept);
    }
    if (options.rescale && energy > 0)
        embedding.scale = std::sqrt(static_cast<double>(nodes * options.dimensions) / energy);
    std::vector<double> agreement(std::min(found, options.start.cols()));
    for (Index i = 0; i < options.start.rows(); ++i) {
        for (Index j = 0; j < std::ssize(agreement); ++j) agreement[j] += options.start(i, j) * pairs.vectors(i, j);
    }
    agreement.resize(found);
    for (Index j = 0; j < found; ++j) lengths[j] *= agreement[j] < 0 ? -embedding.scale : embedding.scale;

    // Dimensions beyond the number of nodes have the value zero, and stand where zero sorts.
    const auto first_negative = std::find_if(pairs.values.begin(), pairs.values.end(),
                                             [&](double value) { return merit(value, options.select) < 0; });
    pairs.values.insert(first_negative, options.dimensions - found, 0.0);
    embedding.values.resize(options.dimensions);
    std::copy(pairs.values.begin(), pairs.values.end(), embedding.values.data());

    scale_columns(view(pairs.vectors), lengths, workspace);
    embedding.vectors = padded(std::move(pairs.vectors), options.dimensions, workspace);
    if (factors.left.size() > 0) {
        scale_columns(view(factors.left), lengths, workspace);
        embedding.targets =
            std::exchange(embedding.vectors, padded(std::move(factors.left), options.dimensions, workspace));
    }
    return embedding;
}

template <Real Scalar, bool Symmetric, TransposableOperator Op>
Embedding<Scalar> factorize_operator(const Op& op, const FactorizeOptions& options, Workspace& workspace) {
    const EigenOptions request{.count = std::min<Index>(options.dimensions, op.size()),
                               .select = options.select,
                               .tolerance = options.tolerance,
                               .guess = options.start,
                               .seed = options.seed,
                               .progress = options.progress};
    if constexpr (Symmetric) {
        return embedding_from<Scalar>({.right = eigenpairs<Scalar, Expect::many>(op, request, workspace), .left = {}},
                                      op.size(), options, workspace);
    } else {
        return embedding_from(singular_triplets<Scalar>(op, request, workspace), op.size(), options, workspace);
    }
}

}  // namespace detail

/// Embeds by the leading eigenpairs of a similarity, or by its singular vectors if it is not symmetric.
/// PMI has its own overload, in factorize_pmi.hpp.
template <Real Scalar = float, class S>
    requires requires { S::symmetric; }
[[nodiscard]] Embedding<Scalar> factorize(const S& similarity, const FactorizeOptions& options = {}) {
    static_assert(TransposableOperator<S>,
                  "factorize needs a similarity that is an operator, or PMI with <meander/embed/factorize_pmi.hpp>. A "
                  "second-order walk such as node2vec's has no matrix: use embed_by_sampling");
    detail::require_options(options, similarity.size());
    const ProgressScope scope(options.progress);
    Workspace workspace(options.threads);
    if constexpr (requires { similarity.require_signal(workspace); }) similarity.require_signal(workspace);
    return detail::named_after(similarity,
                               detail::factorize_operator<Scalar, S::symmetric>(similarity, options, workspace));
}

}  // namespace meander
