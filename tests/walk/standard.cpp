#include <meander/graph/families.hpp>
#include <meander/walk/standard.hpp>
#include <meander/walk/transition.hpp>

#include "support/graphs.hpp"
#include "support/oracles.hpp"

TEST_CASE("the standard walk and its powers equal their definitions") {
    for (const auto& [name, graph] : awkward_graphs(40)) {
        CAPTURE(name);
        const oracle::Chain chain = oracle::standard_walk(graph);
        const StandardWalk walk = standard_walk(graph);
        check_operator(walk, chain.step);
        check_operator(transition(walk, {.time = 4, .average = true}), oracle::power(chain.step, 4, true));
        for (Index u = 0; u < graph.size(); ++u) CHECK_NEAR(walk.stationary()[u], chain.pi[u], 1e-15);
    }
}

TEST_CASE("the standard walk refuses what it is not defined on") {
    const NodeNames names({"a", "b", "c", "d"});
    CHECK_ERROR(InvalidInput, "(a, b) has the negative weight -2",
                standard_walk(Graph(names, EdgeList{{{0, 1}}, {-2}})));
    CHECK_ERROR(InvalidInput, "undirected", standard_walk(Graph(names, EdgeList{{{0, 1}}}, Direction::directed)));
    CHECK_ERROR(InvalidInput, "node 'c'", standard_walk(Graph(names, EdgeList{{{0, 1}, {2, 3}}, {1, 1e-60}})));
    CHECK_ERROR(InvalidInput, "not 0", transition(standard_walk(path_graph(2)), {.time = 0}));
}

TEST_CASE("columns of a polynomial are the same by following walks as by products") {
    EdgeList edges = grid_graph(30, 40).edges();
    Random random(1);
    for (double& weight : edges.weights) weight = 0.1 + 5 * random.uniform();
    edges.add({3, 3}, 2);
    const StandardWalk walk(Graph(NodeNames::numbered(1201), edges));
    REQUIRE(walk.sparse_steps() == 3);
    const std::vector<Node> nodes{3, 1200, 700, 3};
    Workspace workspace(1);
    Matrix<double> units(walk.size(), 4);
    detail::set_units(nodes, view(units), workspace);
    for (const std::vector<double>& weights :
         {std::vector{2.0}, {0, 1}, {1, -2, 0, 3}, {0, 0, 0, 0, 1}, {1, 2, 3, 4, 5, 6}}) {
        const Polynomial polynomial(walk, weights);
        Matrix<double> followed(walk.size(), 4);
        Matrix<double> multiplied(walk.size(), 4);
        polynomial.columns(nodes, view(followed), workspace);
        polynomial.apply(units, view(multiplied), workspace);
        CHECK(max_difference(followed, multiplied) < 1e-12);
    }
}
