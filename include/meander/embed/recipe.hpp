/// Every way to embed a graph behind one call, for programs that choose at run time. It compiles all the methods, so a
/// program that knows its method should call that.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include <meander/core/config.hpp>
#include <meander/embed/choose_time.hpp>
#include <meander/embed/embed.hpp>
#include <meander/similarity/pmi.hpp>

namespace meander {

enum class EmbedAlgorithm : std::uint8_t { multiscale, factorization, sampling };

enum class EmbedSimilarity : std::uint8_t { autocovariance, pmi, pole };

enum class EmbedPreset : std::uint8_t { deepwalk, line, netmf, node2vec };

constexpr std::array<std::string_view, 3> names_of(EmbedAlgorithm) {
    return {"multiscale", "factorization", "sampling"};
}

constexpr std::array<std::string_view, 3> names_of(EmbedSimilarity) { return {"autocovariance", "pmi", "pole"}; }

constexpr std::array<std::string_view, 4> names_of(EmbedPreset) { return {"deepwalk", "line", "netmf", "node2vec"}; }

constexpr std::array<std::string_view, 2> names_of(PmiFloor) { return {"smallest", "zero"}; }

/// With nothing set, it gives the multiscale embedding. Any option of the published methods selects those, and one
/// that would have no effect is refused.
struct EmbedRecipe {
    std::optional<EmbedPreset> preset{};
    std::optional<EmbedAlgorithm> algorithm{};
    std::optional<EmbedSimilarity> similarity{};
    std::optional<Index> dimensions{};
    std::optional<double> time{};
    std::optional<bool> average{};
    std::optional<bool> continuous{};
    std::optional<double> p{};
    std::optional<double> q{};
    std::optional<PmiFloor> floor{};
    std::optional<Index> negatives{};
    std::optional<Index> pairs{};
    std::optional<double> memory{};
    std::optional<bool> sketch{};
    std::optional<bool> taper{};
    std::optional<bool> by_magnitude{};
    std::optional<int> steps{};
    bool choose_time = false;
    /// For `choose_time`.
    Labels labels{};
    /// An earlier embedding, as it was written, for the new one to agree with.
    NamedVectors<float> start{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static constexpr Situation on_sampling = "on sampling";
    static constexpr Situation on_factorization = "on a factorization";
    static constexpr Situation without_stored_pmi = "unless pmi is factorized";
    static constexpr Situation without_shift = "on a factorization without `floor = zero`";
    static constexpr Situation with_sketch = "where `sketch` is given";
    static constexpr Situation on_directed = "on a directed graph";

    [[nodiscard]] OptionFields declared() const {
        constexpr Situation multiscale = EmbedOptions::on_multiscale;
        constexpr Situation with_preset = EmbedOptions::with_preset;
        return {{dimensions, EmbedOptions::dimensions_option},
                {steps, EmbedOptions::steps_option},
                {preset, {.name = "preset", .help = "A well-known method, in place of the multiscale default"}},
                {algorithm,
                 {.name = "algorithm",
                  .help = "For a similarity, factorization unless the walk is of second order",
                  .chosen = true,
                  .unused = {with_preset}}},
                {similarity,
                 {.name = "similarity",
                  .help = "Embed this instead: autocovariance suits links, and pole negative weights",
                  .chosen = true,
                  .unused = {multiscale, with_preset}}},
                {time, EmbedOptions::time_option},
                {choose_time,
                 {.name = "choose_time",
                  .help = "Try several times, on held-out labels or else edges",
                  .unused = {multiscale}}},
                {average, EmbedOptions::average_option},
                {continuous,
                 {.name = "continuous",
                  .help = "Walk in continuous time, as pole always does",
                  .chosen = true,
                  .unused = {multiscale}}},
                {p,
                 {.name = "p",
                  .help = "node2vec's return parameter (1)",
                  .range = Range::positive(),
                  .unused = {multiscale}}},
                {q,
                 {.name = "q",
                  .help = "node2vec's in-out parameter (1)",
                  .range = Range::positive(),
                  .unused = {multiscale}}},
                {floor,
                 {.name = "floor",
                  .help = "For pmi, what pairs that no walk joins get",
                  .chosen = true,
                  .unused = {multiscale, with_preset, without_stored_pmi}}},
                {negatives,
                 {.name = "negatives",
                  .help = "For sampling (5), or the shift of the floor zero (1)",
                  .range = {1},
                  .unused = {multiscale, without_shift}}},
                {pairs,
                 {.name = "pairs",
                  .help = "For sampling, pairs to train on for each node (2500), and a million in all at least",
                  .range = {1},
                  .unused = {multiscale, on_factorization}}},
                {memory,
                 {.name = "memory",
                  .help = "GB that exact pmi may take (2); beyond that it is sketched",
                  .range = {0},
                  .unused = {multiscale, without_stored_pmi, with_sketch}}},
                {sketch,
                 {.name = "sketch",
                  .help = "Factorize a random sketch of pmi",
                  .chosen = true,
                  .unused = {multiscale, without_stored_pmi}}},
                {taper,
                 {.name = "taper",
                  .help = "For sampling, draw near pairs more often than far ones, as DeepWalk does",
                  .chosen = true,
                  .unused = {multiscale, on_factorization}}},
                {by_magnitude,
                 {.name = "by_magnitude",
                  .help = "Keep large negative eigenvalues too, as link scores need",
                  .chosen = true,
                  .unused = {multiscale, on_sampling, on_directed}}}};
    }
};

template <Real Scalar>
struct RecipeEmbedding {
    Embedding<Scalar> embedding;
    EmbedRecipe choices;
    /// Of the times that were tried, if any were.
    std::optional<TimeChoice> trial{};
};

template <Real Scalar = float>
[[nodiscard]] RecipeEmbedding<Scalar> embed_by(const Graph& graph, const EmbedRecipe& recipe);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/embed/detail/recipe.ipp>
#endif
