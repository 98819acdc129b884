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
