#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <meander/core/options.hpp>
#include <meander/graph/graph.hpp>
#include <meander/graph/named_vectors.hpp>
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

constexpr std::array<std::string_view, 4> names_of(EmbedMethod) {
    return {"exact", "sketch", "sampling", "multiscale"};
}

template <Real Scalar = float>
struct Embedding {
    /// One row per node; for a directed graph, the nodes as sources. A factorization gives scale * Q sqrt(|values|) for
    /// the similarity's eigenvectors or left singular vectors Q.
    Matrix<Scalar> vectors{};
    /// For a directed walk, the nodes as targets. Otherwise empty.
    Matrix<Scalar> targets{};
    /// Each column's strength, largest first: its share of the variance in a multiscale embedding, and the similarity's
    /// eigenvalue or singular value in a factorization. Empty after sampling.
    Vector<double> values{};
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
    /// Of the rows, if they were made from a graph.
    NodeNames names{};

    /// The vector of the node with this id.
    template <NodeId Id>
    [[nodiscard]] auto of(const Id& id) const {
        return vectors.row(names.at(concat(id)));
    }
};

/// The rows as they are written: for a directed graph, each node's source and target side by side.
template <Real Scalar>
[[nodiscard]] NamedVectors<Scalar> named_vectors(Embedding<Scalar> embedding) {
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

namespace detail {

/// The graph under a walk, or under a similarity of one; null if there is none.
template <std::copy_constructible T>
[[nodiscard]] const Graph* graph_under([[maybe_unused]] const T& built) {
    if constexpr (requires { built.graph(); }) {
        return &built.graph();
    } else if constexpr (requires { built.walk(); }) {
        return graph_under(built.walk());
    } else if constexpr (requires { built.jumps(); }) {
        return graph_under(built.jumps());
    } else {
        return nullptr;
    }
}

template <Real Scalar, std::copy_constructible T>
[[nodiscard]] Embedding<Scalar> named_after(const T& built, Embedding<Scalar> embedding) {
    if (const Graph* const graph = graph_under(built)) embedding.names = graph->names();
    return embedding;
}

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
