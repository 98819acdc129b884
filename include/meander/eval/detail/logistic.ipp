#pragma once

#include <meander/eval/detail/logistic.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/linalg/dense.hpp>

namespace meander::detail {

MEANDER_API Matrix<double> LogisticModel::operator()(View<const double> features, Workspace& workspace) const {
    require(features.cols() == coefficients.rows(), "the model takes ", coefficients.rows(), " features, not ",
            features.cols());
    Matrix<double> odds(features.rows(), coefficients.cols());
    for (Index i = 0; i < odds.rows(); ++i) std::copy(intercepts.begin(), intercepts.end(), view(odds).row(i));
    multiply(features, coefficients, view(odds), workspace, Update::add);
    return odds;
}

class LogisticSolver {
public:
    LogisticSolver(View<const double> features, View<const double> targets, const LogisticOptions& options,
                   Workspace& workspace)
        : workspace_(workspace),
          samples_(features.rows()),
          labels_(targets.cols()),
          width_(features.cols() + 1),
          design_(samples_, width_),
          targets_(targets),
          weights_(samples_, options.c),
          ridge_(width_, 1) {
        for (std::size_t i = 0; i < options.sample_weights.size(); ++i) weights_[i] *= options.sample_weights[i];
        // Centring leaves the optimum as it is, since the intercept is all but free, and is much better conditioned.
        means_ = weighted_column_sums(std::vector(samples_, 1 / static_cast<double>(samples_)), features, workspace);
        for_rows(samples_, width_, workspace, [&](Index i) {
            for (Index j = 0; j < width_; ++j) design_(i, j) = j < features.cols() ? features(i, j) - means_[j] : 1;
        });
        ridge_.back() = 1e-6;  // Keeps the intercept of a label that no sample has finite.
        solution_.setZero(width_, labels_);
        margins_.setZero(samples_, labels_);
    }

    LogisticModel solve() {
        constexpr int most_steps = 200;
        for (int step = 0; !newton_step(); ++step) {
            if (step == most_steps) throw NotConverged("logistic regression did not converge; scale the features");
        }
        LogisticModel model{.coefficients = converted<double>(view(solution_).middle_rows(0, width_ - 1), workspace_),
                            .intercepts = {}};
        for (Index k = 0; k < labels_; ++k) {
            model.intercepts.push_back(solution_(width_ - 1, k));
            for (Index j = 0; j + 1 < width_; ++j) model.intercepts[k] -= means_[j] * solution_(j, k);
        }
        return model;
    }

private:
    /// design^T per_sample + ridge * coefficients
    Matrix<double> gather(View<const double> per_sample, View<const double> coefficients) {
        Matrix<double> sum = cross_product<double>(design_, per_sample, workspace_);
        for (Index j = 0; j < width_; ++j) axpy(ridge_[j], coefficients.row(j), view(sum).row(j), labels_);
        return sum;
    }

    /// True once no label's loss can fall noticeably.
    bool newton_step() {
        const Scratch<double> curvature(workspace_, samples_, labels_);
        const Scratch<double> work(workspace_, samples_, labels_);
        for_rows(samples_, 16 * labels_, workspace_, [&](Index i) {
            for (Index k = 0; k < labels_; ++k) {
                const double probability = sigmoid(margins_(i, k));
                work(i, k) = weights_[i] * (probability - targets_(i, k));
                curvature(i, k) = weights_[i] * probability * (1 - probability);
            }
        });
        const Matrix<double> gradient = gather(work, solution_);
        const Matrix<double> direction = newton_direction(gradient, curvature, work);
        const std::vector<double> slopes = column_dots<double>(gradient, direction, workspace_);
        multiply(design_, direction, work, workspace_);

        std::vector<double> steps(labels_);
        const std::vector<double> before = losses(direction, work, steps);
        bool converged = true;
        for (Index k = 0; k < labels_; ++k) {
            steps[k] = -slopes[k] > 1e-7 * (1 + before[k]) ? 1 : 0;
            converged = converged && steps[k] == 0;
        }
        for (bool settled = converged; !settled;) {
            const std::vector<double> after = losses(direction, work, steps);
            settled = true;
            for (Index k = 0; k < labels_; ++k) {
                if (steps[k] < 1e-9 || after[k] <= before[k] + 1e-4 * steps[k] * slopes[k]) continue;
                steps[k] /= 2;
                settled = false;
            }
        }
        advance(solution_, steps, direction);
        advance(margins_, steps, work);
        return converged;
    }

    /// Solves Hessian * direction = -gradient roughly, with the Hessian's diagonal as the preconditioner.
    Matrix<double> newton_direction(const Matrix<double>& gradient, View<const double> curvature, View<double> work) {
        Matrix<double> squares = design_.cwiseAbs2();
        Matrix<double> diagonal = cross_product<double>(squares, curvature, workspace_);
        for (Index j = 0; j < width_; ++j) diagonal.row(j).array() += ridge_[j];
        Matrix<double> direction = Matrix<double>::Zero(width_, labels_);
        Matrix<double> residual = -gradient;
        Matrix<double> search = residual.cwiseQuotient(diagonal);
        std::vector<double> size = column_dots<double>(residual, search, workspace_);
        const std::vector<double> first_size = size;
        for (Index iteration = 0, open = 1; open > 0 && iteration < 2 * width_; ++iteration) {
            multiply(design_, search, work, workspace_);
            for_rows(samples_, labels_, workspace_, [&](Index i) {
                for (Index k = 0; k < labels_; ++k) work(i, k) *= curvature(i, k);
            });
            const Matrix<double> image = gather(work, search);
            std::vector<double> factors = column_dots<double>(search, image, workspace_);
            for (Index k = 0; k < labels_; ++k) factors[k] = factors[k] > 0 ? size[k] / factors[k] : 0;
            advance(direction, factors, search);
            for (double& factor : factors) factor = -factor;
            advance(residual, factors, image);
            Matrix<double> next = residual.cwiseQuotient(diagonal);
            const std::vector<double> next_size = column_dots<double>(residual, next, workspace_);
            open = 0;
            for (Index k = 0; k < labels_; ++k) {
                factors[k] = size[k] > 0 ? next_size[k] / size[k] : 0;
                open += next_size[k] > 0.01 * first_size[k] ? 1 : 0;
            }
            advance(next, factors, search);
            search.swap(next);
            size = next_size;
        }
        return direction;
    }

    /// matrix += change diag(steps)
    void advance(View<double> matrix, std::span<const double> steps, View<const double> change) {
        for_rows(matrix.rows(), labels_, workspace_, [&](Index i) {
            for (Index k = 0; k < labels_; ++k) matrix(i, k) += steps[k] * change(i, k);
        });
    }

    std::vector<double> losses(View<const double> direction, View<const double> margin_change,
                               std::span<const double> steps) {
        std::vector<double> totals =
            sum_over_rows<double>(samples_, labels_, workspace_, [&](Index begin, Index end, double* sums) {
                for (Index i = begin; i < end; ++i) {
                    for (Index k = 0; k < labels_; ++k) {
                        const double margin = margins_(i, k) + steps[k] * margin_change(i, k);
                        sums[k] += weights_[i] * (softplus(margin) - targets_(i, k) * margin);
                    }
                }
            });
        for (Index j = 0; j < width_; ++j) {
            for (Index k = 0; k < labels_; ++k)
                totals[k] += ridge_[j] / 2 * std::pow(solution_(j, k) + steps[k] * direction(j, k), 2);
        }
        return totals;
    }

    Workspace& workspace_;
    Index samples_;
    Index labels_;
    Index width_;
    Matrix<double> design_;
    View<const double> targets_;
    std::vector<double> weights_;
    std::vector<double> ridge_;
    std::vector<double> means_;
    Matrix<double> solution_;
    Matrix<double> margins_;
};

MEANDER_API LogisticModel fit_logistic(View<const double> features, View<const double> targets,
                                       const LogisticOptions& options, Workspace& workspace) {
    require(features.rows() > 0 && targets.rows() == features.rows(), "there are ", targets.rows(), " targets for ",
            features.rows(), " samples");
    require(options.sample_weights.empty() || std::ssize(options.sample_weights) == features.rows(), "there are ",
            options.sample_weights.size(), " weights for ", features.rows(), " samples");
    require(options.c > 0, "c must be positive, not ", options.c);
    require_finite(features, "the features");
    return LogisticSolver(features, targets, options, workspace).solve();
}

}  // namespace meander::detail
