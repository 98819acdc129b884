#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <string_view>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>
#include <meander/graph/named_vectors.hpp>
#include <meander/linalg/detail/model_checks.hpp>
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
        return vectors.row(names.at(detail::concat(id)));
    }
};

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

template <Real Scalar>
void require_valid(const Embedding<Scalar>& embedding) {
    const Index rows = embedding.vectors.rows();
    const Index cols = embedding.vectors.cols();
    const auto none_or = [](Index size, Index wanted) { return size == 0 || size == wanted; };
    require_model(
        embedding.targets.size() == 0 || (embedding.targets.rows() == rows && embedding.targets.cols() == cols),
        "its targets differ in shape from its vectors");
    require_model(none_or(embedding.values.size(), cols), "it needs a value for each column");
    require_model(none_or(embedding.names.size(), rows) && none_or(std::ssize(embedding.prominence), rows) &&
                      none_or(std::ssize(embedding.target_prominence), rows),
                  "it needs a name and a prominence for each row");
}

}  // namespace detail

/// The rows as they are written: for a directed graph, each node's source and target side by side.
template <Real Scalar>
[[nodiscard]] NamedVectors<Scalar> named_vectors(Embedding<Scalar> embedding);

/// The similarity as the embedding approximates it, for ranking and evaluation. A column whose value is negative
/// counts negatively, so factorize with Select::largest_magnitude. For a multiscale embedding it is the cosine times
/// the root of both degrees. Move the embedding in to save a copy.
template <Real Scalar>
[[nodiscard]] DotProducts link_scores(Embedding<Scalar> embedding);

namespace detail {

void require_dimensions(Index dimensions, Index nodes);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/embed/detail/embedding.ipp>
#endif
