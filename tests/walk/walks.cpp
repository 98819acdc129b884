#include <meander/graph/polarized.hpp>
#include <meander/graph/transform.hpp>
#include <meander/walk/continuous.hpp>
#include <meander/walk/node2vec.hpp>
#include <meander/walk/pagerank.hpp>
#include <meander/walk/signed.hpp>

#include "support/graphs.hpp"
#include "support/oracles.hpp"

namespace {

template <SampledWalk W>
void check_first_steps(const W& walk, const Dense& expected) {
    constexpr Index draws = 20'000;
    const Walks walks = sample_walks(walk, {.walks_per_node = draws, .length = 2, .threads = 1});
    Dense frequencies = Dense::Zero(walk.size(), walk.size());
    for (Index row = 0; row < walks.rows(); ++row) frequencies(walks(row, 0), walks(row, 1)) += 1.0 / draws;
    CHECK(max_difference(frequencies, expected) < 0.015);
    CHECK((walks == sample_walks(walk, {.walks_per_node = draws, .length = 2, .threads = 8})));
}

}  // namespace

TEST_CASE("the PageRank walk equals its definition, sinks included") {
    for (const Graph& graph : {random_graph(40, 50, 1, 1, Direction::directed), star_graph(9), edgeless_graph(3)}) {
        const oracle::Chain chain = oracle::pagerank_walk(graph);
        const PageRankWalk walk = pagerank_walk(graph);
        check_operator(walk, chain.step);
        check_operator(transition(continuous_walk(walk), {.time = 2.5}), oracle::exponential(chain.step, 2.5), 1e-11);
        for (Index u = 0; u < graph.size(); ++u) CHECK_NEAR(walk.stationary()[u], chain.pi[u], 1e-12);
    }
    CHECK_ERROR(InvalidInput, "not 1", pagerank_walk(path_graph(2), {.damping = 1}));
}

TEST_CASE("a walk in continuous time equals the dense exponential") {
    const double time = GENERATE(0.01, 0.3, 3.16, 25.0, 100.0);
    const Graph factions = polarized_graph({.nodes = 30, .edges = 90, .blocks = 2}, 0.2).graph;
    for (const Graph& graph :
         {disjoint_union({factions, edgeless_graph(2), path_graph(5)}), random_graph(20, 60, 2, 1)}) {
        const Dense expected = oracle::exponential(oracle::standard_walk(graph).step, time);
        const auto walk = continuous_walk(signed_walk(graph));
        check_operator(transition(walk, {.time = time}), expected, 1e-11);
        check_operator(detail::positive_transition(walk, {.time = time}), expected, 1e-11);
    }
}

TEST_CASE("the average in continuous time is the integral") {
    // The integral of exp(-s L) from 0 to t, times L, is I - exp(-t L).
    const Graph graph = random_graph(20, 60, 1, 1);
    const Dense step = oracle::standard_walk(graph).step;
    const Dense identity = Dense::Identity(20, 20);
    const Dense mean = as_matrix(transition(continuous_walk(standard_walk(graph)), {.time = 2.5, .average = true}));
    CHECK(max_difference(2.5 * product(mean, identity - step), identity - oracle::exponential(step, 2.5)) < 1e-11);
    CHECK_NEAR(mean.sum(), 20, 1e-11);
}

TEST_CASE("a balanced graph's signed walk is the unsigned one, up to its factions' signs") {
    const auto [graph, factions] = polarized_graph({.nodes = 30, .edges = 100, .blocks = 2}, 0);
    Eigen::VectorXd signs(30);
    for (Index u = 0; u < 30; ++u) signs[u] = 2 * factions[u] - 1;
    const Dense plain = as_matrix(transition(continuous_walk(standard_walk(without_signs(graph))), {.time = 2}));
    check_operator(transition(continuous_walk(signed_walk(graph)), {.time = 2}),
                   signs.asDiagonal() * plain * signs.asDiagonal());
}

TEST_CASE("sampled steps follow the transition matrix") {
    const Graph weighted = random_graph(6, 20, 1, 1);
    const Graph directed = random_graph(6, 7, 1, 2, Direction::directed);
    check_first_steps(standard_walk(weighted), oracle::standard_walk(weighted).step);
    check_first_steps(standard_walk(star_graph(5)), oracle::standard_walk(star_graph(5)).step);
    check_first_steps(pagerank_walk(directed), oracle::pagerank_walk(directed).step);
}

TEST_CASE("node2vec's steps follow p and q, even extreme ones") {
    // From 0 to 1: then back to 0, on to their common neighbour 2, or away to 3. From 0 to 2, nothing leads away.
    const Graph graph(NodeNames::numbered(4), EdgeList{{{0, 1}, {0, 2}, {1, 2}, {1, 3}}, {1, 1, 2, 3}});
    for (const auto [p, q] : {Node2VecOptions{0.5, 4}, {2, 0.25}, {1e-3, 1e3}, {1, 1e-6}}) {
        const Node2VecSampler sampler = node2vec_walk(graph, {p, q}).sampler();
        Random random(1);
        std::array<double, 4> shares{};
        double returns = 0;
        for (int draw = 0; draw < 40'000; ++draw) {
            shares.at(sampler(0, 1, random)) += 1.0 / 40'000;
            returns += sampler(0, 2, random) == 0 ? 1.0 / 40'000 : 0;
        }
        const double total = 1 / p + 2 + 3 / q;
        CHECK_NEAR(shares[0], 1 / p / total, 0.01);
        CHECK_NEAR(shares[3], 3 / q / total, 0.01);
        CHECK_NEAR(returns, 1 / (1 + 2 * p), 0.01);
    }
    STATIC_REQUIRE(SampledWalk<Node2VecWalk>);
    STATIC_REQUIRE_FALSE(Walk<Node2VecWalk>);
    STATIC_REQUIRE_FALSE(SampledWalk<SignedWalk>);
}

TEST_CASE("node2vec on a directed graph follows arcs by its bias, and jumps from sinks") {
    const Graph graph(NodeNames::numbered(4), {.pairs = {{0, 1}, {1, 0}, {1, 2}, {1, 3}, {0, 2}}}, Direction::directed);
    const auto sampler = node2vec_walk(pagerank_walk(graph, {.damping = 0.8}), {.p = 0.25, .q = 2}).sampler();
    Random random(1);
    std::array<double, 4> after_arc{};
    std::array<double, 4> from_sink{};
    for (int draw = 0; draw < 40'000; ++draw) {
        after_arc.at(sampler(0, 1, random)) += 1 / 40'000.0;
        from_sink.at(sampler(1, 3, random)) += 1 / 40'000.0;
    }
    const std::array weights{4.0, 0.0, 1.0, 0.5};
    for (std::size_t v = 0; v < 4; ++v) {
        CHECK_NEAR(after_arc[v], 0.05 + 0.8 * weights[v] / 5.5, 0.01);
        CHECK_NEAR(from_sink[v], 0.25, 0.01);
    }
}
