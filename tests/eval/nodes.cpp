#include <meander/core/random.hpp>
#include <meander/eval/agreement.hpp>
#include <meander/eval/classification.hpp>
#include <meander/eval/detail/logistic.hpp>
#include <meander/eval/holdout.hpp>
#include <meander/eval/kmeans.hpp>

#include "support/oracles.hpp"

TEST_CASE("logistic regression ends where its objective's gradient is zero") {
    const Dense features = (random_matrix(300, 4, 1) * Eigen::Vector4d(0.1, 1, 30, 1).asDiagonal()).array() + 5;
    Dense targets = Dense::Zero(300, 3);
    targets.col(0) =
        (features.col(1) + random_matrix(300, 1, 2)).unaryExpr([](double x) { return x > 5.5 ? 1.0 : 0.0; });
    targets.col(1) = features.col(2).unaryExpr([](double x) { return x > 5 ? 1.0 : 0.0; });
    const Eigen::VectorXd weights = Eigen::VectorXd::LinSpaced(300, 0.5, 2);
    Workspace workspace;
    const detail::LogisticModel model =
        detail::fit_logistic(features, targets, {.c = 2, .sample_weights = {weights.data(), 300}}, workspace);
    const Dense errors = 2 * weights.asDiagonal() *
                         (model(features, workspace).unaryExpr([](double x) { return detail::sigmoid(x); }) - targets);
    CHECK(max_entry(product(features.transpose(), errors) + model.coefficients) < 0.1);
    CHECK(max_entry(errors.colwise().sum()) < 0.01);
    CHECK(model.coefficients(1, 0) > 1);
}

TEST_CASE("F1 and mutual information have their known values") {
    const F1Scores f1 = f1_scores({{0}, {0, 1}, {1}}, {{0}, {0, 2}, {0}}, 4);
    CHECK_NEAR(f1.micro, 0.5, 1e-12);
    CHECK_NEAR(f1.macro, 0.8 / 3, 1e-12);

    // The example in scikit-learn's guide.
    const Agreement scores = agreement(std::vector{0, 0, 0, 1, 1, 1, -1}, std::vector{0, 0, 1, 1, 2, 2, 0});
    CHECK_NEAR(scores.nmi, 0.515804, 1e-6);
    CHECK_NEAR(scores.ami, 0.298792, 1e-6);
    CHECK(agreement(std::vector{0, 0, 1}, std::vector{5, 5, 2}).ami == 1);
    CHECK_NEAR(agreement(std::vector{0, 0, 0}, std::vector{0, 1, 2}).ami, 0, 1e-12);
}

TEST_CASE("separate clouds are clustered and classified") {
    const Matrix<float> centers = 10 * random_matrix<float>(7, 5, 1);
    Matrix<float> points = random_matrix<float>(700, 5, 2);
    std::vector<Node> groups;
    for (Node i = 0; i < 700; ++i) points.row(i) += centers.row(groups.emplace_back(i % 7));
    const Clustering found = kmeans(points, {.clusters = 7, .threads = 1});
    CHECK(agreement(found.groups, groups).ami == 1);
    CHECK(kmeans(points, {.clusters = 7, .threads = 8}).inertia == found.inertia);
    CHECK(kmeans(Matrix<float>(Matrix<float>::Ones(5, 2)), {.clusters = 3}).inertia == 0);

    CHECK(evaluate_classification(points, Labels::from_groups(groups)).micro > 0.99);
    Random(1).shuffle(groups);
    CHECK(evaluate_classification(points, Labels::from_groups(groups)).micro < 0.2);
    CHECK_ERROR(InvalidInput, "7 rows, but the labels are for 700",
                evaluate_classification(centers, Labels::from_groups(groups)));
}

TEST_CASE("AUC counts ties half, and a split keeps every class") {
    CHECK(roc_auc(std::vector{0.1, 0.5, 0.5, 0.9, 7.0}, std::vector{0, 0, 1, 2, -1}) == 0.875);
    CHECK_ERROR(InvalidInput, "class 0", roc_auc(std::vector{1.0}, std::vector{1}));
    const NodeSplit split = split_nodes(std::vector{0, 0, 0, 0, 1, -1}, 0.5);
    CHECK((split.held_out.size() == 2 && split.train.size() == 3 && split.train.back() == 4));
    CHECK_NEAR(variation_of_information(std::vector{0, 0, 1, 1}, std::vector{0, 1, 2, 3}), 0.5, 1e-12);
}

TEST_CASE("partitions agree fully with themselves, also where there is no information") {
    for (const std::vector<Node>& groups : {std::vector<Node>(5), all_nodes(5)}) {
        CHECK(agreement(groups, groups).nmi == 1);
        CHECK(agreement(groups, groups).ami == 1);
    }
}
