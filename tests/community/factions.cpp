#include <meander/community/hierarchy.hpp>
#include <meander/core/random.hpp>
#include <meander/eval/agreement.hpp>
#include <meander/graph/polarized.hpp>

#include "support/test.hpp"

TEST_CASE("a signed graph has its planted factions, however many") {
    const Node count = GENERATE(2, 5);
    const PlantedGraph planted = polarized_graph({.nodes = 400, .edges = 4000, .blocks = count});
    const Communities found = communities(planted.graph, {.threads = 1});
    CHECK(found.count == count);
    CHECK(agreement(found.labels, planted.groups).ami > 0.97);
    CHECK_NEAR(found.disagreement, 0.05, 0.015);
    CHECK(communities(planted.graph, {.threads = 3}).labels == found.labels);
    CHECK_ERROR(UnusedOption, "signed", communities(planted.graph, {.scan = true}));
}

TEST_CASE("a directed graph has its planted blocks") {
    const PlantedGraph planted = block_model({.nodes = 500, .edges = 4000, .blocks = 5, .mixing = 0.1});
    EdgeList arcs = planted.graph.edges();
    Random random(1);
    for (NodePair& pair : arcs.pairs) {
        if (random.below(2) == 0) std::swap(pair.source, pair.target);
    }
    CHECK(agreement(communities(Graph(planted.graph.names(), arcs, Direction::directed)).labels, planted.groups).ami >
          0.95);
}
