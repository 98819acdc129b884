#include <meander/learn/detail/hop_trees.hpp>

#include "support/test.hpp"

TEST_CASE("a tree moves each leaf's logits by a damped Newton step") {
    Matrix<float> rows(3000, 1);
    std::vector<Node> classes;
    for (Index i = 0; i < rows.rows(); ++i) rows(i, 0) = static_cast<float>(classes.emplace_back(i % 2));
    Workspace workspace(1);
    Matrix<float> logits = Matrix<float>::Zero(3000, 2);
    detail::BoostedTrees trees;
    detail::TreeGrower(rows, classes, logits, 1, workspace).grow(trees);
    trees.add_logits(rows, logits, workspace);
    // The slope is 1/2 and the curvature 1/4, so the log odds move by twice the learning rate.
    CHECK_NEAR(logits(1, 1) - logits(1, 0), 0.2, 0.01);
    CHECK_NEAR(logits(0, 0) - logits(0, 1), 0.2, 0.01);
}

TEST_CASE("trees stop growing where held-out labels say that they learn noise") {
    Workspace workspace(1);
    Matrix<float> rows(600, 12);
    detail::set_random(view(rows), 1, workspace);
    std::vector<Node> classes;
    Random random(2);
    for (Index i = 0; i < 600; ++i) classes.push_back((rows(i, 3) > 0) == (random.below(5) > 0) ? 1 : 0);
    const std::vector<Node> nodes = all_nodes(600);
    const auto train = std::span(nodes).first(300);
    detail::HopTrees hops{.features = {0}};
    hops.learn(rows, classes, Matrix<float>::Zero(300, 2), train, std::span(nodes).last(300), train, 1, {}, workspace);
    CHECK(hops.trees.size() > 5);
    CHECK(hops.trees.size() < 200);
}
