#include <meander/embed/embed.hpp>
#include <meander/graph/block_model.hpp>
#include <meander/graph/transform.hpp>
#include <meander/similarity/autocovariance.hpp>

#include "support/graphs.hpp"
#include "support/oracles.hpp"

namespace {

Dense dot_products(const Embedding<double>& embedding) {
    return product(embedding.vectors, embedding.vectors.transpose()) / std::pow(embedding.scale, 2);
}

}  // namespace

TEST_CASE("with a time, an embedding is the best factorization of the autocovariance") {
    // The small graphs take the dense method, and have fewer nodes than dimensions.
    const Node nodes = GENERATE(20, 400);
    constexpr Index dimensions = 30;
    for (const auto& [name, graph] : awkward_graphs(nodes)) {
        CAPTURE(name, nodes);
        const Embedding<double> embedding = embed<double>(graph, {.dimensions = dimensions, .time = 3});
        REQUIRE(embedding.vectors.rows() == graph.size());
        REQUIRE(embedding.vectors.cols() == dimensions);
        REQUIRE(embedding.vectors.allFinite());

        const Dense similarity = oracle::autocovariance(graph);
        Eigen::VectorXd expected = Eigen::VectorXd::Zero(std::max(dimensions, graph.size()));
        expected.head(graph.size()) = oracle::eigenvalues(similarity);
        std::sort(expected.begin(), expected.end(), std::greater());
        double best_error = similarity.squaredNorm();
        for (Index j = 0; j < dimensions; ++j) {
            CHECK_NEAR(embedding.values[j], expected[j], 1e-4 * std::abs(expected[j]) + 1e-13);
            CHECK(embedding.vectors.col(j).isZero(0) == (embedding.values[j] <= 0));
            best_error -= std::pow(std::max(expected[j], 0.0), 2);
        }
        CHECK_NEAR((similarity - dot_products(embedding)).squaredNorm(), best_error,
                   1e-4 * similarity.squaredNorm() + 1e-26);
        if (embedding.values[0] > 0) CHECK_NEAR(embedding.vectors.squaredNorm() / embedding.vectors.size(), 1, 1e-5);
        for (Index u = 0; u < graph.size(); ++u) {
            if (graph.neighbors(u).empty()) CHECK(embedding.vectors.row(u).isZero(0));
        }
    }
    CHECK(embed(Graph(), {.time = 3}).vectors.rows() == 0);
}

TEST_CASE("relabelling nodes or changing the unit of the weights changes nothing") {
    const Graph graph = random_graph(500, 3000, 1, 5);
    const std::vector<Node> order = Random(1).permutation(graph.size());
    Workspace workspace;
    const EmbedOptions options{.dimensions = 10, .tolerance = 1e-9};
    const Dense vectors = embed<double>(graph, options).vectors;
    CHECK(max_difference(embed<double>(subgraph(graph, order, workspace), options).vectors,
                         vectors(order, Eigen::indexing::all)) < 1e-5);
    for (const double unit : {1e-200, 1e200}) {
        CHECK(max_difference(embed(SparseMatrix(unit * graph.adjacency()), options).vectors, vectors) < 1e-5);
    }
}

TEST_CASE("every kind of Eigen matrix gives the same embedding") {
    const Graph graph = block_model({.nodes = 400, .edges = 3000}).graph;
    const EmbedOptions options{.dimensions = 8};
    const Dense expected = embed<double>(graph, options).vectors;
    Eigen::SparseMatrix<double> columns = graph.adjacency();
    const Eigen::SparseMatrix<float, Eigen::RowMajor, std::int64_t> wide = graph.adjacency().cast<float>();
    const Eigen::Map<const Eigen::SparseMatrix<double>> map(400, 400, columns.nonZeros(), columns.outerIndexPtr(),
                                                            columns.innerIndexPtr(), columns.valuePtr());
    CHECK(max_difference(embed(map, options).vectors, expected) == 0);
    const Matrix<float> floats = embed(wide, options).vectors;
    CHECK(max_difference(widened(floats), expected) < 1e-5);
    columns.reserve(Eigen::VectorXi::Constant(400, 2));
    CHECK(max_difference(embed(columns, options).vectors, expected) == 0);
    CHECK_ERROR(InvalidInput, "negative weight -1", embed(-columns, {.time = 3}));
    CHECK_ERROR(InvalidInput, "not 0", embed(columns, {.dimensions = 0}));
    CHECK_ERROR(TooLarge, "GB", embed(columns, {.dimensions = Index{1} << 40}));
}

TEST_CASE("the bytes do not depend on the thread count") {
    const Graph graph = block_model({.nodes = 6000, .edges = 50'000}).graph;
    const std::optional<int> time = GENERATE(std::optional<int>(), 3);
    const Embedding<float> one = embed(graph, {.dimensions = 40, .time = time, .threads = 1});
    for (const int threads : {2, 8})
        CHECK((embed(graph, {.dimensions = 40, .time = time, .threads = threads}).vectors == one.vectors));
}

TEST_CASE("progress rises to 1") {
    std::vector<double> fractions;
    const auto record = [&](const Progress& progress) { return fractions.push_back(progress.fraction), true; };
    const std::optional<int> time = GENERATE(std::optional<int>(), 3);
    CHECK(embed(block_model().graph, {.dimensions = 20, .time = time, .progress = record}).residual <=
          detail::default_tolerance);
    CHECK_CANCELS(embed(block_model().graph, {.time = time, .progress = cancel}));
    CHECK(std::is_sorted(fractions.begin(), fractions.end()));
    CHECK(fractions.back() == 1);
}
