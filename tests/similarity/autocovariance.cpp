#include <meander/graph/families.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/walk/standard.hpp>

#include "support/graphs.hpp"
#include "support/oracles.hpp"

TEST_CASE("autocovariance equals its definition") {
    const int time = GENERATE(1, 2, 5);
    const bool average = GENERATE(false, true);
    for (const auto& [name, graph] : awkward_graphs(40)) {
        CAPTURE(name, time, average);
        check_operator(autocovariance(standard_walk(graph), {.time = time, .average = average}),
                       oracle::autocovariance(graph, time, average));
    }
}

TEST_CASE("a similarity outlives the graph and the walk that it was made from") {
    const auto similarity = autocovariance(standard_walk(cycle_graph(5)));
    check_operator(similarity, oracle::autocovariance(cycle_graph(5)));
}
