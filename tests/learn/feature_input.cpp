#include <meander/learn/detail/feature_input.hpp>

#include "support/attributed.hpp"

TEST_CASE("input rows have the length 1 on average, and each seed drops other entries") {
    const Features features = noisy_features(std::vector<Node>(300), 60, 0, GENERATE(false, true));
    Workspace workspace(1);
    detail::FeatureInput<double> input(features, detail::FeatureScaling::of(features), workspace);
    const auto dropped = [&](double rate, std::uint64_t seed) {
        Matrix<double> rows(300, 60);
        input.columns(0, rate, seed, rows, workspace);
        return rows;
    };
    const Matrix<double> whole = dropped(0, 0);
    CHECK_NEAR(whole.squaredNorm() / 300, 1, 0.01);
    // A quarter of the entries survive both draws, and are doubled in each.
    CHECK_NEAR(dropped(0.5, 1).cwiseProduct(dropped(0.5, 2)).sum() / whole.squaredNorm(), 1, 0.15);
    Matrix<double> part(300, 7);
    input.columns(20, 0, 0, part, workspace);
    CHECK(part == whole.middleCols(20, 7));
}

TEST_CASE("a block is standardised in place as its features would be, on both sides of the sample's size") {
    Workspace workspace(1);
    Matrix<float> rows(GENERATE(500, 70'000), 3);
    detail::set_random(view(rows), 1, workspace);
    rows.col(1) = 100 * rows.col(1).array() + 500;
    const Matrix<float> expected = detail::FeatureScaling::of(rows).dense<float>(rows, workspace);
    CHECK(detail::FeatureScaling::standardize(rows, workspace).measurements.size() == 3);
    CHECK((rows - expected).cwiseAbs().maxCoeff() < 0.01);
}
