#include <meander/embed/choose_time.hpp>
#include <meander/embed/embed.hpp>
#include <meander/embed/fold_in.hpp>
#include <meander/embed/layout.hpp>
#include <meander/embed/presets.hpp>
#include <meander/eval/agreement.hpp>
#include <meander/eval/classification.hpp>
#include <meander/eval/kmeans.hpp>
#include <meander/graph/block_model.hpp>
#include <meander/similarity/ranking.hpp>
#include <meander/walk/continuous.hpp>
#include <meander/walk/pagerank.hpp>

#include "support/graphs.hpp"
#include "support/oracles.hpp"

namespace {

double recovery(const Matrix<float>& vectors, const std::vector<Node>& groups) {
    return agreement(kmeans(vectors, {.clusters = *std::max_element(groups.begin(), groups.end()) + 1}).groups, groups)
        .ami;
}

Dense scores_of(const Embedding<float>& embedding) { return similarity_matrix(link_scores(embedding)); }

}  // namespace

TEST_CASE("at full rank, link scores are the similarity, whether exact or sketched") {
    const FactorizeOptions exact{.dimensions = 70, .select = Select::largest_magnitude};
    FactorizeOptions sketched = exact;
    sketched.memory_budget = 0;
    const auto check = [](const auto& similarity, const FactorizeOptions& options, double margin) {
        const Dense expected = similarity_matrix(similarity);
        CHECK(max_difference(scores_of(factorize(similarity, options)), expected) <=
              margin * max_entry(expected) + 1e-6);
    };
    for (const auto& [name, graph] : awkward_graphs(40)) {
        CAPTURE(name);
        check(autocovariance(standard_walk(graph)), exact, 1e-5);
        check(pmi(standard_walk(graph)), exact, 1e-5);
        check(pmi(standard_walk(graph)), sketched, 1e-2);
    }
    const PageRankWalk directed = pagerank_walk(random_graph(50, 200, 1, 1, Direction::directed));
    check(autocovariance(directed), exact, 1e-4);
    check(pmi(directed), exact, 1e-4);
    check(pmi(directed), sketched, 1e-2);
}

TEST_CASE("truncated factorizations have the oracle's values") {
    const Graph directed = random_graph(400, 2000, 1, 1, Direction::directed);
    const oracle::Chain chain = oracle::pagerank_walk(directed);
    const Dense walked = oracle::power(chain.step, 3, false);
    const auto check_singular = [](const Embedding<float>& embedding, const Dense& matrix) {
        const Eigen::VectorXd squares = oracle::eigenvalues(product(matrix.transpose(), matrix));
        for (Index j = 0; j < 10; ++j) CHECK_NEAR(embedding.values[j] / std::sqrt(squares[j]), 1, 1e-4);
    };
    check_singular(factorize(autocovariance(pagerank_walk(directed)), {.dimensions = 10}),
                   oracle::autocovariance(chain.pi, walked));
    check_singular(factorize(pmi(pagerank_walk(directed)), {.dimensions = 10}), oracle::pmi(chain.pi, walked));

    const Graph graph = block_model({.nodes = 400, .edges = 2000}).graph;
    const oracle::Chain plain = oracle::standard_walk(graph);
    const Eigen::VectorXd expected = oracle::eigenvalues(oracle::pmi(plain.pi, oracle::power(plain.step, 3, false)));
    const Embedding<float> embedding = factorize(pmi(standard_walk(graph)), {.dimensions = 10});
    CHECK(embedding.method == EmbedMethod::exact);
    for (Index j = 0; j < 10; ++j) CHECK_NEAR(embedding.values[j] / expected[j], 1, 1e-4);
}

TEST_CASE("a sketch finds communities, also where walks reach few nodes") {
    const auto [graph, groups] = block_model({.nodes = 6000, .edges = 40'000, .blocks = 6, .mixing = 0.1});
    const auto similarity = pmi(standard_walk(graph), {.time = GENERATE(2, 4), .average = true});
    const Embedding<float> sketch = factorize(similarity, {.dimensions = 8, .memory_budget = 1e6});
    CHECK(sketch.method == EmbedMethod::sketch);
    CHECK(evaluate_classification(sketch.vectors, Labels::from_groups(groups), {.repeats = 1}).micro > 0.97);
}

TEST_CASE("a user-item graph gets user-item recommendations") {
    Random random(1);
    EdgeList ratings;
    for (int e = 0; e < 3000; ++e) ratings.pairs.push_back({random.below(300), 300 + random.below(100)});
    const Graph graph(NodeNames::numbered(400), ratings);
    const auto scores = link_scores(
        factorize(autocovariance(standard_walk(graph)), {.dimensions = 32, .select = Select::largest_magnitude}));
    for (const ScoredPair& pair : top_links(scores, graph, {.top = 100}))
        CHECK((pair.source < 300) != (pair.target < 300));
}

TEST_CASE("sampling approaches the similarity") {
    const StandardWalk walk = standard_walk(karate_club().graph);
    const SamplingOptions options{.dimensions = 16};
    const auto correlation = [&](const auto& similarity) {
        return oracle::correlation(scores_of(embed_by_sampling(similarity, options)), similarity_matrix(similarity));
    };
    CHECK(correlation(autocovariance(walk, {.time = 4})) > 0.95);
    CHECK(correlation(autocovariance(walk)) > 0.7);
    CHECK(correlation(pmi(continuous_walk(walk), {.time = 4})) > 0.9);
    CHECK(correlation(pmi(pagerank_walk(random_graph(20, 50, 0, 1, Direction::directed)), {.time = 2})) > 0.9);
    CHECK(embed_by_sampling(pmi(standard_walk(edgeless_graph(3))), options).vectors.isZero(0));
    CHECK_ERROR(InvalidInput, "negatives", deepwalk(path_graph(3), {.negatives = 0}));
}

TEST_CASE("the presets find communities, with the same bytes at any thread count") {
    const auto [graph, groups] = block_model({.nodes = 2100, .edges = 20'000, .blocks = 4, .mixing = 0.1});
    SamplingOptions options{.dimensions = 8, .pairs_per_node = 400, .threads = 1};
    const Matrix<float> vectors = deepwalk(graph, options).vectors;
    options.threads = 8;
    CHECK((deepwalk(graph, options).vectors == vectors));
    CHECK(recovery(vectors, groups) > 0.9);
    CHECK(recovery(line(graph, options).vectors, groups) > 0.9);
    CHECK(recovery(node2vec(graph, {.p = 0.5, .q = 2}, options).vectors, groups) > 0.9);
    CHECK(recovery(netmf(graph, {.dimensions = 4}).vectors, groups) > 0.9);

    const std::vector<PlacedNode> placed = layout(vectors, {.most_nodes = 300});
    Matrix<float> points(300, 2);
    std::vector<Node> placed_groups;
    for (const auto& [node, x, y] : placed) {
        points.row(std::ssize(placed_groups)) << x, y;
        placed_groups.push_back(groups[node]);
    }
    CHECK(recovery(points, placed_groups) > 0.8);
}

TEST_CASE("a node is folded in near where it would have been embedded") {
    const Graph graph = block_model({.nodes = 500, .edges = 5000, .blocks = 4, .skew = 0}).graph;
    std::vector<Neighbor> edges;
    for (const Node v : graph.neighbors(7)) edges.push_back({.name = graph.names()[v]});
    const Graph grown = with_node(graph, "twin of 7", edges);
    const auto check = [&](const auto& similarity_of) {
        const Embedding<float> before = factorize(similarity_of(graph), {.dimensions = 3});
        const Embedding<float> after = fold_in(before, graph.names(), similarity_of(grown), grown.names());
        CHECK((after.vectors.topRows(500) == before.vectors));
        CHECK((after.vectors.row(500) - before.vectors.row(7)).norm() < 0.2F * before.vectors.row(7).norm());
    };
    check([](const Graph& g) { return autocovariance(standard_walk(g)); });
    check([](const Graph& g) { return pmi(standard_walk(g), {.time = 4}); });
    check([](const Graph& g) { return autocovariance(pagerank_walk(g)); });
    CHECK_ERROR(InvalidInput, "'nobody'", with_node(graph, "new", {{.name = "nobody"}}));
}

TEST_CASE("a warm start gives the same values with the earlier signs, in fewer steps") {
    const auto similarity = autocovariance(standard_walk(block_model({.nodes = 3000, .edges = 20'000}).graph));
    int steps = 0;
    FactorizeOptions options{.dimensions = 14, .progress = [&](const Progress&) { return ++steps > 0; }};
    const Embedding<float> cold = factorize(similarity, options);
    const int cold_steps = std::exchange(steps, 0);
    const Matrix<float> flipped = -cold.vectors;
    options.start = flipped;
    const Embedding<float> warm = factorize(similarity, options);
    CHECK(steps < cold_steps);
    CHECK(warm.values.isApprox(cold.values, 1e-5));
    CHECK(warm.vectors.isApprox(flipped, 0.05F));
    options.start = view(flipped).middle_rows(0, 5);
    CHECK_ERROR(InvalidInput, "5 rows, but the graph has 3000", factorize(similarity, options));
}

TEST_CASE("the chosen time is the one that does best on held-out data") {
    const PlantedGraph planted = block_model({.nodes = 400, .edges = 4000, .blocks = 4});
    const auto good_at_two = [](const Graph& graph, int time) {
        return time == 2 ? embed(graph, {.dimensions = 4})
                         : Embedding<float>{.vectors = random_matrix<float>(400, 4, time)};
    };
    CHECK(choose_time(planted.graph, good_at_two, {.candidates = {1, 2, 3}}).time == 2);
    CHECK(
        choose_time(planted.graph, Labels::from_groups(planted.groups), good_at_two, {.candidates = {1, 2, 3}}).time ==
        2);
}

TEST_CASE("PMI that is stored sparsely is the same operator as the dense one") {
    const PmiFloor floor = GENERATE(PmiFloor::smallest, PmiFloor::zero);
    const auto similarity = pmi(standard_walk(disjoint_union({random_graph(600, 700, 1, 1), edgeless_graph(3)})),
                                {.time = 2}, {.floor = floor, .negatives = 30});
    Workspace workspace(2);
    const std::optional<detail::SparsePmi> sparse = detail::sparse_pmi(similarity, {}, workspace);
    REQUIRE(sparse.has_value());
    const Dense in = random_matrix(603, 3, 1);
    Dense out(603, 3);
    if (sparse) sparse->apply(in, view(out), workspace);
    CHECK(max_difference(out, product(similarity_matrix<double>(similarity), in)) < 1e-3);
}
