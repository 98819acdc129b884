#include "embed_recipe.hpp"

#include <meander/embed/embed.hpp>
#include <meander/embed/presets.hpp>
#include <meander/similarity/pole.hpp>
#include <meander/walk/pagerank.hpp>

#include "prebuilt.hpp"

namespace cli {
namespace {

using namespace meander;

template <Similarity S>
Embedding<float> factorize_as_asked(const S& similarity, const EmbedRecipe& recipe, Session& session) {
    const bool by_magnitude = recipe.keep_negative_values || recipe.preset == "netmf";
    return factorize(similarity, {.dimensions = S::symmetric ? recipe.dimensions : recipe.dimensions / 2,
                                  .select = by_magnitude ? Select::largest_magnitude : Select::largest_value,
                                  .start = recipe.start,
                                  .memory_budget = 1e9 * recipe.memory_gigabytes,
                                  .seed = session.seed,
                                  .threads = session.threads,
                                  .progress = session.progress()});
}

template <Stationary W>
TimeOf<W> span_of(const EmbedRecipe& recipe) {
    return {.time = static_cast<decltype(TimeOf<W>::time)>(recipe.time.value_or(0)), .average = recipe.average};
}

template <SampledWalk W>
Embedding<float> on_walk(const W& walk, const EmbedRecipe& recipe, Session& session) {
    const TimeOf<W> span = span_of<W>(recipe);
    if constexpr (Walk<W>) {
        if (recipe.algorithm == "factorization") {
            if (recipe.similarity == "autocovariance")
                return factorize_as_asked(autocovariance(walk, span), recipe, session);
            const PmiOptions floor{.floor = recipe.floor == "zero" ? PmiFloor::zero : PmiFloor::smallest,
                                   .negatives = static_cast<double>(std::max<Index>(recipe.negatives, 1))};
            return factorize_as_asked(pmi(walk, span, floor), recipe, session);
        }
    }
    SamplingOptions options{.dimensions = W::reversible ? recipe.dimensions : recipe.dimensions / 2,
                            .taper = !recipe.preset.empty(),
                            .seed = session.seed,
                            .threads = session.threads,
                            .progress = session.progress()};
    if (recipe.negatives > 0) options.negatives = recipe.negatives;
    if (recipe.pairs_per_node > 0) options.pairs_per_node = recipe.pairs_per_node;
    return recipe.similarity == "pmi" ? embed_by_sampling(pmi(walk, span), options)
                                      : embed_by_sampling(autocovariance(walk, span), options);
}

void refuse_if(bool wrong, const char* reason) {
    if (wrong) throw UsageError(reason);
}

}  // namespace

Arguments EmbedRecipe::arguments() {
    return {{"--similarity",
             &similarity,
             "Embed this, in place of the multiscale default: autocovariance suits links, and pole negative weights",
             {"autocovariance", "pmi", "pole"}},
            {"--algorithm", &algorithm, "For a --similarity; factorization by default", {"factorization", "sampling"}},
            {"--preset", &preset, "A well-known combination", {"deepwalk", "line", "netmf", "node2vec"}},
            {.name = "--dim",
             .target = &dimensions,
             .help = "Numbers per node: 128, or 40 for pole. With --directed, half are as source and half as target",
             .least = 1},
            {.name = "--time",
             .target = &time,
             .help = "Walk length of a --similarity: 3, or 3.16 for pole",
             .least = 1e-9,
             .most = 10'000},
            {"--average", &average, "Average over all lengths up to --time"},
            {"--continuous", &continuous, "Walk in continuous time, as pole always does"},
            {.name = "--p", .target = &p, .help = "node2vec's return parameter", .least = 1e-9},
            {.name = "--q", .target = &q, .help = "node2vec's in-out parameter", .least = 1e-9},
            {"--floor", &floor, "For pmi, what pairs that no walk joins get", {"smallest", "zero"}},
            {.name = "--negatives",
             .target = &negatives,
             .help = "For sampling (5), or the shift of --floor zero (1)",
             .least = 1},
            {.name = "--pairs",
             .target = &pairs_per_node,
             .help = "For sampling, pairs to train on for each node (2500)",
             .least = 1},
            {.name = "--memory",
             .target = &memory_gigabytes,
             .help = "GB that exact pmi may take; beyond that it is sketched",
             .least = 0}};
}

void EmbedRecipe::settle(const Graph& graph, Session& session) {
    refuse_if(graph.directed() && dimensions % 2 != 0,
              "with --directed, --dim must be even: half as source and half as target");
    multiscale = session
                     .first_given({"--similarity", "--algorithm", "--preset", "--time", "--choose-time", "--average",
                                   "--continuous", "--p", "--q", "--floor", "--negatives", "--pairs", "--memory"})
                     .empty();
    if (multiscale) {
        if (dimensions == 0) dimensions = EmbedOptions().dimensions;
        return session.summary.set("dimensions", dimensions);
    }
    const bool second_order = p != 1 || q != 1;
    if (!preset.empty()) {
        session.refuse({"--floor", "--average"}, "with a --preset, which sets it");
        refuse_if(!similarity.empty() || !algorithm.empty(),
                  "a --preset already chooses the similarity and the algorithm");
        similarity = "pmi";
        algorithm = preset == "netmf" ? "factorization" : "sampling";
        average = preset != "line";
        time = time.value_or(average ? deepwalk_window.time : 1);
        if (preset == "netmf") floor = "zero";
    }
    if (similarity.empty() && graph.negative_edge()) {
        similarity = "pole";
        session.say("the graph has negative weights, so the similarity is pole");
    }
    if (similarity.empty()) similarity = "autocovariance";
    if (algorithm.empty()) algorithm = second_order ? "sampling" : "factorization";
    const bool is_pole = similarity == "pole";
    continuous = continuous || is_pole;
    time = time.value_or(is_pole ? pole_time : MarkovTime<int>().time);
    if (dimensions == 0) dimensions = is_pole ? pole_dimensions : FactorizeOptions().dimensions;

    refuse_if(!continuous && *time != std::floor(*time), "--time counts whole steps, unless the walk is --continuous");
    refuse_if(is_pole && algorithm == "sampling", "pole can only be factorized");
    refuse_if(second_order && algorithm != "sampling",
              "a walk with --p or --q has no matrix, so it can only be sampled");
    refuse_if(second_order && continuous, "--p and --q are for a walk in whole steps");
    refuse_if(graph.directed() && (second_order || continuous),
              "pole, --continuous, --p and --q are for undirected graphs; drop --directed");
    if (algorithm == "sampling") {
        session.refuse({"--floor", "--memory"}, "on sampling");
    } else {
        session.refuse({"--pairs"}, "on a factorization");
        if (similarity != "pmi") session.refuse({"--floor", "--memory"}, "on " + similarity);
        if (floor != "zero") session.refuse({"--negatives"}, "on a factorization without --floor zero");
    }
    session.summary.set("similarity", similarity);
    session.summary.set("algorithm", algorithm);
    session.summary.set("dimensions", dimensions);
}

Embedding<float> EmbedRecipe::run(const Graph& graph, Session& session) const {
    if (multiscale) {
        return embed(graph, {.dimensions = graph.directed() ? dimensions / 2 : dimensions,
                             .start = start,
                             .seed = session.seed,
                             .threads = session.threads,
                             .progress = session.progress()});
    }
    if (similarity == "pole") {
        return factorize_as_asked(pole(continuous_walk(signed_walk(graph)), span_of<ContinuousWalk<SignedWalk>>(*this)),
                                  *this, session);
    }
    if (graph.directed()) return on_walk(pagerank_walk(graph, {.threads = session.threads}), *this, session);
    if (continuous) return on_walk(continuous_walk(standard_walk(graph)), *this, session);
    if (p != 1 || q != 1) return on_walk(node2vec_walk(graph, {.p = p, .q = q}), *this, session);
    return on_walk(standard_walk(graph), *this, session);
}

}  // namespace cli
