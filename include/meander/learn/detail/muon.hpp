/// Muon (Jordan et al., 2024): a weight matrix moves along its momentum with all singular values set to 1. Where the
/// inputs are strongly correlated, as words are, Adam spends its steps on their few main directions; this does not.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <meander/core/detail/finite.hpp>
#include <meander/learn/detail/parameter.hpp>
#include <meander/linalg/detail/matrix_function.hpp>

namespace meander::detail {

/// It borrows its parameters, and leaves those that are no real matrices to Adam.
class Muon {
public:
    explicit Muon(const std::vector<Parameter<float>*>& parameters)
        : matrices_(select(parameters, true)), rest_(select(parameters, false)) {
        for (const Parameter<float>* matrix : matrices_)
            momenta_.emplace_back().setZero(matrix->value.rows(), matrix->value.cols());
    }

    /// Moves the entries by about `rate` each, and clears the gradients.
    void step(double rate, Workspace& workspace) {
        constexpr double memory = 0.95;
        rest_.step(rate);
        for (std::size_t p = 0; p < matrices_.size(); ++p) {
            const View<float> direction = matrices_[p]->gradient;
            combine(memory, momenta_[p], 1, direction, view(momenta_[p]), workspace);
            combine(memory, momenta_[p], 1, direction, direction, workspace);
            const double length = rate * std::sqrt(std::max(direction.rows(), direction.cols()));
            multiply(direction, inverse_root(cross_product<float>(direction, direction, workspace), length, workspace),
                     view(matrices_[p]->value), workspace, Update::subtract);
            set_zero(direction, workspace);
        }
    }

private:
    static std::vector<Parameter<float>*> select(std::vector<Parameter<float>*> parameters, bool matrices) {
        std::erase_if(parameters, [=](const Parameter<float>* each) {
            return (std::min(each->value.rows(), each->value.cols()) > 2) != matrices;
        });
        return parameters;
    }

    /// factor * gram^(-1/2), damped in the directions that single precision does not resolve.
    static Matrix<float> inverse_root(const Matrix<double>& gram, double factor, Workspace& workspace) {
        if (!detail::is_finite(gram.sum())) throw NotConverged("training diverged; lower the learning rate");
        const auto damped = [=](double value, double largest) {
            return factor / std::sqrt(std::max(value, 0.0) + 1e-6 * largest + 1e-30);
        };
        return converted<float>(view(matrix_function(gram, damped, workspace)), workspace);
    }

    std::vector<Parameter<float>*> matrices_;
    std::vector<Matrix<float>> momenta_;
    Adam<float> rest_;
};

}  // namespace meander::detail
