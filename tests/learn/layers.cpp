#include <meander/learn/detail/classifier.hpp>
#include <meander/learn/detail/muon.hpp>

#include "support/gradients.hpp"
#include "support/oracles.hpp"

TEST_CASE("the layers' gradients equal finite differences") {
    Workspace workspace(1);
    Random random(1);
    detail::Linear<double> first(3, 9, random);
    detail::BatchNorm<double> norm(9);
    norm.weight.randomize(2, random);
    const Dense in = random_matrix(20, 3, 1);
    const Dense weights = random_matrix(20, 9, 2);
    check_gradients({&first.weight, &first.bias, &norm.weight, &norm.bias}, [&] {
        Dense active(20, 9);
        Dense out(20, 9);
        first.forward(in, view(active), workspace);
        detail::relu(view(active), workspace);
        const detail::ColumnScales scales = norm.observe(active, workspace);
        norm.forward(active, scales, view(out), workspace);
        detail::dropout(view(out), 0.3, 7, workspace);

        Dense gradient = weights;
        detail::dropout(view(gradient), 0.3, 7, workspace);
        norm.backward(active, scales, view(gradient), workspace);
        detail::relu_backward(active, view(gradient), workspace);
        first.backward(in, gradient, {}, workspace);
        return out.cwiseProduct(weights).sum();
    });
}

TEST_CASE("Muon steps downhill, equally far in every direction") {
    detail::Parameter<float> matrix(25, 4);
    matrix.gradient = random_matrix<float>(25, 4, 1) * Eigen::Vector4f(1, 3, 10, 30).asDiagonal();
    const Dense gradient = widened(matrix.gradient);
    Workspace workspace(1);
    detail::Muon muon({&matrix});
    muon.step(0.2, workspace);
    const Dense step = widened(matrix.value);
    CHECK(max_difference(product(step.transpose(), step), Dense::Identity(4, 4)) < 0.01);
    CHECK(oracle::eigenvalues(product(step.transpose(), gradient))[0] < 0);
    CHECK(matrix.gradient.isZero(0));
    // Without a gradient, momentum repeats the step.
    muon.step(0.2, workspace);
    CHECK(max_difference(widened(matrix.value), 2 * step) < 0.01);
}

TEST_CASE("dropout keeps the mean") {
    Workspace workspace;
    Dense ones = Dense::Ones(500, 100);
    detail::dropout(view(ones), 0.6, 1, workspace);
    CHECK_NEAR(ones.mean(), 1, 0.02);
    CHECK_NEAR(ones.maxCoeff(), 2.5, 1e-12);
}

TEST_CASE("a classifier learns true probabilities from thinned samples") {
    Random random(1);
    detail::Samples<double> samples{.width = 1};
    const auto probability = [](double x) { return 0.02 + 0.2 * std::abs(x); };
    for (int draw = 0; draw < 60'000; ++draw) {
        const double x = 2 * random.uniform() - 1;
        const double chance = x < 0 ? 0.05 : 0.5;
        const Node label = random.uniform() < probability(x) ? 1 + random.below(2) : 0;
        if (label > 0 || random.uniform() < chance) samples.add(&x, label, chance);
    }
    detail::Classifier<double> model = detail::fit_classifier(samples, 2, 1);
    Workspace workspace(1);
    for (const double x : {-0.8, 0.3, 0.8}) {
        Dense predicted(1, 2);
        model.predict({&x, 1, 1}, view(predicted), workspace);
        CHECK_NEAR(predicted.sum(), probability(x), 0.02);
    }
    check_gradients(model.parameters(),
                    [&] { return model.backpropagate(samples, std::vector{0, 1, 2, 3, 4, 5, 6, 7, 8}, workspace); });
}
