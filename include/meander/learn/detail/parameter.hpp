#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include <meander/core/detail/finite.hpp>
#include <meander/core/random.hpp>
#include <meander/linalg/dense.hpp>

namespace meander::detail {

/// Trainable numbers, and the gradient that backward passes add to.
template <Real Scalar>
struct Parameter {
    Matrix<Scalar> value;
    Matrix<Scalar> gradient;
    /// Multiplies Adam's step size.
    double pace = 1;

    Parameter() = default;
    Parameter(Index rows, Index cols, Scalar fill = 0) {
        value.setConstant(rows, cols, fill);
        gradient.setZero(rows, cols);
    }

    /// Uniform between -bound and bound.
    void randomize(double bound, Random& random) {
        for (Index k = 0; k < value.size(); ++k)
            value.data()[k] = static_cast<Scalar>(bound * (2 * random.uniform() - 1));
    }

    void add_gradient(const double* terms) {
        for (Index k = 0; k < gradient.size(); ++k) gradient.data()[k] += static_cast<Scalar>(terms[k]);
    }
};

/// Adam (Kingma and Ba, 2015). It borrows its parameters.
template <Real Scalar>
class Adam {
public:
    explicit Adam(std::vector<Parameter<Scalar>*> parameters) : parameters_(std::move(parameters)) {
        for (const Parameter<Scalar>* parameter : parameters_) moments_.emplace_back(parameter->value.size());
    }

    /// Moves the values, and clears the gradients. `decay` is an L2 penalty on all of them.
    void step(double rate, double decay = 0) {
        constexpr double mean_memory = 0.9;
        constexpr double square_memory = 0.999;
        ++steps_;
        const double mean_scale = 1 / (1 - std::pow(mean_memory, steps_));
        const double square_scale = 1 / (1 - std::pow(square_memory, steps_));
        for (std::size_t p = 0; p < parameters_.size(); ++p) {
            Scalar* const values = parameters_[p]->value.data();
            Scalar* const gradients = parameters_[p]->gradient.data();
            const double length = rate * parameters_[p]->pace * mean_scale;
            for (std::size_t k = 0; k < moments_[p].size(); ++k) {
                const double gradient = std::exchange(gradients[k], 0) + decay * values[k];
                if (!is_finite(gradient)) throw NotConverged("training diverged; lower the learning rate");
                auto& [mean, square] = moments_[p][k];
                mean += (1 - mean_memory) * (gradient - mean);
                square += (1 - square_memory) * (gradient * gradient - square);
                values[k] -= static_cast<Scalar>(length * mean / (std::sqrt(square * square_scale) + 1e-8));
            }
        }
    }

private:
    struct Moments {
        double mean = 0;
        double square = 0;
    };

    std::vector<Parameter<Scalar>*> parameters_;
    std::vector<std::vector<Moments>> moments_;
    int steps_ = 0;
};

}  // namespace meander::detail
