#include <meander/classify/classify.hpp>
#include <meander/classify/detail/diffusion_pass.hpp>
#include <meander/classify/model_file.hpp>
#include <meander/eval/holdout.hpp>
#include <meander/graph/planted.hpp>
#include <meander/walk/pagerank.hpp>

#include "support/attributed.hpp"
#include "support/gradients.hpp"

namespace {

Labels every_nth(const std::vector<Node>& groups, Node n) {
    std::vector<Node> known = groups;
    for (Node u = 0; u < std::ssize(known); ++u) known[u] = u % n == 0 ? known[u] : -1;
    return Labels::from_groups(known);
}

}  // namespace

TEST_CASE("every diffusion network's gradient, with dropout") {
    const auto diffusion = GENERATE(Diffusion::linear, Diffusion::mlp, Diffusion::heat, Diffusion::gcn);
    const bool sparse = GENERATE(false, true);
    const PlantedGraph club = karate_club();
    const Features features = noisy_features(club.groups, 9, 1, sparse);
    Workspace workspace(1);
    detail::FeatureInput<double> input(features, detail::FeatureScaling::of(features), workspace);
    const detail::Step<double> step = detail::step_for<double>(diffusion, PageRankWalk(club.graph, {}));
    detail::DiffusionPass<double> pass(step, input, workspace);
    auto network = detail::untrained_network<double>(diffusion, 9, 20, 4, 2, 0);
    Random random(1);
    network.bias.randomize(0.1, random);
    const std::vector<Node> nodes{0, 5, 9, 30, 33};
    const std::vector<Node> classes = detail::classes_at(club.groups, nodes);
    check_gradients(network.parameters(), [&] { return pass.backpropagate(network, nodes, classes, 0.3, 1); });
    Matrix<double> logits = pass.logits(network, nodes);
    CHECK_NEAR(detail::cross_entropy(view(logits), classes), pass.backpropagate(network, nodes, classes, 0, 1), 1e-12);
}

TEST_CASE("stored hops give the logits of walked ones, and their own gradient") {
    const auto diffusion = GENERATE(Diffusion::linear, Diffusion::mlp);
    const bool sparse = GENERATE(false, true);
    const PlantedGraph club = karate_club();
    const Features features = noisy_features(club.groups, 40, 1, sparse);
    Workspace workspace(1);
    detail::FeatureInput<double> input(features, detail::FeatureScaling::of(features), workspace);
    const detail::Step<double> step = detail::step_for<double>(diffusion, PageRankWalk(club.graph, {}));
    detail::StoredHops<double> stored(step, input, {0, 2, 5, 9, 30, 33}, 4, 0.3, 1, {}, workspace);
    detail::DiffusionPass<double> pass(step, input, workspace, &stored);
    auto network = detail::untrained_network<double>(diffusion, 40, 3, 3, 2, 0);
    const std::vector<Node> nodes{30, 0, 9, 5};
    const std::vector<Node> classes = detail::classes_at(club.groups, nodes);
    CHECK(pass.logits(network, nodes)
              .isApprox(detail::DiffusionPass<double>(step, input, workspace).logits(network, nodes)));
    check_gradients(network.parameters(), [&] { return pass.backpropagate(network, nodes, classes, 0.3, 1); });
}

TEST_CASE("a few labels spread through communities, and the model can be kept") {
    const auto diffusion = GENERATE(Diffusion::linear, Diffusion::mlp, Diffusion::pagerank, Diffusion::gcn);
    const PlantedGraph planted = unequal_blocks({40, 40, 40}, 0.25, 0.01);
    const Features features = noisy_features(planted.groups, 6, 1.2);
    Labels labels = every_nth(planted.groups, 8);
    labels.classes = std::vector<std::string>{"a,b", "caf\xe9", "\"c\""};
    ClassifyOptions options{.diffusion = diffusion,
                            .hops = 6,
                            .channels = 8,
                            .epochs = 80,
                            .precompute = GENERATE(false, true),
                            .threads = 1};
    if (diffusion == Diffusion::gcn) std::tie(options.hops, options.precompute) = std::pair(std::nullopt, std::nullopt);
    const Classification result = classify(planted.graph, features, labels, options);
    CHECK(accuracy(result.labels, planted.groups) > 0.9);
    CHECK(result.hop_weights.size() == (diffusion == Diffusion::gcn ? 0 : 7));
    const auto loaded = parse_model<DiffusionModel>({"model", model_bytes(result.model)});
    CHECK(loaded.classes == labels.classes);
    CHECK(classify(loaded, planted.graph, features, 3).probabilities == result.probabilities);
    CHECK_ERROR(InvalidInput, "takes 6 features",
                classify(loaded, planted.graph, noisy_features(planted.groups, 5, 1)));
}

TEST_CASE("where neighbours differ, odd hops count against") {
    const PlantedGraph planted = unequal_blocks({250, 250}, 0, 0.04);
    const Features features = noisy_features(planted.groups, 2, 0.7);
    const auto run = [&](Diffusion diffusion) {
        return classify(
            planted.graph, features, every_nth(planted.groups, 2),
            {.diffusion = diffusion, .hops = 3, .channels = 4, .epochs = 300, .learning_rate = 0.03, .dropout = 0.1});
    };
    const Classification learned = run(Diffusion::linear);
    CHECK(learned.hop_weights[1] * learned.hop_weights[2] < 0);
    CHECK(accuracy(learned.labels, planted.groups) > accuracy(run(Diffusion::pagerank).labels, planted.groups) + 0.1);
}

TEST_CASE("classification with little to go on") {
    const PlantedGraph planted = unequal_blocks({30, 30}, 0.4, 0.01);
    const ClassifyOptions quick{.hops = 6, .channels = 8, .epochs = 60};
    CHECK(accuracy(classify(planted.graph, {}, every_nth(planted.groups, 30), quick).labels, planted.groups) > 0.9);
    CHECK(classify(planted.graph, {}, every_nth(planted.groups, 60), quick).probabilities.isOnes());
    Eigen::MatrixXd features = Eigen::MatrixXd::Constant(60, 2, 1e9);
    CHECK_ERROR(InvalidInput, "constant", classify(planted.graph, features, every_nth(planted.groups, 3)));
    features.col(0).head(30).setOnes();
    CHECK(classify(planted.graph, features, every_nth(planted.groups, 3), quick).labels == planted.groups);
    const Graph apart(NodeNames::numbered(3), {.pairs = {{0, 1}}});
    CHECK(classify(apart, {}, Labels::from_groups(std::vector{0, 1, -1}), quick).probabilities(2, 0) == 0.5);
    CHECK_ERROR(InvalidInput, "no node has a label",
                classify(planted.graph, {}, Labels::from_groups(std::vector(60, -1))));
    CHECK_CANCELS(classify(planted.graph, features, every_nth(planted.groups, 3), {.progress = cancel}));
    Labels several = every_nth(planted.groups, 3);
    several.of_node[0] = {0, 1};
    CHECK_ERROR(InvalidInput, "several labels", classify(planted.graph, {}, several));
}

TEST_CASE("dense features are standardised whatever their units") {
    Eigen::MatrixXd rows(4, 3);
    rows << 0, 1e200, 5, 0, 3e200, 5, 2, 1e200, 5, 2, 3e200, 5;
    Workspace workspace(1);
    Matrix<double> expected(4, 3);
    expected << -1, -1, 0, -1, 1, 0, 1, -1, 0, 1, 1, 0;
    CHECK(detail::FeatureScaling::of(rows).dense<double>(rows, workspace).isApprox(expected));
}

TEST_CASE("a measurement counts beside many categories, and beside one extreme value") {
    const PlantedGraph planted = unequal_blocks({60, 60}, 0.02, 0.02);
    const bool categories = GENERATE(false, true);
    Eigen::MatrixXd rows = Eigen::MatrixXd::Zero(120, categories ? 31 : 1);
    for (Node u = 0; u < 120; ++u) {
        if (categories) rows(u, u % 30) = 1;
        rows(u, rows.cols() - 1) = 2000 + 10 * planted.groups[u] + u % 3;
    }
    rows(1, rows.cols() - 1) = 1e12;
    const Classification result =
        classify(planted.graph, rows, every_nth(planted.groups, 2), {.hops = 1, .epochs = 150});
    CHECK(result.model.scaling.sparse() == categories);
    CHECK(accuracy(result.labels, planted.groups) > 0.8);
    CHECK(classify(parse_model<DiffusionModel>({"model", model_bytes(result.model)}), planted.graph, rows)
              .probabilities == result.probabilities);
}

TEST_CASE("without features, labels spread within more components than the embedding has dimensions") {
    const PlantedGraph cliques = unequal_blocks(std::vector<Node>(40, 3), 1, 0);
    std::vector<Node> classes = cliques.groups;
    Random random(2);
    for (Node u = 0; u < 120; ++u) classes[u] = u % 3 == 0 ? static_cast<Node>(random.below(4)) : classes[u - 1];
    CHECK(classify(cliques.graph, {}, every_nth(classes, 3), {.hops = 2, .epochs = 20}).labels == classes);
}
