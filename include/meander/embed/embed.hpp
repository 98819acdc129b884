/// The short way from a graph to vectors.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include <meander/embed/detail/align.hpp>
#include <meander/embed/detail/blend.hpp>
#include <meander/embed/detail/tamed_graph.hpp>
#include <meander/embed/factorize.hpp>
#include <meander/embed/multiscale.hpp>
#include <meander/graph/transform.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/walk/signed.hpp>
#include <meander/walk/standard.hpp>

namespace meander {

struct EmbedOptions {
    /// Columns of the result; for a directed graph, of its sources and of its targets.
    Index dimensions = 128;
    /// Setting any of these four asks for the exact factorization of the autocovariance, on an undirected graph
    /// without negative weights. See MarkovTime and FactorizeOptions for their defaults and what each one trades.
    std::optional<int> time{};
    std::optional<bool> average{};
    std::optional<bool> rescale{};
    std::optional<double> tolerance{};
    /// Of the multiscale embedding's sum. Unless given, until the walk has mixed.
    std::optional<int> steps{};
    /// An earlier embedding's vectors (its targets, if it has them), with a row for each node, which the result should
    /// agree with. A multiscale embedding is rotated onto them. Borrowed for the call.
    View<const float> start{};
    std::uint64_t seed = 0;
    /// 0 for all cores. The result does not depend on it.
    int threads = 0;
    ProgressCallback progress{};
};

namespace detail {

inline MarkovTime<int> markov_time(const EmbedOptions& options) {
    return {.time = options.time.value_or(MarkovTime<int>().time), .average = options.average.value_or(false)};
}

inline FactorizeOptions factorize_options(const EmbedOptions& options) {
    return run_as<FactorizeOptions>(options, {.dimensions = options.dimensions,
                                              .rescale = options.rescale.value_or(true),
                                              .tolerance = options.tolerance.value_or(default_tolerance),
                                              .start = options.start});
}

/// From a node's name, so that its vector depends little on the order of the others or on their number.
inline std::uint64_t random_key(std::string_view name, int side = 0) {
    std::uint64_t key = name.size() + (side == 0 ? 0 : scramble(1));
    for (const char c : name) key = (key ^ static_cast<unsigned char>(c)) * 0x9e3779b97f4a7c15;
    return key;
}

inline std::vector<std::uint64_t> random_keys(const Graph& graph) {
    std::vector<std::uint64_t> keys;
    for (Node u = 0; u < graph.size(); ++u) {
        const std::uint64_t key = random_key(graph.names()[u], graph.names().side(u));
        keys.push_back(key);
        if (graph.directed()) keys.push_back(~key);
    }
    return keys;
}

template <Real Scalar>
Embedding<Scalar> embed_tamed(const Graph& graph, std::span<const std::uint64_t> keys, const EmbedOptions& options) {
    // Without negative weights, the signed walk is the standard one.
    const auto on = [&](const Graph& walked, Index dimensions, std::optional<int> steps, ProgressCallback progress) {
        auto own =
            run_as<MultiscaleEmbeddingOptions>(options, {.dimensions = dimensions, .steps = steps, .keys = keys});
        own.progress = std::move(progress);
        return multiscale_embedding<Scalar>(signed_walk(walked), own);
    };
    if (!graph.negative_edge()) return on(graph, options.dimensions, options.steps, options.progress);

    // Where signs conflict, a signed walk cancels itself, and who deals with whom is lost. So the walk that ignores
    // them has a part too: the lesser one, which leaves foes further apart than strangers.
    constexpr double signed_share = 0.65;
    const Index width = std::max(options.dimensions, Strip::width);
    require_dimensions(2 * width, graph.size());
    const Embedding<Scalar> contacts = on(without_signs(graph), width, std::nullopt, part_of(options.progress, 0, 2));
    Workspace workspace(options.threads);
    return blend(on(graph, width, options.steps, part_of(options.progress, 1, 2)), contacts, signed_share,
                 options.dimensions, workspace);
}

/// From a row for each role of each node to sources and targets.
template <Real Scalar>
void separate_roles(Embedding<Scalar>& embedding, Workspace& workspace) {
    const Index dimensions = embedding.vectors.cols();
    const View<const Scalar> both(embedding.vectors.data(), embedding.vectors.rows() / 2, 2 * dimensions);
    embedding.targets = converted<Scalar>(both.middle_cols(dimensions, dimensions), workspace);
    embedding.vectors = converted<Scalar>(both.left_cols(dimensions), workspace);
    for (Index u = 0; u < both.rows(); ++u) embedding.target_prominence.push_back(embedding.prominence[2 * u + 1]);
    for (Index u = 0; u < both.rows(); ++u) embedding.prominence[u] = embedding.prominence[2 * u];
    embedding.prominence.resize(both.rows());
}

}  // namespace detail

/// The multiscale embedding of any graph: weighted, signed or directed. Row i belongs to graph.names()[i], and an
/// isolated node gets the zero vector.
template <Real Scalar = float>
[[nodiscard]] Embedding<Scalar> embed(const Graph& graph, const EmbedOptions& options = {}) {
    if (options.time || options.average || options.rescale || options.tolerance) {
        return factorize<Scalar>(autocovariance(standard_walk(graph), detail::markov_time(options)),
                                 detail::factorize_options(options));
    }
    detail::require_options(detail::factorize_options(options), graph.size());
    require(options.start.cols() == 0 || options.start.cols() == options.dimensions, "the starting embedding has ",
            options.start.cols(), " dimensions, not ", options.dimensions);
    detail::require_finite(options.start, "the starting embedding");
    Embedding<Scalar> embedding =
        detail::embed_tamed<Scalar>(detail::tamed(graph, options.threads), detail::random_keys(graph), options);
    embedding.names = graph.names();
    Workspace workspace(options.threads);
    if (graph.directed()) detail::separate_roles(embedding, workspace);
    if (options.start.cols() > 0) detail::align(embedding, options.start, workspace);
    return embedding;
}

/// Embeds a symmetric matrix. The vectors are floats if its entries are, and otherwise doubles.
template <EigenSparse Adjacency,
          Real Scalar = std::conditional_t<std::same_as<typename Adjacency::Scalar, float>, float, double>>
[[nodiscard]] Embedding<Scalar> embed(const Adjacency& adjacency, const EmbedOptions& options = {}) {
    return embed<Scalar>(Graph(adjacency, {}, Direction::undirected, options.threads), options);
}

}  // namespace meander
