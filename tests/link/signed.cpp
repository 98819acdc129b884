#include <meander/eval/links.hpp>
#include <meander/eval/split.hpp>
#include <meander/graph/polarized.hpp>
#include <meander/link/signed.hpp>

#include "support/graphs.hpp"

TEST_CASE("each signed method predicts alliances within factions and conflicts between them") {
    const SignedMethod method = GENERATE(SignedMethod::similarity, SignedMethod::with_existence, SignedMethod::learned);
    const PlantedGraph planted = polarized_graph({.nodes = 150, .edges = 1500, .blocks = 2, .mixing = 0.7});
    const EdgeSplit split = split_edges(planted.graph);
    const SignedPredictors predictors = signed_predictors(split.train, {.method = method, .dimensions = 8});
    for (const int sign : {1, -1}) {
        const LinkPredictor& predictor = sign > 0 ? predictors.positive : predictors.negative;
        const std::vector<ScoredPair> best = predictor.top({.top = 30});
        REQUIRE(best.size() == 30);
        for (const auto [u, v, score] : best) {
            CHECK((planted.groups[u] == planted.groups[v]) == (sign > 0));
            CHECK(split.train.weight(u, v) == 0);
        }
        CHECK(predictor.top({.top = 3, .per_node = true, .nodes = {5, 6}}).size() == 6);
        CHECK(evaluate_links(predictor.scores(), split.train, edges_of_sign(split.test, sign)).auc > 0.6);
    }
}

TEST_CASE("signed prediction takes tiny, unsigned and scattered graphs") {
    const Graph scattered = disjoint_union(
        {edgeless_graph(2), polarized_graph({.nodes = 12, .edges = 30, .blocks = 2}).graph, path_graph(3)});
    for (const Graph& graph : {scattered, karate_club().graph, edgeless_graph(3)}) {
        for (const SignedMethod method : {SignedMethod::with_existence, SignedMethod::learned}) {
            CHECK(signed_predictors(graph, {.method = method}).negative.top({.top = 3}).size() == 3);
        }
    }
}
