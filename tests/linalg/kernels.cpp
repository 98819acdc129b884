#include <meander/graph/families.hpp>
#include <meander/linalg/detail/compressed.hpp>
#include <meander/linalg/detail/orthonormalize.hpp>
#include <meander/linalg/sparse.hpp>

#include "support/graphs.hpp"
#include "support/oracles.hpp"

TEMPLATE_TEST_CASE("sparse times dense equals Eigen's product at every width", "", float, double) {
    Workspace workspace(3);
    const Graph weighted = random_graph(900, 12'000, 1, 1, Direction::directed);
    for (const Graph& graph : {weighted, star_graph(900), edgeless_graph(5)}) {
        const SparseOperator op(graph.shared_adjacency());
        for (const Index cols : {1, 3, 8, 16, 31, 128, 255}) {
            const auto in = random_matrix<TestType>(graph.size(), cols + 2, cols);
            Matrix<TestType> out = Matrix<TestType>::Constant(graph.size(), cols + 1, 7);
            op.apply(view(in).middle_cols(1, cols), view(out).left_cols(cols), workspace);
            Dense expected = Dense::Constant(graph.size(), cols + 1, 7);
            expected.leftCols(cols) = graph.adjacency() * Dense(widened(in).middleCols(1, cols));
            CHECK(max_difference(widened(out), expected) <=
                  100 * std::numeric_limits<TestType>::epsilon() * max_entry(expected));
        }
    }
}

TEST_CASE("a matrix large enough to be visited by community gives the same product") {
    Workspace workspace(2);
    const Graph graph = ring_of_cliques(70'000, 4).graph;
    EdgeList edges = graph.edges();
    const std::vector<Node> shuffled = Random(1).permutation(graph.size());
    for (NodePair& pair : edges.pairs) pair = {shuffled[pair.source], shuffled[pair.target]};
    const Graph scattered(graph.names(), edges);
    const Dense in = random_matrix(graph.size(), 4, 1);
    Dense out(graph.size(), 4);
    SparseOperator(scattered.shared_adjacency()).apply(in, view(out), workspace);
    CHECK(max_difference(out, scattered.adjacency() * in) < 1e-13);
}

TEMPLATE_TEST_CASE("tall products equal Eigen's at awkward shapes", "", float, double) {
    Workspace workspace(3);
    for (const auto [rows, depth, cols] : {std::array<Index, 3>{1, 1, 1}, {5, 0, 3}, {1303, 37, 16}, {700, 64, 43}}) {
        const double margin = 4000 * std::numeric_limits<TestType>::epsilon();
        auto tall = random_matrix<TestType>(rows, depth, 1);
        const auto small = random_matrix<TestType>(depth, cols, 2);
        auto out = random_matrix<TestType>(rows, cols, 3);
        const Dense before = widened(out);
        const Dense expected = product(widened(tall), widened(small));
        CHECK(max_difference(detail::cross_product<TestType>(tall, out, workspace),
                             product(widened(tall).transpose(), before)) < margin);
        multiply(tall, small, view(out), workspace, Update::subtract);
        CHECK(max_difference(widened(out), before - expected) < margin);
        multiply(tall, small, view(out), workspace);
        CHECK(max_difference(widened(out), expected) < margin);
        if (cols > depth) continue;
        detail::multiply_in_place(view(tall), small, workspace);
        CHECK(max_difference(widened(view(tall).left_cols(cols)), expected) < margin);
    }
}

TEMPLATE_TEST_CASE("orthonormalisation keeps the span of dependent, tiny and zero columns", "", float, double) {
    Workspace workspace(2);
    Random random(1);
    const double margin = 200 * std::numeric_limits<TestType>::epsilon();
    auto both = random_matrix<TestType>(500, 16, 1);
    detail::orthonormalize(view(both).left_cols(0), view(both).left_cols(8), random, workspace);
    both.col(9) = both.col(8);
    both.col(10).setZero();
    both.col(11) = both.col(0) + both.col(11) * static_cast<TestType>(1e-5);
    both.col(12) = both.col(8) + both.col(12) * static_cast<TestType>(1e-4);
    both.col(13) *= static_cast<TestType>(1e-12);
    both.col(14) = both.col(3);
    const Dense before = widened(both);
    detail::orthonormalize(view(both).left_cols(8), view(both).middle_cols(8, 8), random, workspace);
    const Dense q = widened(both);
    CHECK(max_difference(product(q.transpose(), q), Dense::Identity(16, 16)) < margin);
    CHECK_NEAR(max_difference(product(q, product(q.transpose(), before)), before), 0,
               1e4 * std::numeric_limits<TestType>::epsilon());  // The block's condition.
}

TEMPLATE_TEST_CASE("the sampled product equals the dense one at the entries", "", float, double) {
    Workspace workspace(3);
    const Graph graph = random_graph(200, 900, 0, 1, Direction::directed);
    detail::CompressedRows<TestType> pattern;
    for (Node u = 0; u < graph.size(); ++u, pattern.end_row()) {
        for (const Node v : graph.neighbors(u)) pattern.add(v, 1);
    }
    pattern.finish();
    for (const Index cols : {3, 16, 77}) {
        const auto left = random_matrix<TestType>(200, cols, 1);
        const auto right = random_matrix<TestType>(200, cols, 2);
        std::vector<TestType> sums(pattern.entries(), 1);
        pattern.add_sampled_products(left, right, sums, workspace);
        const Dense all = product(widened(left), widened(right).transpose());
        double error = 0;
        for (Index u = 0; u < 200; ++u) {
            for (Index e = pattern.begin(u); e < pattern.begin(u + 1); ++e)
                error += std::abs(sums[e] - 1 - all(u, pattern.column(e)));
        }
        CHECK(error < 1e5 * std::numeric_limits<TestType>::epsilon());
    }
}
