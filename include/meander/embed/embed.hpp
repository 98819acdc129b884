/// The short way from a graph to vectors.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include <meander/core/config.hpp>
#include <meander/embed/factorize.hpp>

namespace meander {

/// Setting `time`, `average`, `rescale` or `tolerance` asks for the exact factorization of the autocovariance, on an
/// undirected graph without negative weights.
struct EmbedOptions {
    Index dimensions = 128;
    std::optional<int> time{};
    std::optional<bool> average{};
    std::optional<bool> rescale{};
    std::optional<double> tolerance{};
    std::optional<int> steps{};
    /// An earlier embedding's vectors (its targets, if it has them), with a row for each node, which the result should
    /// agree with. A multiscale embedding is rotated onto them. Borrowed for the call.
    View<const float> start{};
    std::uint64_t seed = 0;
    /// 0 for all cores. The result does not depend on it.
    int threads = 0;
    ProgressCallback progress{};

    static constexpr Situation on_multiscale = "on the multiscale embedding";
    static constexpr Situation on_published = "on the published methods";
    static constexpr Situation with_preset = "with a `preset`, which sets it";
    static constexpr Situation with_trial = "with `choose_time`";

    // These four are EmbedRecipe's too.
    static constexpr Option dimensions_option{
        .name = "dimensions",
        .help = "Numbers for each node: 128, or 40 for pole. If directed, half are as source and half as target",
        .range = {1},
        .chosen = true};
    static constexpr Option time_option{.name = "time",
                                        .help = "Walk length of a similarity: 3, or 3.16 for pole",
                                        .range = markov_times,
                                        .chosen = true,
                                        .unused = {on_multiscale, with_trial}};
    static constexpr Option average_option{.name = "average",
                                           .help = "Average over all lengths up to the time",
                                           .chosen = true,
                                           .unused = {on_multiscale, with_preset}};
    static constexpr Option steps_option{
        .name = "steps",
        .help = "How many the multiscale embedding sums. By default, until the walk has mixed",
        .range = {1},
        .chosen = true,
        .unused = {on_published}};

    [[nodiscard]] OptionFields declared() const {
        return {
            {dimensions, dimensions_option},
            {time, time_option},
            {average, average_option},
            {rescale,
             {.name = "rescale", .help = "Scale the vectors to a root mean square of 1", .unused = {on_multiscale}}},
            {tolerance,
             {.name = "tolerance",
              .help = "The residual of each eigenpair, relative to its value (0.001)",
              .range = Range::within_zero_and_one(),
              .unused = {on_multiscale}}},
            {steps, steps_option}};
    }
};

namespace detail {

inline MarkovTime<int> markov_time(const EmbedOptions& options) {
    return {.time = options.time.value_or(MarkovTime<int>().time), .average = options.average.value_or(false)};
}

}  // namespace detail

/// The multiscale embedding of any graph: weighted, signed or directed. Row i belongs to graph.names()[i], and an
/// isolated node gets the zero vector.
template <Real Scalar = float>
[[nodiscard]] Embedding<Scalar> embed(const Graph& graph, const EmbedOptions& options = {});

/// Embeds a symmetric matrix. The vectors are floats if its entries are, and otherwise doubles.
template <EigenSparse Adjacency,
          Real Scalar = std::conditional_t<std::same_as<typename Adjacency::Scalar, float>, float, double>>
[[nodiscard]] Embedding<Scalar> embed(const Adjacency& adjacency, const EmbedOptions& options = {}) {
    return embed<Scalar>(Graph(adjacency, {}, Direction::undirected, options.threads), options);
}

namespace detail {

FactorizeOptions factorize_options(const EmbedOptions& options);

/// From a node's name, so that its vector depends little on the order of the others or on their number.
std::uint64_t random_key(std::string_view name, int side = 0);

/// The columns of an embedding's `vectors`: in a directed graph, the other half are its `targets`.
Index columns_for(Index dimensions, const Graph& graph);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/embed/detail/embed.ipp>
#endif
