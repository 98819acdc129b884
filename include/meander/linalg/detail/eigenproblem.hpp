/// What all the eigensolver's methods share: the operator scaled to a moderate size, and one rule for an acceptable
/// answer.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/linalg/dense.hpp>
#include <meander/linalg/eigenpairs.hpp>

namespace meander::detail {

/// How much a value is wanted.
[[nodiscard]] inline double merit(double value, Select select) {
    return select == Select::largest_magnitude ? std::abs(value) : value;
}

/// The positions of the `count` most wanted values, best first.
[[nodiscard]] std::vector<Index> most_wanted(const std::vector<double>& values, Select select, Index count);

/// When an eigenpair is good enough.
struct Acceptance {
    double tolerance = 0;
    /// The error of applying the operator to a unit vector, in double precision.
    double rounding = 0;

    /// Below this, a value or a residual cannot be told from zero.
    [[nodiscard]] double resolution() const { return 4096 * rounding; }
    [[nodiscard]] double allowed_residual(double value) const { return tolerance * std::abs(value) + resolution(); }
    /// How far a value may be from the true one before another counts as missed.
    [[nodiscard]] double allowed_error(double value) const { return allowed_residual(value / 20); }
};

template <Real Scalar>
using ApplyRef = FunctionRef<void(View<const Scalar>, View<Scalar>)>;

class Eigenproblem {
public:
    Eigenproblem(Index size, ApplyRef<float> floats, ApplyRef<double> doubles, const EigenOptions& options,
                 Workspace& workspace);

    [[nodiscard]] Index size() const { return size_; }
    [[nodiscard]] const EigenOptions& options() const { return options_; }
    [[nodiscard]] Workspace& workspace() const { return workspace_; }
    [[nodiscard]] Index products() const { return products_; }
    /// The largest magnitude of an eigenvalue, as far as it has been seen.
    [[nodiscard]] double norm() const { return norm_; }
    /// Values and residuals of the scaled operator are this many times the real ones.
    [[nodiscard]] double scale() const { return scale_; }

    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out) {
        interrupted_ = true;
        report(options_.progress, "eigenvectors", done_);
        std::get<ApplyRef<Scalar>>(apply_)(in, out);
        interrupted_ = false;
        if (scale_ != 1) combine(scale_, out, 0, out, out, workspace_);
        products_ += in.cols();
    }

    /// Whether the operator or the progress callback threw, rather than a method.
    [[nodiscard]] bool interrupted() const { return interrupted_; }

    void advance_progress(double fraction) { done_ = std::max(done_, fraction); }

    void observe(const std::vector<double>& ritz_values) {
        for (const double value : ritz_values) norm_ = std::max(norm_, std::abs(value));
    }

    /// The error of applying the operator to a unit vector.
    template <Real Scalar>
    [[nodiscard]] double rounding() const {
        return std::numeric_limits<Scalar>::epsilon() * std::max(norm_, cancellation_);
    }

    [[nodiscard]] Acceptance rule() const { return {options_.tolerance, rounding<double>()}; }

    [[nodiscard]] bool suits_float() const {
        return options_.tolerance >= 1e-5 && scale_ > 1e-20 && scale_ < 1e20 && rounding<float>() < 1e-3 * norm_;
    }

    /// Measures the residuals, trusting no method's own estimate, and tells whether they are all small enough.
    template <Real Scalar>
    [[nodiscard]] bool verify(Eigenpairs<Scalar>& pairs) {
        constexpr Index width = 16;
        const Index count = std::ssize(pairs.values);
        pairs.residuals.resize(count);
        bool good = true;
        for (Index first = 0; first < count; first += width) {
            const View<Scalar> columns = view(pairs.vectors).middle_cols(first, std::min(width, count - first));
            const Scratch<Scalar> x(workspace_, size_, columns.cols());
            const Scratch<Scalar> image(workspace_, size_, columns.cols());
            copy(columns, x, workspace_);
            apply(x, image);
            const std::vector<double> lengths = column_dots<Scalar>(x, x, workspace_);
            std::vector<double> values = column_dots<Scalar>(x, image, workspace_);
            for (Index j = 0; j < x.cols(); ++j) {
                values[j] = std::abs(values[j]) <= rule().resolution() / 2 ? 0 : values[j] / lengths[j];
            }
            for_rows(size_, x.cols(), workspace_, [&](Index i) {
                for (Index j = 0; j < x.cols(); ++j) {
                    // Where the operator's row is empty, as for an isolated node, the eigenvector is exactly zero.
                    if (image(i, j) == 0 && values[j] != 0) columns(i, j) = 0;
                    image(i, j) -= static_cast<Scalar>(values[j]) * x(i, j);
                }
            });
            const std::vector<double> squares = column_dots<Scalar>(image, image, workspace_);
            for (Index j = 0; j < x.cols(); ++j) {
                pairs.values[first + j] = values[j];
                pairs.residuals[first + j] = std::sqrt(squares[j]);
                // Rounding builds up over many restarts, where a method cannot see it.
                const double allowed = rule().allowed_residual(values[j]) + 8 * rule().resolution();
                good = good && std::abs(lengths[j] - 1) < 1e-3 && std::sqrt(squares[j]) <= allowed;
            }
        }
        return good;
    }

private:
    /// Applies the operator to x, y, 3x and 3y. That shows its size, whether it is symmetric, and its own rounding
    /// error, which is far above epsilon times its norm when it is a difference of nearly equal terms.
    void probe();

    Index size_;
    std::tuple<ApplyRef<float>, ApplyRef<double>> apply_;
    const EigenOptions& options_;
    Workspace& workspace_;
    double scale_ = 1;
    double norm_ = 0;
    double cancellation_ = 0;
    double done_ = 0;
    Index products_ = 0;
    bool interrupted_ = false;
};

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/linalg/detail/eigenproblem.ipp>
#endif
