/// Link prediction by whichever method suits the input: train a model, or go straight to a predictor.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/link/gelato_training.hpp>
#include <meander/link/multiscale.hpp>
#include <meander/link/signed.hpp>

namespace meander {

enum class LinkMethod : std::uint8_t {
    multiscale,
    gelato,
    autocovariance,
    common_neighbors,
    adamic_adar,
    resource_allocation,
    cosine,
    pole
};

constexpr std::array<std::string_view, 8> names_of(LinkMethod) {
    return {"multiscale", "gelato", "autocovariance", "common-neighbors", "adamic-adar", "resource-allocation",
            "cosine",     "pole"};
}

using LinkModel = std::variant<GelatoModel, MultiscaleModel, SignedModel>;

/// An option that the method does not have is refused.
struct LinkOptions {
    std::optional<LinkMethod> method{};
    /// Trained before, instead of now.
    std::optional<LinkModel> model{};
    std::optional<double> time{};
    std::optional<Index> dimensions{};
    std::optional<bool> exact{};
    std::optional<SignedMethod> pole_scores{};
    /// Setting any of its hyperparameters selects Gelato. Its seed, threads and callbacks are those below.
    GelatoOptions gelato{};
    /// Called in training with each model that is the best so far, so that it can be saved.
    std::function<void(const LinkModel&)> on_best{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static constexpr Situation without_walk = "on a method other than autocovariance and pole";
    static constexpr Situation without_autocovariance = "on a method other than autocovariance";
    static constexpr Situation without_pole = "on a method other than pole";
    static constexpr Situation with_own_walk = "with a `model`, which has its own";
    static constexpr Situation with_exact = "with `exact`";

    [[nodiscard]] OptionFields declared() const {
        return OptionFields{{method, {.name = "method", .help = "By default, the best for the input", .chosen = true}},
                            {time,
                             {.name = "time",
                              .help = "Walk length for autocovariance (3) and pole (3.16)",
                              .range = markov_times,
                              .chosen = true,
                              .unused = {with_own_walk, without_walk}}},
                            {dimensions,
                             {.name = "dimensions",
                              .help = "Rank by an embedding of this size, for autocovariance (128) and pole (40)",
                              .range = {1},
                              .chosen = true,
                              .unused = {with_own_walk, without_walk, with_exact}}},
                            {exact,
                             {.name = "exact",
                              .help = "Rank by the autocovariance itself, or else by its embedding. By default, "
                                      "held-out edges decide",
                              .chosen = true,
                              .unused = {without_autocovariance}}},
                            {pole_scores,
                             {.name = "pole_scores",
                              .help = "Ours, or one of the paper's two",
                              .chosen = true,
                              .unused = {detail::with_model, without_pole}}}} +
               gelato.declared();
    }
};

struct LinkTraining {
    LinkModel model{};
    /// For Gelato, the average precision on the validation edges and the epoch that reached it.
    double validation = NAN;
    int best_epoch = 0;
    LinkOptions choices{};
};

struct LinkPrediction {
    LinkPredictor links{};
    /// In a signed graph, of negative links.
    std::optional<LinkPredictor> conflicts{};
    LinkOptions choices{};
};

/// The methods that suit the input and the options, best first.
[[nodiscard]] std::vector<LinkMethod> suitable_methods(const Graph& graph, const Features& features = {},
                                                       const LinkOptions& options = {});

/// A model to keep: multiscale, or pole for a signed graph, unless the options ask for Gelato.
[[nodiscard]] LinkTraining train_links(const Graph& graph, const Features& features = {},
                                       const LinkOptions& options = {});

/// For a signed model, the predictor of positive links; link_predictor gives both.
[[nodiscard]] LinkPredictor predictor_from_model(const LinkModel& model, const Graph& graph,
                                                 const Features& features = {}, int threads = 0);

[[nodiscard]] LinkPrediction link_predictor(const Graph& graph, const Features& features = {},
                                            const LinkOptions& options = {});

namespace detail {

/// Refuses what none of the methods would use.
void require_use(const LinkOptions& options, std::span<const LinkMethod> methods, const Features& features);

LinkPrediction predict_links_by(LinkMethod method, const Graph& graph, const Features& features,
                                const LinkOptions& options);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/link/detail/predict.ipp>
#endif
