/// L2-regularised logistic regression, many labels at once, by Newton's method with conjugate gradients. The labels
/// advance together, so all the work on the samples is matrix products.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/linalg/view.hpp>

namespace meander::detail {

struct LogisticOptions {
    /// The weight of the samples' loss against half the squared norm of the coefficients.
    double c = 1;
    /// One for each sample; by default 1.
    std::span<const double> sample_weights{};
};

struct LogisticModel {
    /// features x labels
    Matrix<double> coefficients;
    std::vector<double> intercepts;

    /// The log odds of each label for each row.
    [[nodiscard]] Matrix<double> operator()(View<const double> features, Workspace& workspace) const;
};

[[nodiscard]] inline double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

/// log(1 + exp(x)), without overflow.
[[nodiscard]] inline double softplus(double x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }

/// Fits each column of `targets`, which holds 0 or 1 for each row of `features`, on its own.
[[nodiscard]] LogisticModel fit_logistic(View<const double> features, View<const double> targets,
                                         const LogisticOptions& options, Workspace& workspace);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/eval/detail/logistic.ipp>
#endif
