#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <meander/embed/detail/align.hpp>
#include <meander/embed/detail/blend.hpp>
#include <meander/embed/detail/tamed_graph.hpp>
#include <meander/embed/embed.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/embed/multiscale.hpp>
#include <meander/graph/transform.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/walk/signed.hpp>
#include <meander/walk/standard.hpp>

namespace meander {
namespace detail {

MEANDER_API FactorizeOptions factorize_options(const EmbedOptions& options) {
    return run_as<FactorizeOptions>(options, {.dimensions = options.dimensions,
                                              .rescale = options.rescale.value_or(true),
                                              .tolerance = options.tolerance.value_or(default_tolerance),
                                              .start = options.start});
}

MEANDER_API std::uint64_t random_key(std::string_view name, int side) {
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

MEANDER_API Index columns_for(Index dimensions, const Graph& graph) {
    if (!graph.directed()) return dimensions;
    if (dimensions % 2 != 0)
        throw UnusedOption("in a directed graph, `dimensions` must be even: half as source and half as target");
    return dimensions / 2;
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

template <Real Scalar>
Embedding<Scalar> embed(const Graph& graph, const EmbedOptions& options) {
    const bool published = !detail::first_unused(options, EmbedOptions::on_multiscale).empty();
    detail::check_options(options, {{published, EmbedOptions::on_published}});
    const ProgressScope scope(options.progress);
    if (published) {
        return factorize<Scalar>(autocovariance(standard_walk(graph), detail::markov_time(options)),
                                 detail::factorize_options(options));
    }
    EmbedOptions by_role = options;
    by_role.dimensions = detail::columns_for(options.dimensions, graph);
    detail::require_options(detail::factorize_options(by_role), graph.size());
    detail::require(options.start.cols() == 0 || options.start.cols() == by_role.dimensions,
                    "the starting embedding has ", options.start.cols(), " dimensions, not ", by_role.dimensions);
    detail::require_finite(options.start, "the starting embedding");
    Embedding<Scalar> embedding =
        detail::embed_tamed<Scalar>(detail::tamed(graph, options.threads), detail::random_keys(graph), by_role);
    embedding.names = graph.names();
    Workspace workspace(options.threads);
    if (graph.directed()) detail::separate_roles(embedding, workspace);
    if (options.start.cols() > 0) detail::align(embedding, options.start, workspace);
    return embedding;
}

}  // namespace meander

#ifdef MEANDER_COMPILED
namespace meander {

template Embedding<float> embed<float>(const Graph& graph, const EmbedOptions& options);
template Embedding<double> embed<double>(const Graph& graph, const EmbedOptions& options);

}  // namespace meander
#endif
