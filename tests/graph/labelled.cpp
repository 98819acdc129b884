#include <meander/graph/detail/isomorphism.hpp>

#include "support/labelled.hpp"

TEST_CASE("a labelled graph merges repeated edges and refuses impossible ones") {
    const LabelledGraph graph({7, -1, 7}, {{2, 0}, {0, 2}, {1, 0}});
    CHECK(graph.edges() == std::vector<NodePair>{{0, 1}, {0, 2}});
    CHECK(graph.elements() == 5);
    CHECK_ERROR(InvalidInput, "(1, 1)", LabelledGraph({0, 0}, {{1, 1}}));
    CHECK_ERROR(InvalidInput, "(0, 2)", LabelledGraph({0, 0}, {{0, 2}}));
}

TEST_CASE("isomorphism agrees with trying every numbering") {
    Random random(1);
    int alike = 0;
    for (int trial = 0; trial < 300; ++trial) {
        const LabelledGraph a = random_labelled(5, 1, 1 + trial % 2, random);
        const LabelledGraph b = random_labelled(5, 1, 1 + trial % 2, random);
        std::vector<Node> position = all_nodes(5);
        bool found = a == b;
        while (!found && std::next_permutation(position.begin(), position.end())) found = renumbered(a, position) == b;
        CHECK(detail::isomorphic(a, b) == found);
        alike += found ? 1 : 0;

        const LabelledGraph large = random_labelled(40, 6, 2, random);
        const LabelledGraph copy = renumbered(large, random.permutation(40));
        CHECK((detail::isomorphic(large, copy) && detail::fingerprint(large) == detail::fingerprint(copy)));
    }
    CHECK(alike > 5);
}

TEST_CASE("graphs that no hash of neighbourhoods tells apart stay apart") {
    const std::vector<Label> labels(6);
    const LabelledGraph hexagon(labels, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 0}});
    const LabelledGraph triangles(labels, {{0, 1}, {1, 2}, {2, 0}, {3, 4}, {4, 5}, {5, 3}});
    CHECK(detail::fingerprint(hexagon) == detail::fingerprint(triangles));
    CHECK_FALSE(detail::isomorphic(hexagon, triangles));
    CHECK_FALSE(detail::isomorphic(triangles, hexagon));
    CHECK(detail::isomorphic(triangles, renumbered(triangles, {0, 2, 4, 1, 3, 5})));
}
