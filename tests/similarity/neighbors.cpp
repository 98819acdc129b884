#include <meander/embed/model_file.hpp>

#include "support/oracles.hpp"

namespace {

/// Around 30 centres, and of very different lengths.
Matrix<float> clustered_vectors(Index count, Index dimensions) {
    const Matrix<float> centers = random_matrix<float>(30, dimensions, 1);
    Matrix<float> vectors = random_matrix<float>(count, dimensions, 2);
    for (Index u = 0; u < count; ++u)
        vectors.row(u) = (vectors.row(u) + centers.row(u % 30)) * std::pow(10.0F, static_cast<float>(u % 41 - 20));
    return vectors;
}

/// The share of the pairs whose cosine is among their source's ten highest. Their scores are checked on the way.
double recall(const Matrix<float>& vectors, const std::vector<ScoredPair>& pairs) {
    const Eigen::MatrixXd units = vectors.cast<double>().rowwise().normalized();
    double found = 0;
    for (const auto [source, target, score] : pairs) {
        const Eigen::VectorXd cosines = units * units.row(source).transpose();
        REQUIRE((source != target && std::abs(score - cosines[target]) < 1e-5));
        found += (cosines.array() > score + 1e-5).count() <= 10 ? 1 : 0;
    }
    return found / static_cast<double>(pairs.size());
}

}  // namespace

TEST_CASE("nearest neighbours go by cosine") {
    Matrix<float> vectors(4, 2);
    vectors << 1, 0, 100, 50, 0.1F, 0.001F, 0, 0;
    for (const NeighborOptions& options :
         {NeighborOptions{.top = 9, .nodes = {0, 0}}, {.top = 9}, {.top = 9, .exact = false}}) {
        const std::vector<ScoredPair> found = nearest_neighbors(vectors, options);
        REQUIRE(found.size() == (options.nodes.is_all() ? 12 : 3));
        CHECK(std::array{found[0].target, found[1].target, found[2].target} == std::array{2, 1, 3});
        CHECK_NEAR(found[1].score, 2 / std::sqrt(5), 1e-6);
    }
    vectors(1, 1) = NAN;
    CHECK_ERROR(InvalidInput, "nan", nearest_neighbors(vectors, {.nodes = {0}}));
    CHECK_ERROR(InvalidInput, "nan", nearest_neighbors(vectors));
}

TEST_CASE("a few queries and many are exact, and an index reaches its recall from few cells") {
    const Matrix<float> vectors = clustered_vectors(1500, 21);
    CHECK(recall(vectors, nearest_neighbors(vectors, {.nodes = all_nodes(16)})) == 1);
    CHECK(recall(vectors, nearest_neighbors(vectors, {.nodes = all_nodes(17)})) == 1);
    const NeighborIndex index(vectors, {.recall = 0.95, .threads = 1});
    CHECK(4 * index.probes() < index.cells().count());
    const std::vector<ScoredPair> found = index.neighbors({.nodes = all_nodes(200), .threads = 1});
    CHECK(found.size() == 2000);
    CHECK(recall(vectors, found) > 0.93);
    CHECK(recall(vectors, index.neighbors({.nodes = all_nodes(50), .exact = true})) == 1);
    CHECK(index.search({view(vectors).row(7), 21})[0].target == 7);

    const auto targets = [](const std::vector<ScoredPair>& pairs) {
        std::vector<Node> all(pairs.size());
        std::ranges::transform(pairs, all.begin(), &ScoredPair::target);
        return all;
    };
    CHECK(targets(nearest_neighbors(
              vectors, {.nodes = all_nodes(200), .exact = false, .recall = 0.95, .threads = 3})) == targets(found));
    CHECK(targets(parse_model<NamedIndex>({"file", model_bytes(NamedIndex{.index = index})})
                      .index.neighbors({.nodes = all_nodes(200)})) == targets(found));
}

TEST_CASE("thousands of copies of one vector, and of zero, each get their neighbours") {
    Matrix<float> vectors = Matrix<float>::Zero(3000, 5);
    vectors.topRows(2000).setOnes();
    const std::vector<ScoredPair> found = nearest_neighbors(vectors, {.top = 2, .exact = GENERATE(true, false)});
    REQUIRE(found.size() == 6000);
    CHECK(std::ranges::all_of(
        found, [](ScoredPair pair) { return std::abs(pair.score - (pair.source < 2000 ? 1.0F : 0.0F)) < 1e-5; }));
}
