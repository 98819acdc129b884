#include <map>

#include <meander/core/random.hpp>
#include <meander/graph/block_model.hpp>
#include <meander/graph/components.hpp>
#include <meander/graph/transform.hpp>

#include "support/graphs.hpp"

namespace {

Eigen::SparseMatrix<double> matrix_of(Index size, const std::vector<Eigen::Triplet<double>>& entries) {
    Eigen::SparseMatrix<double> matrix(size, size);
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
}

}  // namespace

TEST_CASE("a bad matrix gets an error that names an entry") {
    CHECK_ERROR(InvalidInput, "2 x 3", Graph(Eigen::SparseMatrix<double>(2, 3)));
    CHECK_ERROR(InvalidInput, "(0, 2) is 5, but entry (2, 0) is 0", Graph(matrix_of(3, {{0, 2, 5}})));
    CHECK_ERROR(InvalidInput, "(2, 0) is 5", Graph(matrix_of(3, {{2, 0, 5}, {1, 2, 1}, {2, 1, 1}})));
    CHECK_ERROR(InvalidInput, "(0, 1) is 1, but entry (1, 0) is 2", Graph(matrix_of(2, {{0, 1, 1}, {1, 0, 2}})));
    CHECK_ERROR(InvalidInput, "(1, 1) is nan", Graph(matrix_of(2, {{1, 1, NAN}})));
    CHECK_ERROR(InvalidInput, "(0, 1) is inf", Graph(matrix_of(2, {{0, 1, INFINITY}, {1, 0, INFINITY}})));
    CHECK_ERROR(InvalidInput, "1 names for 2", Graph(matrix_of(2, {}), NodeNames::numbered(1)));
    CHECK_ERROR(InvalidInput, "(0, 5) is outside", Graph(NodeNames::numbered(2), EdgeList{.pairs = {{0, 5}}}));
}

TEST_CASE("rounding asymmetry and stored zeros are accepted") {
    const Graph graph(matrix_of(3, {{0, 1, 0.1 + 0.2}, {1, 0, 0.3}, {2, 0, 0}}));
    CHECK(graph.edge_count() == 1);
    CHECK(graph.weight(0, 1) == graph.weight(1, 0));
}

TEST_CASE("edges merge as a map of pairs would merge them") {
    const Node nodes = GENERATE(1, 7, 3000);
    const Direction direction = GENERATE(Direction::undirected, Direction::directed);
    Random random(nodes);
    EdgeList list;
    std::map<NodePair, double> arcs;
    for (int e = 0; e < 20 * nodes; ++e) {
        list.add({random.below(nodes), random.below(nodes)}, random.below(4));
        if (list.weights.back() != 0) arcs[list.pairs.back()] += list.weights.back();
    }
    std::map<NodePair, double> expected = arcs;
    for (const auto& [arc, weight] : arcs) {
        const NodePair back{arc.target, arc.source};
        if (direction == Direction::undirected)
            expected[back] = arcs.contains(back) ? (weight + arcs.at(back)) / 2 : weight;
    }
    const Graph graph(NodeNames::numbered(nodes), list, direction);
    CHECK(graph.adjacency().nonZeros() == std::ssize(expected));
    CHECK(std::all_of(expected.begin(), expected.end(), [&](const auto& entry) {
        return graph.weight(entry.first.source, entry.first.target) == entry.second;
    }));
    CHECK_FALSE(Graph(NodeNames::numbered(nodes), EdgeList{.pairs = list.pairs}, direction).weighted());
}

TEST_CASE("names are found in any order, and must be distinct") {
    const NodeNames names({"b", "10", "007", "7", "a"});
    for (Node node = 0; node < names.size(); ++node) CHECK(names.at(names[node]) == node);
    CHECK_FALSE(names.find("07"));
    CHECK_ERROR(InvalidInput, "'c'", names.at("c"));
    CHECK_ERROR(InvalidInput, "named 'x'", NodeNames({"x", "y", "x"}));
}

TEST_CASE("components are numbered by their lowest node") {
    const Components components =
        connected_components(disjoint_union({path_graph(3), edgeless_graph(1), cycle_graph(4)}));
    CHECK(components.labels == std::vector<Node>{0, 0, 0, 1, 2, 2, 2, 2});
    CHECK(components.sizes == std::vector<Index>{3, 1, 4});
    CHECK(connected_components(Graph()).count() == 0);
    CHECK(connected_components(Graph(NodeNames::numbered(3), EdgeList{.pairs = {{0, 1}, {2, 1}}}, Direction::directed))
              .count() == 1);
}

TEST_CASE("the fixed families have their known sizes") {
    CHECK(path_graph(5).edge_count() == 4);
    CHECK(cycle_graph(5).edge_count() == 5);
    CHECK(star_graph(5).neighbors(0).size() == 4);
    CHECK(complete_graph(5).edge_count() == 10);
    CHECK(complete_bipartite_graph(2, 3).edge_count() == 6);
    CHECK(grid_graph(3, 4).edge_count() == 17);
    CHECK(ring_of_cliques(3, 4).graph.edge_count() == 21);
    CHECK(karate_club().graph.edge_count() == 78);
    CHECK_ERROR(TooLarge, "GB", complete_graph(1'000'000'000));
}

TEST_CASE("a block model follows its seed, its mixing and its skew") {
    const auto [graph, groups] = block_model({.nodes = 20'000, .edges = 150'000, .mixing = 0.3, .threads = 1});
    CHECK(same_graph(graph, block_model({.nodes = 20'000, .edges = 150'000, .mixing = 0.3, .threads = 8}).graph));
    CHECK_FALSE(same_graph(block_model({.seed = 1}).graph, block_model({.seed = 2}).graph));
    double across = 0;
    std::size_t largest_degree = 0;
    for (const auto [u, v] : graph.edges().pairs) {
        across += groups[u] != groups[v] ? 1 : 0;
        largest_degree = std::max(largest_degree, graph.neighbors(u).size());
    }
    CHECK_NEAR(across / static_cast<double>(graph.edge_count()), 0.3 * 0.9, 0.01);
    CHECK(largest_degree > 200);
}

TEST_CASE("a subgraph keeps the names and the edges among its nodes") {
    Workspace workspace;
    const Graph part = subgraph(cycle_graph(5), std::vector<Node>{4, 2, 0}, workspace);
    CHECK(part.names() == NodeNames({"4", "2", "0"}));
    CHECK(part.edges().pairs == std::vector<NodePair>{{0, 2}});
}
