#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <meander/similarity/dot_products.hpp>

namespace meander {

enum class EmbedMethod : std::uint8_t {
    /// A factorization of the similarity itself, to the tolerance.
    exact,
    /// A factorization of a random sketch, for a similarity that is neither an operator nor small enough to store.
    sketch,
    sampling,
    /// The default of embed: sums along the walk, with no similarity that is approximated.
    multiscale
};

template <Real Scalar = float>
struct Embedding {
    /// One row per node; for a directed graph, the nodes as sources. A factorization gives scale * Q sqrt(|values|) for
    /// the similarity's eigenvectors or left singular vectors Q.
    Matrix<Scalar> vectors{};
    /// For a directed walk, the nodes as targets. Otherwise empty.
    Matrix<Scalar> targets{};
    /// Each column's strength, largest first: its share of the variance in a multiscale embedding, and the similarity's
    /// eigenvalue or singular value in a factorization. Empty after sampling.
    Eigen::VectorXd values{};
    /// Dot products of the vectors are scale^2 times the similarity, or times their cosine if multiscale.
    double scale = 1;
    /// For the exact method, the largest measured residual of a column, relative to its value.
    double residual = 0;
    EmbedMethod method = EmbedMethod::exact;
    /// The number of steps that a multiscale embedding chose to sum.
    int steps = 0;
    /// Multiscale vectors have one length, so this keeps each node's degree, relative to the mean, for link_scores.
    std::vector<float> prominence{};
    std::vector<float> target_prominence{};
};

namespace detail {

inline void require_dimensions(Index dimensions, Index nodes) {
    require(dimensions >= 1, "dimensions must be at least 1, not ", dimensions);
    require_memory((static_cast<double>(nodes) + 4) * static_cast<double>(dimensions) * 8,
                   concat("an embedding of ", dimensions, " dimensions"), "ask for fewer");
}

template <Real Scalar>
void restore_lengths(View<Scalar> vectors, std::span<const float> prominence) {
    for (Index u = 0; u < std::min(vectors.rows(), std::ssize(prominence)); ++u) {
        const Scalar length = std::sqrt(prominence[u]);
        for (Index j = 0; j < vectors.cols(); ++j) vectors(u, j) *= length;
    }
}

}  // namespace detail

/// The similarity as the embedding approximates it, for ranking and evaluation. A column whose value is negative
/// counts negatively, so factorize with Select::largest_magnitude. For a multiscale embedding it is the cosine times
/// the root of both degrees. Move the embedding in to save a copy.
template <Real Scalar>
[[nodiscard]] DotProducts link_scores(Embedding<Scalar> embedding) {
    detail::restore_lengths(view(embedding.vectors), embedding.prominence);
    detail::restore_lengths(view(embedding.targets), embedding.target_prominence);
    std::vector<double> weights(embedding.vectors.cols(), 1 / (embedding.scale * embedding.scale));
    for (Index k = 0; k < embedding.values.size(); ++k) weights[k] *= embedding.values[k] < 0 ? -1 : 1;
    if constexpr (std::same_as<Scalar, float>) {
        return DotProducts(std::move(embedding.vectors), std::move(weights), std::move(embedding.targets));
    } else {
        return DotProducts(embedding.vectors.template cast<float>(), std::move(weights),
                           embedding.targets.template cast<float>());
    }
}

}  // namespace meander
