#include <meander/classify/classify.hpp>
#include <meander/classify/model_file.hpp>
#include <meander/eval/holdout.hpp>
#include <meander/graph/block_model.hpp>

#include "support/attributed.hpp"

namespace {

/// Trains on half of the nodes, and tests on the others.
std::pair<Classification, double> halves(const Graph& graph, const Features& features, const std::vector<Node>& truth) {
    const NodeSplit split = split_nodes(truth, 0.5);
    Classification result =
        classify(graph, features, Labels::from_groups(detail::only_at(truth, split.train)), {.hops = 4, .epochs = 40});
    const double found = accuracy(result.labels, detail::only_at(truth, split.held_out));
    return {std::move(result), found};
}

}  // namespace

TEST_CASE("a node's own features decide where its neighbours say nothing, whatever one cell holds") {
    const Graph graph = block_model({.nodes = 1200, .edges = 4000, .blocks = 4}).graph;
    Eigen::MatrixXd rows = Eigen::MatrixXd::Zero(1200, 22);
    std::vector<Node> truth;
    Random random(1);
    for (Node u = 0; u < 1200; ++u) {
        rows(u, 0) = 1e6 + 100 * random.normal();
        rows(u, 1) = 1 + random.uniform();
        rows(u, 2 + random.below(20)) = 1;
        truth.push_back((rows(u, 0) > 1e6) == (rows(u, 1) > 1.3) ? 1 : 0);
    }
    rows(5, 0) = GENERATE(0.0, 1e30);
    const auto [result, found] = halves(graph, rows, truth);
    CHECK(found > 0.93);
    CHECK_NEAR(result.probabilities.rowwise().maxCoeff().mean(), found, 0.05);
    const auto loaded = parse_model<DiffusionModel>({"model", model_bytes(result.model)});
    CHECK(accuracy(classify(loaded, graph, rows).labels, result.labels) > 0.99);
}

TEST_CASE("the labels of neighbours decide where the features say nothing") {
    const PlantedGraph planted = block_model({.nodes = 1200, .edges = 6000, .blocks = 6, .mixing = 0.1});
    CHECK(halves(planted.graph, noisy_features(planted.groups, 3, 0), planted.groups).second > 0.95);
}

TEST_CASE("with few labels, amounts that span many orders of magnitude serve as well as their logarithms") {
    const Graph graph = block_model({.nodes = 600, .edges = 0, .blocks = 2}).graph;
    Eigen::MatrixXd logarithms(600, 2);
    std::vector<Node> truth;
    Random random(1);
    for (Node u = 0; u < 600; ++u) {
        logarithms.row(u) << random.normal(), random.normal();
        truth.push_back(logarithms(u, 0) > logarithms(u, 1) ? 1 : 0);
    }
    const Labels known = Labels::from_groups(detail::only_at(truth, all_nodes(100)));
    const Eigen::MatrixXd amounts = (5 * logarithms.array()).exp();
    CHECK(accuracy(classify(graph, amounts, known).labels, truth) > 0.93);
}

TEST_CASE("the degree decides where neither features nor neighbours' labels do") {
    const Graph graph = block_model({.nodes = 1200, .edges = 8000, .blocks = 1, .skew = 0.5}).graph;
    std::vector<Node> truth;
    for (Node u = 0; u < graph.size(); ++u) truth.push_back(graph.degree(u) > 10 ? 1 : 0);
    CHECK(halves(graph, noisy_features(truth, 3, 0), truth).second > 0.95);
}

TEST_CASE("an undertrained network is calibrated on held-out labels, and so is its saved model") {
    const PlantedGraph planted = block_model({.nodes = 2400, .edges = 0, .blocks = 3});
    const Features features = noisy_features(planted.groups, 3, 2);
    const NodeSplit split = split_nodes(planted.groups, 0.5);
    const auto run = [&](bool weigh) {
        return classify(planted.graph, features, Labels::from_groups(detail::only_at(planted.groups, split.train)),
                        {.hops = 1, .epochs = 25, .weigh = weigh, .trees = false});
    };
    const auto doubt = [&](const Classification& result) {
        return accuracy(result.labels, detail::only_at(planted.groups, split.held_out)) -
               result.probabilities(split.held_out, Eigen::indexing::all).rowwise().maxCoeff().mean();
    };
    REQUIRE(doubt(run(false)) > 0.12);
    const Classification weighed = run(true);
    CHECK_NEAR(doubt(weighed), 0, 0.07);
    CHECK_NEAR(doubt(classify(weighed.model, planted.graph, features)), 0, 0.07);
}

TEST_CASE("with too few labels to hold ten out, all of them train") {
    const PlantedGraph planted = block_model({.nodes = 100, .edges = 400, .blocks = 2});
    const Labels known = Labels::from_groups(detail::only_at(planted.groups, all_nodes(30)));
    const Classification result = classify(planted.graph, noisy_features(planted.groups, 2, 1), known, {.hops = 2});
    CHECK(std::isnan(result.validation_accuracy));
    CHECK(result.epochs == 200);
}
