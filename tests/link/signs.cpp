#include <meander/core/random.hpp>
#include <meander/eval/holdout.hpp>
#include <meander/eval/split.hpp>
#include <meander/graph/polarized.hpp>
#include <meander/link/signs.hpp>

#include "support/test.hpp"

namespace {

double sign_auc(const Graph& graph, bool directions) {
    const EdgeSplit split = split_edges(graph, {.test = 0.2});
    const SignPrediction found = predict_signs(split.train, split.test.pairs, {.threads = 1});
    CHECK(found.choices.directions == directions);
    CHECK(predict_signs(split.train, split.test.pairs, {.threads = 3}).positive == found.positive);
    std::vector<Node> positive;
    for (const double weight : split.test.weights) positive.push_back(weight > 0 ? 1 : 0);
    return roc_auc(std::vector<double>(found.positive.begin(), found.positive.end()), positive);
}

}  // namespace

TEST_CASE("signs follow from triads, or from who is rated and not who rates") {
    CHECK(sign_auc(polarized_graph({.nodes = 80, .edges = 1000, .blocks = 2, .mixing = 0.4}, 0).graph, false) > 0.97);
    EdgeList ratings;
    Random random(1);
    for (int k = 0; k < 1500; ++k) {
        const Node rated = random.below(100);
        ratings.add({random.below(100), rated}, rated % 3 == 0 ? -1 : 1);
    }
    CHECK(sign_auc(Graph(NodeNames::numbered(100), ratings, Direction::directed), true) > 0.99);
}

TEST_CASE("factions decide the signs of pairs that have no neighbour in common") {
    const PlantedGraph planted = polarized_graph({.nodes = 2000, .edges = 12'000, .blocks = 2});
    std::vector<NodePair> pairs;
    std::vector<Node> friendly;
    for (Node u = 0; u < 400; ++u) {
        pairs.push_back({u, 400 + 3 * u + u / 2 % 2});
        friendly.push_back(planted.groups[u] == planted.groups[pairs.back().target] ? 1 : 0);
    }
    const std::vector<float> positive = predict_signs(planted.graph, pairs).positive;
    CHECK(roc_auc(std::vector<double>(positive.begin(), positive.end()), friendly) > 0.95);
}
