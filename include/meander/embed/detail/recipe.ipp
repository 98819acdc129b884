#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <meander/embed/presets.hpp>
#include <meander/embed/recipe.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/graph/transform.hpp>
#include <meander/similarity/pole.hpp>
#include <meander/walk/pagerank.hpp>

namespace meander {
namespace detail {

inline void expand_preset(EmbedRecipe& recipe) {
    const EmbedPreset preset = *std::exchange(recipe.preset, std::nullopt);

    recipe.similarity = EmbedSimilarity::pmi;
    recipe.average = preset != EmbedPreset::line;
    settle(recipe.time, *recipe.average ? deepwalk_window.time : 1);
    recipe.algorithm = preset == EmbedPreset::netmf ? EmbedAlgorithm::factorization : EmbedAlgorithm::sampling;
    settle(preset == EmbedPreset::netmf ? recipe.by_magnitude : recipe.taper, true);
    if (preset == EmbedPreset::netmf) recipe.floor = PmiFloor::zero;
}

inline void refuse_combination(bool wrong, const char* reason) {
    if (wrong) throw UnusedOption(reason);
}

inline void resolve_published(EmbedRecipe& recipe, const Graph& graph) {
    const bool second_order = recipe.p.value_or(1) != 1 || recipe.q.value_or(1) != 1;
    const bool sampled =
        settle(recipe.algorithm, second_order ? EmbedAlgorithm::sampling : EmbedAlgorithm::factorization) ==
        EmbedAlgorithm::sampling;
    const EmbedSimilarity similarity =
        settle(recipe.similarity, graph.negative_edge() ? EmbedSimilarity::pole : EmbedSimilarity::autocovariance);
    const bool is_pole = similarity == EmbedSimilarity::pole;
    const bool continuous = settle(recipe.continuous, is_pole);
    const double time = settle(recipe.time, is_pole ? pole_time : MarkovTime<int>().time);
    settle(recipe.average, false);
    settle(recipe.dimensions, is_pole ? pole_dimensions : FactorizeOptions().dimensions);

    refuse_combination(!continuous && time != std::floor(time),
                       "`time` counts whole steps, unless the walk is `continuous`");
    refuse_combination(is_pole && (sampled || !continuous), "pole can only be factorized, in continuous time");
    refuse_combination(second_order && !sampled, "a walk with `p` or `q` has no matrix, so it can only be sampled");
    refuse_combination(second_order && continuous, "`p` and `q` are for a walk in whole steps");
    refuse_combination(graph.directed() && continuous,
                       "pole and `continuous` are for undirected graphs; read it with `direction = undirected`");
    const bool stores_pmi = !sampled && similarity == EmbedSimilarity::pmi;
    refuse(sampled && recipe.start.names.size() > 0, "start", EmbedRecipe::on_sampling);
    if (graph.directed()) recipe.by_magnitude.reset();
    if (!stores_pmi) return;
    settle(recipe.floor, PmiFloor::smallest);
    settle(recipe.sketch,
           !pmi_fits(graph.size(), recipe.memory ? 1e9 * *recipe.memory : FactorizeOptions().memory_budget));
    recipe.memory.reset();
}

inline EmbedRecipe resolved(const EmbedRecipe& given, const Graph& graph) {
    check_options(given, {{given.choose_time, EmbedOptions::with_trial},
                          {given.preset.has_value(), EmbedOptions::with_preset},
                          {given.algorithm == EmbedAlgorithm::multiscale, EmbedOptions::on_multiscale}});
    refuse(given.labels.size() > 0 && !given.choose_time, "labels", "without `choose_time`");
    EmbedRecipe recipe = given;
    if (recipe.preset) expand_preset(recipe);
    if (first_unused(recipe, EmbedOptions::on_multiscale).empty()) settle(recipe.algorithm, EmbedAlgorithm::multiscale);
    if (recipe.algorithm != EmbedAlgorithm::multiscale) resolve_published(recipe, graph);
    settle(recipe.dimensions, EmbedOptions().dimensions);
    const bool factorized = recipe.algorithm == EmbedAlgorithm::factorization;
    check_options(given, {{recipe.algorithm != EmbedAlgorithm::multiscale, EmbedOptions::on_published},
                          {factorized, EmbedRecipe::on_factorization},
                          {recipe.algorithm == EmbedAlgorithm::sampling, EmbedRecipe::on_sampling},
                          {!factorized || recipe.similarity != EmbedSimilarity::pmi, EmbedRecipe::without_stored_pmi},
                          {factorized && recipe.floor != PmiFloor::zero, EmbedRecipe::without_shift},
                          {given.sketch.has_value(), EmbedRecipe::with_sketch},
                          {graph.directed(), EmbedRecipe::on_directed}});
    return recipe;
}

/// Runs a resolved recipe.
template <Real Scalar>
class RecipeRunner {
public:
    RecipeRunner(const EmbedRecipe& recipe, const Graph& graph, View<const float> start)
        : recipe_(recipe), graph_(graph), start_(start), dimensions_(columns_for(*recipe.dimensions, graph)) {}

    [[nodiscard]] Embedding<Scalar> run() const {
        if (recipe_.algorithm == EmbedAlgorithm::multiscale) {
            return embed<Scalar>(
                graph_, run_as<EmbedOptions>(
                            recipe_, {.dimensions = *recipe_.dimensions, .steps = recipe_.steps, .start = start_}));
        }
        if (recipe_.similarity == EmbedSimilarity::pole)
            return factorized(pole(continuous_walk(signed_walk(graph_)), span<ContinuousWalk<SignedWalk>>()));
        const Node2VecOptions bias{.p = recipe_.p.value_or(1), .q = recipe_.q.value_or(1)};
        const bool biased = bias.p != 1 || bias.q != 1;
        if (graph_.directed()) {
            const PageRankWalk walk = pagerank_walk(graph_, {.threads = recipe_.threads});
            return biased ? on(node2vec_walk(walk, bias)) : on(walk);
        }
        if (*recipe_.continuous) return on(continuous_walk(standard_walk(graph_)));
        return biased ? on(node2vec_walk(graph_, bias)) : on(standard_walk(graph_));
    }

private:
    template <Stationary W>
    [[nodiscard]] TimeOf<W> span() const {
        return {.time = static_cast<decltype(TimeOf<W>::time)>(*recipe_.time), .average = *recipe_.average};
    }

    template <Similarity S>
    [[nodiscard]] Embedding<Scalar> factorized(const S& similarity) const {
        return factorize<Scalar>(
            similarity,
            run_as<FactorizeOptions>(
                recipe_, {.dimensions = dimensions_,
                          .select = recipe_.by_magnitude == true ? Select::largest_magnitude : Select::largest_value,
                          .start = start_,
                          .memory_budget = recipe_.sketch == true ? 0 : std::numeric_limits<double>::infinity()}));
    }

    template <SampledWalk W>
    [[nodiscard]] Embedding<Scalar> on(const W& walk) const {
        const bool by_pmi = recipe_.similarity == EmbedSimilarity::pmi;
        if constexpr (Walk<W>) {
            if (recipe_.algorithm == EmbedAlgorithm::factorization) {
                if (!by_pmi) return factorized(autocovariance(walk, span<W>()));
                return factorized(
                    pmi(walk, span<W>(), {*recipe_.floor, static_cast<double>(recipe_.negatives.value_or(1))}));
            }
        }
        auto options = run_as<SamplingOptions>(recipe_, {.dimensions = dimensions_, .taper = recipe_.taper == true});
        options.negatives = recipe_.negatives.value_or(options.negatives);
        options.pairs_per_node = recipe_.pairs.value_or(options.pairs_per_node);
        return by_pmi ? embed_by_sampling<Scalar>(pmi(walk, span<W>()), options)
                      : embed_by_sampling<Scalar>(autocovariance(walk, span<W>()), options);
    }

    const EmbedRecipe& recipe_;
    const Graph& graph_;
    View<const float> start_;
    Index dimensions_;
};

/// A row for each node of the graph, of the part that a new embedding is compared with.
inline Matrix<float> start_for(const NamedVectors<float>& start, const Graph& graph, Index dimensions) {
    if (start.names.size() == 0) return {};
    require(start.vectors.cols() == dimensions, "the `start` has ", start.vectors.cols(),
            " dimensions, but `dimensions` is ", dimensions);
    require(std::ranges::any_of(graph.names().in_order(),
                                [&](Node u) { return start.names.match(graph.names(), u).has_value(); }),
            "the `start` has none of the graph's nodes");
    const Matrix<float> rows = rows_by_name(start.vectors, start.names, graph.names());
    Workspace workspace(1);
    const Index skipped = graph.directed() ? dimensions / 2 : 0;
    return converted<float>(view(rows).middle_cols(skipped, dimensions - skipped), workspace);
}

}  // namespace detail

template <Real Scalar>
RecipeEmbedding<Scalar> embed_by(const Graph& graph, const EmbedRecipe& recipe) {
    const ProgressScope scope(recipe.progress);
    // Not in one initializer: if that throws, GCC 12 destroys the empty embedding twice.
    RecipeEmbedding<Scalar> result;
    result.choices = detail::resolved(recipe, graph);
    EmbedRecipe& choices = result.choices;
    const Matrix<float> start = detail::start_for(std::exchange(choices.start, {}), graph, *choices.dimensions);
    const Labels labels = std::exchange(choices.labels, {});
    if (std::exchange(choices.choose_time, false)) {
        EmbedRecipe trial = choices;
        // Links need the negative values too.
        if (labels.size() == 0) trial.by_magnitude = true;
        const auto embed_at = [&](const Graph& visible, int time) {
            trial.time = time;
            return detail::RecipeRunner<float>(trial, visible, {}).run();
        };
        const ChooseTimeOptions options{.seed = recipe.seed, .threads = recipe.threads};
        result.trial =
            labels.size() > 0 ? choose_time(graph, labels, embed_at, options) : choose_time(graph, embed_at, options);
        choices.time = result.trial->time;
    }
    result.embedding = detail::RecipeRunner<Scalar>(choices, graph, start).run();
    if (choices.algorithm == EmbedAlgorithm::multiscale) choices.steps = result.embedding.steps;
    choices.progress = {};
    return result;
}

}  // namespace meander

#ifdef MEANDER_COMPILED
namespace meander {

template RecipeEmbedding<float> embed_by<float>(const Graph& graph, const EmbedRecipe& recipe);
template RecipeEmbedding<double> embed_by<double>(const Graph& graph, const EmbedRecipe& recipe);

}  // namespace meander
#endif
