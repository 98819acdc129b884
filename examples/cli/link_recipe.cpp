#include "link_recipe.hpp"

#include <meander/link/signed.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/similarity/neighborhood.hpp>
#include <meander/walk/pagerank.hpp>
#include <meander/walk/standard.hpp>

#include "prebuilt.hpp"

namespace cli {

using namespace meander;

std::vector<std::string> LinkRecipe::methods() {
    return {"autocovariance", "common-neighbors", "adamic-adar", "resource-allocation", "pole"};
}

Arguments LinkRecipe::arguments() {
    return {
        {.name = "--time",
         .target = &time_,
         .help = "Walk length for autocovariance (3) and pole (3.16)",
         .least = 1e-9,
         .most = 10'000},
        {.name = "--dim",
         .target = &dimensions_,
         .help = "Dimensions for autocovariance (128) and pole (40)",
         .least = 1},
        {"--exact", &exact_, "Rank by the autocovariance itself, not its embedding; time is quadratic"},
        {"--pole-scores", &pole_scores_, "Ours, or one of the paper's two", {"learned", "similarity", "existence"}}};
}

std::vector<std::string> LinkRecipe::suitable(const Graph& graph) const {
    if (graph.negative_edge()) return {"pole"};
    if (graph.directed()) return {"autocovariance"};
    return {"autocovariance", "resource-allocation", "adamic-adar", "common-neighbors"};
}

std::vector<LinkPredictor> LinkRecipe::build(const std::string& method, const Graph& graph, Session& session) const {
    if (method == "common-neighbors") return {predictor_from(common_neighbors(graph), graph)};
    if (method == "adamic-adar") return {predictor_from(adamic_adar(graph), graph)};
    if (method == "resource-allocation") return {predictor_from(resource_allocation(graph), graph)};
    if (method == "pole") {
        const SignedMethod scores = pole_scores_ == "learned"      ? SignedMethod::learned
                                    : pole_scores_ == "similarity" ? SignedMethod::similarity
                                                                   : SignedMethod::with_existence;
        const auto [positive, negative] =
            signed_predictors(graph, {.method = scores,
                                      .time = time_.value_or(pole_time),
                                      .dimensions = dimensions_ > 0 ? dimensions_ : pole_dimensions,
                                      .seed = session.seed,
                                      .threads = session.threads,
                                      .progress = session.progress()});
        return {positive, negative};
    }
    MarkovTime<int> span;
    span.time = static_cast<int>(time_.value_or(span.time));
    if (time_ && *time_ != span.time) throw UsageError("--time counts whole steps for autocovariance");
    FactorizeOptions options{.select = Select::largest_magnitude,
                             .seed = session.seed,
                             .threads = session.threads,
                             .progress = session.progress()};
    if (dimensions_ > 0) options.dimensions = dimensions_;
    const auto on = [&](const auto& walk) {
        const auto similarity = autocovariance(walk, span);
        return exact_ ? predictor_from(similarity, graph)
                      : predictor_from(link_scores(factorize(similarity, options)), graph);
    };
    return {graph.directed() ? on(pagerank_walk(graph, {.threads = session.threads})) : on(standard_walk(graph))};
}

}  // namespace cli
