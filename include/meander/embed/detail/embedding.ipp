#pragma once

#include <cmath>
#include <span>
#include <utility>

#include <Eigen/Core>

#include <meander/core/options.hpp>
#include <meander/embed/embedding.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API void require_dimensions(Index dimensions, Index nodes) {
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

template <Real Scalar>
NamedVectors<Scalar> named_vectors(Embedding<Scalar> embedding) {
    detail::require_valid(embedding);
    const Index rows = embedding.vectors.rows();
    const Index cols = embedding.vectors.cols();
    NamedVectors<Scalar> named{embedding.names.size() == rows ? embedding.names : NodeNames::numbered(rows), {}};
    if (embedding.targets.size() == 0) {
        named.vectors.swap(embedding.vectors);
        return named;
    }
    Workspace workspace(1);
    named.vectors = detail::allocate_matrix<Scalar>(rows, 2 * cols);
    copy(view(embedding.vectors), view(named.vectors).left_cols(cols), workspace);
    copy(view(embedding.targets), view(named.vectors).middle_cols(cols, cols), workspace);
    return named;
}

template <Real Scalar>
DotProducts link_scores(Embedding<Scalar> embedding) {
    detail::require_valid(embedding);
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

#ifdef MEANDER_COMPILED
namespace meander {

template NamedVectors<float> named_vectors<float>(Embedding<float> embedding);
template NamedVectors<double> named_vectors<double>(Embedding<double> embedding);
template DotProducts link_scores<float>(Embedding<float> embedding);
template DotProducts link_scores<double>(Embedding<double> embedding);

}  // namespace meander
#endif
