#include "link_recipe.hpp"

#include <meander/link/autocovariance.hpp>
#include <meander/link/signed.hpp>
#include <meander/similarity/cosine.hpp>
#include <meander/similarity/neighborhood.hpp>

#include "inputs.hpp"
#include "prebuilt.hpp"

namespace cli {

using namespace meander;

std::vector<std::string> LinkRecipe::methods() {
    return {"multiscale", "gelato", "autocovariance", "common-neighbors", "adamic-adar", "resource-allocation",
            "cosine",     "pole"};
}

Arguments LinkRecipe::arguments() {
    return Arguments{
               {"--features", &features_path_,
                "Node features: Matrix Market, .npy, or a table whose first column is the node"},
               {"--model", &model_path_, "What train saved, instead of training now"},
               {.name = "--time",
                .target = &time_,
                .help = "Walk length for autocovariance (3) and pole (3.16)",
                .least = 1e-9,
                .most = 10'000},
               {.name = "--dim",
                .target = &dimensions_,
                .help = "Rank by an embedding of this size, for autocovariance (128) and pole (40)",
                .least = 1},
               {"--exact", &exact_, "Rank by the autocovariance itself. Without this or --dim, held-out edges decide"},
               {"--pole-scores",
                &pole_scores_,
                "Ours, or one of the paper's two",
                {"learned", "similarity", "existence"}}} +
           learned_.arguments();
}

Graph LinkRecipe::prepare(const Graph& graph, Session& session) {
    if (has_model()) model_ = SavedLinkModel(session.input(model_path_));
    if (features_path_.empty()) return graph;
    const AttributedGraph read = read_features(session, features_path_, graph);
    features_ = read.features;
    return read.graph;
}

std::vector<std::string> LinkRecipe::suitable(const Graph& graph) const {
    std::vector<std::string> names;
    const auto add = [&](bool suits, const std::string& name) {
        if (suits && std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
    };
    const bool is_signed = graph.negative_edge().has_value();
    const bool plain = !is_signed && !graph.directed();
    add(has_model(), model_.method);
    add(learned_.wants_gelato(), "gelato");
    add(is_signed, "pole");
    add(!is_signed && (time_ || dimensions_ > 0 || exact_), "autocovariance");
    add(plain && enough_edges_to_learn(graph), "multiscale");
    add(!is_signed, "autocovariance");
    for (const char* name : {"resource-allocation", "adamic-adar", "common-neighbors"}) add(plain, name);
    add(plain && !features_.empty(), "cosine");
    return names;
}

void LinkRecipe::require_use(const std::vector<std::string>& chosen, const Session& session) const {
    const auto only_for = [&](std::initializer_list<std::string_view> methods,
                              std::initializer_list<std::string_view> options) {
        if (std::ranges::find_first_of(chosen, methods) == chosen.end())
            session.refuse(options, "on " + chosen.front());
    };
    only_for({"autocovariance", "pole"}, {"--time", "--dim"});
    only_for({"autocovariance"}, {"--exact"});
    only_for({"pole"}, {"--pole-scores"});
    only_for({"multiscale", "gelato", "cosine"}, {"--features"});
    if (exact_ && std::ranges::count(chosen, "pole") == 0) session.refuse({"--dim"}, "with --exact");
    if (has_model()) LearnedLinks::refuse_settings(session, "with --model");
    if (std::ranges::count(chosen, "gelato") == 0) LearnedLinks::refuse_settings(session, "on " + chosen.front());
    if (has_model() && std::find(chosen.begin(), chosen.end(), model_.method) == chosen.end()) {
        throw UsageError(concat(model_path_, " is a ", model_.method, " model, which no chosen --method would use"));
    }
}

std::vector<LinkPredictor> LinkRecipe::build(const std::string& method, const Graph& graph,
                                             const std::vector<NodePair>& validation, Session& session) const {
    if (!features_.empty() && method != "multiscale" && method != "gelato" && method != "cosine")
        session.say(method + " does not use the features");
    if (method == model_.method) return {model_.apply({graph, features_}, session.threads)};
    if (method == "multiscale" || method == "gelato")
        return {learned_.train(method, {graph, features_}, validation, nullptr, session)};
    if (method == "common-neighbors") return {predictor_from(common_neighbors(graph), graph)};
    if (method == "adamic-adar") return {predictor_from(adamic_adar(graph), graph)};
    if (method == "resource-allocation") return {predictor_from(resource_allocation(graph), graph)};
    if (method == "cosine") {
        if (features_.empty()) throw UsageError("cosine needs --features");
        return {predictor_from(FeatureCosine(features_), graph)};
    }
    if (method == "pole") {
        SignedLinkOptions options{.time = time_.value_or(pole_time),
                                  .seed = session.seed,
                                  .threads = session.threads,
                                  .progress = session.progress()};
        if (pole_scores_ != "learned")
            options.method = pole_scores_ == "similarity" ? SignedMethod::similarity : SignedMethod::with_existence;
        if (dimensions_ > 0) options.dimensions = dimensions_;
        const auto [positive, negative] = signed_predictors(graph, options);
        return {positive, negative};
    }
    AutocovarianceLinkOptions options{.seed = session.seed, .threads = session.threads, .progress = session.progress()};
    options.time = static_cast<int>(time_.value_or(options.time));
    if (time_ && *time_ != options.time) throw UsageError("--time counts whole steps for autocovariance");
    if (dimensions_ > 0) std::tie(options.dimensions, options.scoring) = std::pair(dimensions_, Scoring::embedding);
    if (exact_) options.scoring = Scoring::exact;
    return {autocovariance_predictor(graph, options)};
}

}  // namespace cli
