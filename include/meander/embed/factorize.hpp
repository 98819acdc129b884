/// Embedding by factorization: the vectors whose dot products best approximate a similarity.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include <meander/embed/embedding.hpp>
#include <meander/linalg/eigensolver.hpp>

namespace meander {

struct FactorizeOptions {
    /// Columns of the result. Time and memory grow a little faster than this.
    Index dimensions = 128;
    /// By value, dot products approximate the similarity, and a value that is not positive gives a column of zeros.
    Select select = Select::largest_value;
    /// Scale the vectors, by one number, to a root mean square of 1. Raw ones can be so small that a regularised
    /// classifier ignores them.
    bool rescale = true;
    /// The residual of each eigenpair, relative to its value. The default gives values to better than 1e-4.
    double tolerance = default_tolerance;
    std::uint64_t seed = 0;
    /// 0 for all cores. The result does not depend on it.
    int threads = 0;
    ProgressCallback progress{};
};

namespace detail {

template <Real Scalar>
Embedding<Scalar> embedding_from(Eigenpairs<Scalar> pairs, const FactorizeOptions& options, Workspace& workspace) {
    const Index nodes = pairs.vectors.rows();
    const Index found = std::ssize(pairs.values);
    Embedding<Scalar> embedding;
    std::vector<double> lengths(found);
    double energy = 0;
    for (Index j = 0; j < found; ++j) {
        const double kept = merit(pairs.values[j], options.select);
        if (kept <= 0) continue;
        lengths[j] = std::sqrt(kept);
        energy += kept;
        embedding.residual = std::max(embedding.residual, pairs.residuals[j] / kept);
    }
    if (options.rescale && energy > 0)
        embedding.scale = std::sqrt(static_cast<double>(nodes * options.dimensions) / energy);
    for (double& length : lengths) length *= embedding.scale;
    scale_columns(view(pairs.vectors), lengths, workspace);

    // Dimensions beyond the number of nodes have the value zero, and stand where zero sorts.
    const auto first_negative = std::find_if(pairs.values.begin(), pairs.values.end(),
                                             [&](double value) { return merit(value, options.select) < 0; });
    pairs.values.insert(first_negative, options.dimensions - found, 0.0);
    embedding.values.resize(options.dimensions);
    std::copy(pairs.values.begin(), pairs.values.end(), embedding.values.data());
    if (found == options.dimensions) {
        embedding.vectors = std::move(pairs.vectors);
    } else {
        embedding.vectors.setZero(nodes, options.dimensions);
        copy(view(pairs.vectors), view(embedding.vectors).left_cols(found), workspace);
    }
    return embedding;
}

}  // namespace detail

/// Embeds by the leading eigenpairs of a symmetric similarity.
template <Real Scalar = float, LinearOperator S>
[[nodiscard]] Embedding<Scalar> factorize(const S& similarity, const FactorizeOptions& options = {}) {
    require(options.dimensions >= 1, "dimensions must be at least 1, not ", options.dimensions);
    require_memory(
        (static_cast<double>(similarity.size()) + 4) * static_cast<double>(options.dimensions) * sizeof(Scalar),
        concat("an embedding of ", options.dimensions, " dimensions"), "ask for fewer");
    Workspace workspace(options.threads);
    const EigenOptions request{.count = std::min<Index>(options.dimensions, similarity.size()),
                               .select = options.select,
                               .tolerance = options.tolerance,
                               .seed = options.seed,
                               .progress = options.progress};
    return detail::embedding_from(eigenpairs<Scalar>(similarity, request, workspace), options, workspace);
}

}  // namespace meander
