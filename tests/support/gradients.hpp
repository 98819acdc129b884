#pragma once

#include <meander/learn/detail/parameter.hpp>

#include "support/test.hpp"

/// Compares the gradient that `loss` adds to its parameters with central differences, at a few entries of each.
inline void check_gradients(const std::vector<detail::Parameter<double>*>& parameters, FunctionRef<double()> loss) {
    for (detail::Parameter<double>* parameter : parameters) parameter->gradient.setZero();
    loss();
    std::vector<Matrix<double>> gradients;
    double largest = 0;
    for (const detail::Parameter<double>* parameter : parameters) {
        largest = std::max(largest, gradients.emplace_back(parameter->gradient).cwiseAbs().maxCoeff());
    }
    REQUIRE(largest > 0);
    Random random(1);
    for (std::size_t p = 0; p < parameters.size(); ++p) {
        for (int trial = 0; trial < 8; ++trial) {
            constexpr double step = 1e-6;
            const Index k = random.below(parameters[p]->value.size());
            double& value = parameters[p]->value.data()[k];
            value += step;
            const double above = loss();
            value -= 2 * step;
            const double below = loss();
            value += step;
            CAPTURE(p, k);
            CHECK_NEAR(gradients[p].data()[k], (above - below) / (2 * step), 1e-5 * largest);
        }
    }
}
