#include <meander/graph/transform.hpp>
#include <meander/linalg/operator.hpp>
#include <meander/walk/meta_path.hpp>

#include "support/test.hpp"

TEST_CASE("a meta-path walk is the product of its relations' steps") {
    const auto relation = [](const std::vector<NodePair>& arcs) {
        return Graph(NodeNames::numbered(5), {.pairs = arcs}, Direction::directed);
    };
    const Graph authors = relation({{0, 0}, {1, 0}, {1, 1}, {2, 1}, {3, 1}, {3, 2}});
    const Graph places = relation({{0, 4}, {1, 4}, {1, 3}});
    Workspace workspace(1);
    const auto matrix_of = [&](const MetaPathWalk& walk) {
        Matrix<double> steps(walk.size(), walk.size());
        detail::columns_of(walk, all_nodes(walk.size()), view(steps), workspace);
        return steps;
    };
    const auto stochastic = [](const Eigen::MatrixXd& weights) -> Eigen::MatrixXd {
        return weights.rowwise().sum().cwiseInverse().asDiagonal() * weights;
    };
    const Eigen::MatrixXd wrote = Eigen::MatrixXd(authors.adjacency()).topLeftCorner(4, 3);
    CHECK(matrix_of(meta_path_walk({{authors}})).isApprox(stochastic(wrote) * stochastic(wrote.transpose())));

    const std::vector<MetaPath> paths{{authors}, {authors, places}};
    const MetaPathWalk walk = meta_path_walk(paths);
    const Matrix<double> steps = matrix_of(walk);
    Matrix<double> flow = Eigen::Map<const Eigen::VectorXd>(walk.stationary().data(), 4).asDiagonal() * steps;
    CHECK(steps.rowwise().sum().isOnes());
    CHECK(flow.isApprox(flow.transpose()));
    Matrix<double> reversed(4, 4);
    walk.apply_transpose(Matrix<double>(Matrix<double>::Identity(4, 4)), view(reversed), workspace);
    CHECK(reversed.isApprox(steps.transpose()));
    flow.diagonal().setZero();
    CHECK(Matrix<double>(meta_path_graph(paths).adjacency()).isApprox(8 * flow));
    CHECK_ERROR(InvalidInput, "meta-path 2 starts", meta_path_walk({{relation({{0, 1}})}, {relation({{1, 0}})}}));
    CHECK_ERROR(InvalidInput, "relation 1", meta_path_walk({{authors, relation({{4, 0}})}}));
}

TEST_CASE("a hub of a relation gives few edges, with the weight of all") {
    EdgeList arcs;
    for (Node u = 0; u < 200; ++u) arcs.pairs.push_back({u, 0});
    const std::vector<MetaPath> paths{{Graph(NodeNames::numbered(200), arcs, Direction::directed)}};
    const Graph thin = meta_path_graph(paths);
    CHECK(thin.edge_count() <= 200 * 16);
    CHECK_NEAR(thin.adjacency().sum(), meta_path_graph(paths, {.fanout = 200}).adjacency().sum(), 1e-8);
}
