/// What all the eigensolver's methods share: the operator scaled to a moderate size, and one rule for an acceptable
/// answer.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>
#include <vector>

#include <meander/core/finite.hpp>
#include <meander/linalg/dense.hpp>
#include <meander/linalg/eigenpairs.hpp>

namespace meander::detail {

/// How much a value is wanted.
[[nodiscard]] inline double merit(double value, Select select) {
    return select == Select::largest_magnitude ? std::abs(value) : value;
}

/// The positions of the `count` most wanted values, best first.
[[nodiscard]] inline std::vector<Index> most_wanted(const std::vector<double>& values, Select select, Index count) {
    std::vector<Index> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](Index a, Index b) {
        return std::tuple(merit(values[a], select), values[a], b) > std::tuple(merit(values[b], select), values[b], a);
    });
    order.resize(count);
    return order;
}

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
                 Workspace& workspace)
        : size_(size), apply_(floats, doubles), options_(options), workspace_(workspace) {
        probe();
    }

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
    void probe() {
        // A whole register of columns costs no more than four.
        const Scratch<double> in(workspace_, size_, std::max<Index>(4, register_width<double>()));
        const Scratch<double> out(workspace_, size_, in.cols());
        set_zero(in, workspace_);
        set_random(in.left_cols(2), options_.seed, workspace_);
        combine(3, in.left_cols(2), 0, in.left_cols(2), in.middle_cols(2, 2), workspace_);
        apply(in, out);
        double largest = 0;
        for (Index i = 0; i < size_; ++i) {
            for (Index j = 0; j < 4; ++j) {
                require(is_finite(out(i, j)), "the operator gives ", out(i, j), " in row ", i);
                largest = std::max(largest, std::abs(out(i, j)));
            }
        }
        if (largest < std::numeric_limits<double>::min()) return;
        // Scaling costs a pass over every block, so an operator of moderate size is left alone.
        if (std::abs(std::ilogb(largest)) > 20) scale_ = std::ldexp(1.0, -std::ilogb(largest));
        combine(scale_, out, 0, out, out, workspace_);
        combine(-3, out.left_cols(2), 1, out.middle_cols(2, 2), out.middle_cols(2, 2), workspace_);

        const Matrix<double> inputs = cross_product<double>(in, in, workspace_);
        const Matrix<double> images = cross_product<double>(out, out, workspace_);
        const Matrix<double> forms = cross_product<double>(in, out, workspace_);
        const double length = std::sqrt(inputs(0, 0) + inputs(1, 1));
        const double noise = std::sqrt(images(2, 2) + images(3, 3)) / length;
        norm_ = std::sqrt(images(0, 0) + images(1, 1)) / length;
        cancellation_ = noise / std::numeric_limits<double>::epsilon();
        require(std::abs(forms(0, 1) - forms(1, 0)) <= (1e-4 * norm_ + 100 * noise) * length,
                "the operator is not symmetric: for random x and y, x.Ay is ", forms(0, 1) / scale_, " and y.Ax is ",
                forms(1, 0) / scale_);
    }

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
