#pragma once

#include <cstdint>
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
    sampling
};

template <Real Scalar = float>
struct Embedding {
    /// One row per node: scale * Q sqrt(|values|) for the similarity's eigenvectors Q. For a directed walk, these are
    /// the nodes as sources, from the left singular vectors.
    Matrix<Scalar> vectors{};
    /// For a directed walk, the nodes as targets. Otherwise empty.
    Matrix<Scalar> targets{};
    /// The similarity's eigenvalues or singular values, one per column, largest first. Empty after sampling.
    Eigen::VectorXd values{};
    /// Dot products of the vectors are scale^2 times the similarity.
    double scale = 1;
    /// For the exact method, the largest measured residual of a column, relative to its value.
    double residual = 0;
    EmbedMethod method = EmbedMethod::exact;
};

/// The similarity as the embedding approximates it, for ranking and evaluation. A column whose value is negative
/// counts negatively, so factorize with Select::largest_magnitude. Move the embedding in to save a copy.
template <Real Scalar>
[[nodiscard]] DotProducts link_scores(Embedding<Scalar> embedding) {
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
