/// Link prediction by whichever method suits the input: train a model, or go straight to a predictor.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include <meander/link/autocovariance.hpp>
#include <meander/link/gelato_training.hpp>
#include <meander/link/multiscale.hpp>
#include <meander/link/signed.hpp>
#include <meander/similarity/neighborhood.hpp>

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
    /// Unless given, the first of suitable_methods.
    std::optional<LinkMethod> method{};
    /// Trained before, instead of now.
    std::optional<LinkModel> model{};
    /// Of autocovariance and pole. Giving the dimensions ranks the autocovariance by its embedding.
    std::optional<double> time{};
    std::optional<Index> dimensions{};
    /// Rank by the autocovariance itself, or else by its embedding. Unless given, held-out edges decide.
    std::optional<bool> exact{};
    std::optional<SignedMethod> pole_scores{};
    /// Setting any of its hyperparameters selects Gelato. Its seed, threads and callbacks are those below.
    GelatoOptions gelato{};
    /// Called in training with each model that is the best so far, so that it can be saved.
    std::function<void(const LinkModel&)> on_best{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static void each_choice(auto& self, const auto& visit) {
        visit("method", self.method);
        visit("time", self.time);
        visit("dimensions", self.dimensions);
        visit("exact", self.exact);
        visit("pole_scores", self.pole_scores);
        GelatoOptions::each_choice(self.gelato, visit);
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

namespace detail {

inline LinkMethod method_of(const LinkModel& model) {
    return std::array{LinkMethod::gelato, LinkMethod::multiscale, LinkMethod::pole}[model.index()];
}

/// The first of Gelato's hyperparameters that is set; empty if none is.
inline std::string gelato_setting(const GelatoOptions& options) {
    const Choices given = choices_of(options);
    return !given.empty()                                 ? given.begin()->first
           : options.variant != GelatoVariant::full       ? "variant"
           : options.patience != GelatoOptions().patience ? "patience"
                                                          : "";
}

/// Refuses what none of the methods would use.
inline void require_use(const LinkOptions& options, std::span<const LinkMethod> methods, const Features& features) {
    using enum LinkMethod;
    const auto unless = [&](std::initializer_list<LinkMethod> users) {
        return std::ranges::find_first_of(methods, users) == methods.end();
    };
    const std::string when = concat("on ", name_of(methods.front()));
    refuse(options.model && unless({method_of(*options.model)}), "model", when);
    const bool has_walk = !unless({autocovariance}) || (!unless({pole}) && !options.model);
    refuse(options.time && !has_walk, "time", options.model ? "with a `model`" : when);
    refuse(options.dimensions && !has_walk, "dimensions", options.model ? "with a `model`" : when);
    refuse(options.dimensions && options.exact == true && unless({pole}), "dimensions", "with `exact`");
    refuse(options.exact && unless({autocovariance}), "exact", when);
    refuse(options.pole_scores && (unless({pole}) || options.model), "pole_scores",
           options.model ? "with a `model`" : when);
    refuse(!features.empty() && unless({multiscale, gelato, cosine}), "features", when);
    const std::string setting = gelato_setting(options.gelato);
    refuse(!setting.empty() && (unless({gelato}) || options.model), setting, options.model ? "with a `model`" : when);
    for (const LinkMethod method : methods) {
        if (features.empty() && (method == cosine || (method == gelato && !options.model)))
            throw UnusedOption(concat(name_of(method), " needs `features`"));
    }
}

inline SignedLinkOptions signed_options(const LinkOptions& options) {
    const SignedLinkOptions usual;
    return run_as<SignedLinkOptions>(options, {.method = options.pole_scores.value_or(usual.method),
                                               .time = options.time.value_or(usual.time),
                                               .dimensions = options.dimensions.value_or(usual.dimensions)});
}

}  // namespace detail

/// The methods that suit the input and the options, best first.
[[nodiscard]] inline std::vector<LinkMethod> suitable_methods(const Graph& graph, const Features& features = {},
                                                              const LinkOptions& options = {}) {
    using enum LinkMethod;
    std::vector<LinkMethod> methods;
    const auto add = [&](bool suits, LinkMethod method) {
        if (suits && std::ranges::count(methods, method) == 0) methods.push_back(method);
    };
    const bool is_signed = graph.negative_edge().has_value();
    // The two ends of a link between two sides have no common neighbour.
    const bool plain = !is_signed && !graph.directed() && !graph.names().two_sided();
    if (options.model) add(true, detail::method_of(*options.model));
    add(!detail::gelato_setting(options.gelato).empty(), gelato);
    add(is_signed, pole);
    add(!is_signed && (options.time || options.dimensions || options.exact), autocovariance);
    add(detail::suits_multiscale(graph), multiscale);
    add(!is_signed, autocovariance);
    for (const LinkMethod method : {resource_allocation, adamic_adar, common_neighbors}) add(plain, method);
    add(plain && !features.empty(), cosine);
    return methods;
}

namespace detail {

/// The options of one method alone.
inline LinkOptions choices_for(LinkMethod method, LinkOptions options) {
    options.method = method;
    options.on_best = {};
    if (options.model && method_of(*options.model) != method) options.model.reset();
    if (method != LinkMethod::gelato) options.gelato = {};
    if (method != LinkMethod::pole) options.pole_scores.reset();
    if (method != LinkMethod::autocovariance) options.exact.reset();
    if (method != LinkMethod::autocovariance && method != LinkMethod::pole)
        options.time = options.dimensions = std::nullopt;
    return kept(std::move(options));
}

template <std::same_as<LinkOptions> Options>
LinkTraining train_links_by(LinkMethod method, const Graph& graph, const Features& features, const Options& options) {
    LinkTraining result{.choices = choices_for(method, options)};
    const auto announce = [&](const auto& model) {
        if (options.on_best) options.on_best(model);
    };
    if (method == LinkMethod::gelato) {
        GelatoOptions own = run_as(options, options.gelato);
        own.on_best = announce;
        GelatoTraining training = train_gelato(graph, features, own);
        result.model = std::move(training.model);
        result.validation = training.validation;
        result.best_epoch = training.best_epoch;
        result.choices.gelato = std::move(training.choices);
    } else if (method == LinkMethod::pole) {
        const SignedModel& model = result.model.emplace<SignedModel>(
            train_signed(without_directions(graph, options.threads), signed_options(options)));
        std::tie(result.choices.pole_scores, result.choices.time, result.choices.dimensions) =
            std::tuple(model.method, model.time, model.dimensions);
    } else {
        if (method != LinkMethod::multiscale) throw UnusedOption(concat(name_of(method), " has nothing to train"));
        result.model = train_multiscale(graph, features, run_as<MultiscaleOptions>(options, {.on_best = announce}));
    }
    return result;
}

template <std::same_as<LinkModel> Model>
LinkPrediction apply_link_model(const Model& model, const Graph& graph, const Features& features, int threads) {
    if (const auto* gelato = std::get_if<GelatoModel>(&model)) {
        require(!features.empty(), "a Gelato model needs node features");
        return {gelato_predictor(*gelato, graph, features, threads)};
    }
    if (const auto* multiscale = std::get_if<MultiscaleModel>(&model))
        return {multiscale_predictor(*multiscale, graph, features, threads)};
    const auto [positive, negative] =
        signed_predictors(std::get<SignedModel>(model), without_directions(graph, threads), threads);
    return {positive, negative};
}

template <std::same_as<LinkOptions> Options>
LinkPrediction predict_links_by(LinkMethod method, const Graph& graph, const Features& features,
                                const Options& options) {
    LinkOptions choices = choices_for(method, options);
    LinkPrediction result;
    if (choices.model) {
        result = apply_link_model(*choices.model, graph, features, options.threads);
    } else if (method == LinkMethod::multiscale) {
        result.links = multiscale_predictor(graph, features, run_as<MultiscaleOptions>(options));
    } else if (method == LinkMethod::gelato || method == LinkMethod::pole) {
        LinkTraining training = train_links_by(method, graph, features, options);
        result = apply_link_model(training.model, graph, features, options.threads);
        choices = std::move(training.choices);
    } else if (method == LinkMethod::autocovariance) {
        auto own = run_as<AutocovarianceLinkOptions>(options);
        own.time = static_cast<int>(std::clamp(settle(choices.time, own.time), 0.0, 1e6));
        if (own.time != *choices.time) throw UnusedOption("`time` counts whole steps for autocovariance");
        own.dimensions = options.dimensions.value_or(own.dimensions);
        if (options.exact || options.dimensions)
            own.scoring = options.exact.value_or(false) ? Scoring::exact : Scoring::embedding;
        own.scoring = chosen_scoring(graph, own);
        choices.exact = own.scoring == Scoring::exact;
        choices.dimensions = *choices.exact ? std::nullopt : std::optional(own.dimensions);
        result.links = autocovariance_predictor(graph, own);
    } else if (method == LinkMethod::cosine) {
        const FeatureScaling unscaled{.factors = std::vector<double>(features.width(), 1)};
        result.links = predictor_from(FeatureCosine(unscaled.taming_outsized(features).scaled(features)), graph);
    } else {
        require(!graph.names().two_sided(), name_of(method),
                " can only join nodes of one side, so it does not suit a bipartite graph");
        result.links = predictor_from(method == LinkMethod::common_neighbors ? common_neighbors(graph)
                                      : method == LinkMethod::adamic_adar    ? adamic_adar(graph)
                                                                             : resource_allocation(graph),
                                      graph);
    }
    result.choices = std::move(choices);
    return result;
}

}  // namespace detail

/// A model to keep: multiscale, or pole for a signed graph, unless the options ask for Gelato.
template <std::same_as<Graph> G>
[[nodiscard]] LinkTraining train_links(const G& graph, const Features& features = {}, const LinkOptions& options = {}) {
    detail::refuse(options.model.has_value(), "model", "on training");
    const LinkMethod usual = graph.negative_edge() ? LinkMethod::pole : LinkMethod::multiscale;
    const std::array method{
        options.method.value_or(detail::gelato_setting(options.gelato).empty() ? usual : LinkMethod::gelato)};
    detail::require_use(options, method, features);
    detail::refuse(method[0] != LinkMethod::gelato && !options.gelato.validation.empty(), "valid",
                   concat("on ", name_of(method[0]), ", which holds out its own edges"));
    return detail::train_links_by(method[0], graph, features, options);
}

/// For a signed model, the predictor of positive links; link_predictor gives both.
template <std::same_as<Graph> G>
[[nodiscard]] LinkPredictor predictor_from_model(const LinkModel& model, const G& graph, const Features& features = {},
                                                 int threads = 0) {
    return detail::apply_link_model(model, graph, features, threads).links;
}

template <std::same_as<Graph> G>
[[nodiscard]] LinkPrediction link_predictor(const G& graph, const Features& features = {},
                                            const LinkOptions& options = {}) {
    const std::array method{options.method.value_or(suitable_methods(graph, features, options).front())};
    detail::require_use(options, method, features);
    return detail::predict_links_by(method[0], graph, features, options);
}

}  // namespace meander
