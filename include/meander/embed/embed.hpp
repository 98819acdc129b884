/// The short way from a graph to vectors: the standard walk, its autocovariance, and a factorization.
#pragma once

#include <cstdint>
#include <type_traits>

#include <meander/embed/factorize.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/walk/standard.hpp>

namespace meander {

/// See MarkovTime and FactorizeOptions for what each one trades.
struct EmbedOptions {
    Index dimensions = 128;
    int time = 3;
    bool average = false;
    bool rescale = true;
    double tolerance = default_tolerance;
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
};

namespace detail {

inline FactorizeOptions factorize_options(const EmbedOptions& options) {
    return {.dimensions = options.dimensions,
            .rescale = options.rescale,
            .tolerance = options.tolerance,
            .seed = options.seed,
            .threads = options.threads,
            .progress = options.progress};
}

}  // namespace detail

/// Row i of the result belongs to graph.names()[i]. An isolated node gets the zero vector.
template <Real Scalar = float>
[[nodiscard]] Embedding<Scalar> embed(const Graph& graph, const EmbedOptions& options = {}) {
    return factorize<Scalar>(autocovariance(standard_walk(graph), {.time = options.time, .average = options.average}),
                             detail::factorize_options(options));
}

/// Embeds a symmetric matrix of non-negative weights. The vectors are floats if its entries are, and otherwise doubles.
template <EigenSparse Adjacency,
          Real Scalar = std::conditional_t<std::same_as<typename Adjacency::Scalar, float>, float, double>>
[[nodiscard]] Embedding<Scalar> embed(const Adjacency& adjacency, const EmbedOptions& options = {}) {
    return embed<Scalar>(Graph(adjacency, {}, Direction::undirected, options.threads), options);
}

}  // namespace meander
