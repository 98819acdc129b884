#pragma once

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include <meander/graph/transform.hpp>
#include <meander/link/autocovariance.hpp>
#include <meander/link/predict.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/similarity/neighborhood.hpp>

namespace meander {
namespace detail {

inline LinkMethod method_of(const LinkModel& model) {
    return std::array{LinkMethod::gelato, LinkMethod::multiscale, LinkMethod::pole}[model.index()];
}

inline bool asks_for_gelato(const LinkOptions& options) {
    return !first_unused(options.gelato, GelatoOptions::on_other_method).empty();
}

MEANDER_API void require_use(const LinkOptions& options, std::span<const LinkMethod> methods,
                             const Features& features) {
    using enum LinkMethod;
    const auto unless = [&](std::initializer_list<LinkMethod> users) {
        return std::ranges::find_first_of(methods, users) == methods.end();
    };
    const std::string when = concat("on ", name_of(methods.front()));
    refuse(options.model && unless({method_of(*options.model)}), "model", when);
    refuse(!features.empty() && unless({multiscale, gelato, cosine}), "features", when);
    check_options(options, {{options.model.has_value(), with_model},
                            {options.model && unless({autocovariance}), LinkOptions::with_own_walk},
                            {unless({autocovariance, pole}), LinkOptions::without_walk},
                            {unless({autocovariance}), LinkOptions::without_autocovariance},
                            {unless({pole}), LinkOptions::without_pole},
                            {options.exact == true && unless({pole}), LinkOptions::with_exact},
                            {unless({gelato}), GelatoOptions::on_other_method}});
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

inline LinkTraining train_links_by(LinkMethod method, const Graph& graph, const Features& features,
                                   const LinkOptions& options) {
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

inline LinkPrediction apply_link_model(const LinkModel& model, const Graph& graph, const Features& features,
                                       int threads) {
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

MEANDER_API LinkPrediction predict_links_by(LinkMethod method, const Graph& graph, const Features& features,
                                            const LinkOptions& options) {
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

MEANDER_API std::vector<LinkMethod> suitable_methods(const Graph& graph, const Features& features,
                                                     const LinkOptions& options) {
    using enum LinkMethod;
    std::vector<LinkMethod> methods;
    const auto add = [&](bool suits, LinkMethod method) {
        if (suits && std::ranges::count(methods, method) == 0) methods.push_back(method);
    };
    const bool is_signed = graph.negative_edge().has_value();
    // The two ends of a link between two sides have no common neighbour.
    const bool plain = !is_signed && !graph.directed() && !graph.names().two_sided();
    if (options.model) add(true, detail::method_of(*options.model));
    add(detail::asks_for_gelato(options), gelato);
    add(is_signed, pole);
    add(!is_signed && (options.time || options.dimensions || options.exact), autocovariance);
    add(detail::suits_multiscale(graph), multiscale);
    add(!is_signed, autocovariance);
    for (const LinkMethod method : {resource_allocation, adamic_adar, common_neighbors}) add(plain, method);
    add(plain && !features.empty(), cosine);
    return methods;
}

MEANDER_API LinkTraining train_links(const Graph& graph, const Features& features, const LinkOptions& options) {
    detail::refuse(options.model.has_value(), "model", "on training");
    const LinkMethod usual = graph.negative_edge() ? LinkMethod::pole : LinkMethod::multiscale;
    const std::array method{options.method.value_or(detail::asks_for_gelato(options) ? LinkMethod::gelato : usual)};
    detail::require_use(options, method, features);
    const ProgressScope scope(options.progress);
    detail::refuse(method[0] != LinkMethod::gelato && !options.gelato.validation.empty(), "valid",
                   detail::concat("on ", name_of(method[0]), ", which holds out its own edges"));
    return detail::train_links_by(method[0], graph, features, options);
}

MEANDER_API LinkPredictor predictor_from_model(const LinkModel& model, const Graph& graph, const Features& features,
                                               int threads) {
    return detail::apply_link_model(model, graph, features, threads).links;
}

MEANDER_API LinkPrediction link_predictor(const Graph& graph, const Features& features, const LinkOptions& options) {
    const std::array method{options.method.value_or(suitable_methods(graph, features, options).front())};
    detail::require_use(options, method, features);
    const ProgressScope scope(options.progress);
    return detail::predict_links_by(method[0], graph, features, options);
}

}  // namespace meander
