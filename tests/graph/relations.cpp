#include <meander/features/read_features.hpp>
#include <meander/graph/builder.hpp>
#include <meander/graph/relations.hpp>
#include <meander/io/labels.hpp>

#include "support/graphs.hpp"
#include "support/reading.hpp"

TEST_CASE("a plain graph keeps no rows, and is one relation") {
    const Graph graph = parse("a b\nb c\n");
    CHECK(graph.records() == nullptr);
    CHECK(left_out(graph).empty());
    REQUIRE(relations(graph).size() == 1);
    CHECK(relations(graph)[0].graph(graph.names()).adjacency().isApprox(graph.adjacency()));
    CHECK(relations(parse("a b\nb c\n", {.direction = Direction::directed})).size() == 2);
}

TEST_CASE("each relation holds the rows of its type, in its direction") {
    Random random(GENERATE(1, 2, 3));
    const std::array<std::string, 3> types{"buys", "rates", "views"};
    std::array<Eigen::MatrixXd, 3> counts;
    counts.fill(Eigen::MatrixXd::Zero(9, 9));
    GraphBuilder builder(Direction::directed);
    for (Node u = 0; u < 9; ++u) builder.add_node(u);
    for (int row = 0; row < 300; ++row) {
        const auto u = static_cast<Node>(random.below(9));
        const auto v = static_cast<Node>(random.below(9));
        builder.add_edge(u, v, {.type = types.at(row % 3), .timestamp = row});
        ++counts.at(row % 3)(u, v);
    }
    const Graph graph = builder.build();
    CHECK(left_out(graph) == "edge types and timestamps");
    CHECK(counted(graph).adjacency().toDense() == counts[0] + counts[1] + counts[2]);
    const std::vector<Relation> found = relations(graph);
    REQUIRE(found.size() == 6);
    for (std::size_t k = 0; k < found.size(); ++k) {
        const Eigen::MatrixXd arcs = found[k].graph(graph.names()).adjacency().toDense();
        CHECK(found[k].name == types.at(k / 2));
        CHECK(found[k].arcs.timestamps.size() == 100);
        CHECK((found[k].backward ? Eigen::MatrixXd(arcs.transpose()) : arcs) == counts.at(k / 2));
    }
}

TEST_CASE("each type of node has its own features") {
    const Graph graph =
        parse_node_types({"types", "node,type\nann,author\np,paper\nq,paper\n"}, parse("ann p\nann q\n"));
    CHECK(relations(graph).at(0).name == "author-paper");
    std::vector parts{parse_feature_rows({"a", "node,size\nann,3\n"}, graph.names()),
                      parse_feature_rows({"b", "node,size\nq,7\np,5\n"}, graph.names())};
    Eigen::MatrixXd expected(3, 2);
    expected << 3, 0, 0, 5, 0, 7;
    CHECK(attach_features(graph, parts).features.matrix()->toDense() == expected);
    parts[1] = parse_feature_rows({"b", "node,size\nq,7\n"}, graph.names());
    CHECK_ERROR(FileError, "none for the node", attach_features(graph, parts));
}
