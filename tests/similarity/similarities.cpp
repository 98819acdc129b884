#include <meander/graph/polarized.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/similarity/neighborhood.hpp>
#include <meander/similarity/pmi.hpp>
#include <meander/similarity/polarization.hpp>
#include <meander/similarity/pole.hpp>
#include <meander/walk/pagerank.hpp>
#include <meander/walk/standard.hpp>

#include "support/graphs.hpp"
#include "support/oracles.hpp"

TEST_CASE("rows of autocovariance and of PMI equal their definitions") {
    const bool average = GENERATE(false, true);
    for (const auto& [name, graph] : awkward_graphs(40)) {
        CAPTURE(name, average);
        const oracle::Chain chain = oracle::standard_walk(graph);
        const Dense walked = oracle::power(chain.step, 2, average);
        const MarkovTime<int> span{.time = 2, .average = average};
        const StandardWalk walk = standard_walk(graph);
        CHECK(max_difference(similarity_matrix(autocovariance(walk, span)), oracle::autocovariance(chain.pi, walked)) <
              1e-14);
        CHECK(max_difference(similarity_matrix(pmi(walk, span)), oracle::pmi(chain.pi, walked)) < 1e-10);
        CHECK(max_difference(similarity_matrix(pmi(walk, span, {PmiFloor::zero, 2})),
                             oracle::pmi(chain.pi, walked, 2)) < 1e-10);
    }
}

TEST_CASE("directed and continuous walks combine with both similarities") {
    const Graph directed = random_graph(30, 60, 1, 1, Direction::directed);
    const oracle::Chain chain = oracle::pagerank_walk(directed);
    const Dense walked = oracle::power(chain.step, 3, false);
    const auto covariance = autocovariance(pagerank_walk(directed));
    check_operator(covariance, oracle::autocovariance(chain.pi, walked));
    CHECK(max_difference(similarity_matrix(covariance), oracle::autocovariance(chain.pi, walked)) < 1e-13);
    CHECK(max_difference(similarity_matrix(pmi(pagerank_walk(directed))), oracle::pmi(chain.pi, walked)) < 1e-10);
    CHECK(pair_scores(covariance, {{7, 2}, {2, 7}}) ==
          std::vector{similarity_rows(covariance, {7})(0, 2), similarity_rows(covariance, {2})(0, 7)});
    CHECK_ERROR(InvalidInput, "node 30", pair_scores(covariance, {{0, 30}}));

    const Graph ring = ring_of_cliques(4, 4).graph;
    const oracle::Chain plain = oracle::standard_walk(ring);
    const Dense flowed = oracle::exponential(plain.step, 0.7);
    const auto walk = continuous_walk(standard_walk(ring));
    check_operator(autocovariance(walk, {.time = 0.7}), oracle::autocovariance(plain.pi, flowed), 1e-12);
    CHECK(max_difference(similarity_matrix(pmi(walk, {.time = 0.7})), oracle::pmi(plain.pi, flowed)) < 1e-8);
}

TEST_CASE("POLE and polarization equal their definitions") {
    const Graph graph = disjoint_union(
        {polarized_graph({.nodes = 30, .edges = 90, .blocks = 2}, 0.3).graph, edgeless_graph(2), cycle_graph(3)});
    const oracle::Chain chain = oracle::standard_walk(graph);
    const Dense walked = oracle::exponential(chain.step, 2);
    check_operator(pole(graph, 2),
                   product(walked.transpose(), oracle::autocovariance(chain.pi, Dense::Identity(35, 35)) * walked),
                   1e-12);

    const Dense plain = oracle::exponential(chain.step.cwiseAbs(), 2);
    const Polarization all = polarization(graph, {.time = 2});
    for (Index u = 0; u < graph.size(); ++u)
        CHECK_NEAR(all.values[u], oracle::correlation(walked.col(u), plain.col(u)), 1e-9);
    CHECK_NEAR(polarization(graph, {.time = 2, .nodes = {5}}).values.at(0), all.values[5], 1e-12);
    CHECK(std::isfinite(polarization(graph, {.time = 1000}).mean));
    CHECK(polarization(karate_club().graph, {.time = 1000}).mean == 1);
}

TEST_CASE("the interval of a sampled polarization usually holds the true one") {
    const Graph graph = polarized_graph({.nodes = 300, .edges = 900, .blocks = 2}, 0.2).graph;
    const Polarization exact = polarization(graph, {.time = 3});
    CHECK(exact.margin == 0);
    int covered = 0;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        const Polarization sampled = polarization(graph, {.time = 3, .sample = 64, .seed = seed});
        CHECK(sampled.margin < 0.1);
        covered += std::abs(sampled.mean - exact.mean) <= sampled.margin ? 1 : 0;
    }
    CHECK(covered >= 17);
}

TEST_CASE("neighbourhood scores equal their definitions") {
    const Graph graph = block_model({.nodes = 40, .edges = 100}).graph;
    const Dense a = graph.adjacency().toDense();
    const Eigen::ArrayXd degrees = a.rowwise().sum();
    const auto expected = [&](const Eigen::ArrayXd& worths) {
        return product(a * (degrees > 1).select(worths, 0).matrix().asDiagonal(), a);
    };
    CHECK(max_difference(similarity_matrix(common_neighbors(graph)), expected(Eigen::ArrayXd::Ones(40))) < 1e-12);
    CHECK(max_difference(similarity_matrix(adamic_adar(graph)), expected(degrees.log().inverse())) < 1e-12);
    CHECK(max_difference(similarity_matrix(resource_allocation(graph)), expected(degrees.inverse())) < 1e-12);
}
