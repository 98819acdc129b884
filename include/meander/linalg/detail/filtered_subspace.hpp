/// Subspace iteration with Chebyshev filters (Zhou and Saad, 2007), for wanted values that lie so close together, as on
/// a long path, that Lanczos would restart for ever. Many products go between two orthogonalisations, and the block is
/// wider than the answer, so no copy of a value can hide.
///
/// A few values far beyond the rest, as a hub gives, would set the filter's scale. They are found first, and kept out.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <meander/linalg/detail/eigenproblem.hpp>
#include <meander/linalg/detail/orthonormalize.hpp>
#include <meander/linalg/detail/small_eigen.hpp>

namespace meander::detail {

/// Whether the merits, which are descending, are within 4% of the last, but for the first few.
inline bool are_clustered(std::span<const double> merits) {
    return merits.size() >= 16 && merits.back() > 0 && merits[8] < 1.04 * merits.back();
}

template <Real Scalar>
class FilteredSubspace {
public:
    /// `level` is about the merit of the last wanted value.
    FilteredSubspace(Eigenproblem& problem, Index width, double level)
        : problem_(problem),
          workspace_(problem.workspace()),
          select_(problem.options().select),
          random_(problem.options().seed, 1),
          level_(level),
          block_(workspace_, problem.size(), width) {}

    /// Nothing if the spectrum is not of this kind after all.
    std::optional<Eigenpairs<Scalar>> solve() {
        constexpr int most_cycles = 30;
        if (!find_outliers()) return std::nullopt;
        set_random(block_, random_.bits(), workspace_);
        double cut = 0.98 * level_;
        double top = bound_;
        double needed = 24;
        for (int cycle = 0; cycle < most_cycles; ++cycle) {
            // As many steps as the last value needs, unless the first would then drown it.
            const double most = (std::same_as<Scalar, float> ? 10 : 20) / growth_rate(top, cut);
            const auto degree = static_cast<Index>(std::clamp(std::min(needed, most), 2.0, 200.0));
            for (Index first = 0; first < block_.cols(); first += strip)
                filter(block_.middle_cols(first, strip), cut, degree);
            orthonormalize(view(outliers_), View<Scalar>(block_), random_, workspace_);
            const auto [values, residuals] = rayleigh_ritz(block_);
            const Index inner = problem_.options().count - wanted_outliers_;
            // A mixture of opposite values has a small Ritz value, but the length of its image tells their magnitude.
            std::vector<double> merits = values;
            for (Index j = 0; select_ == Select::largest_magnitude && j < block_.cols(); ++j)
                merits[j] = std::hypot(values[j], residuals[j]);
            const double wanted = merits[inner - 1] + problem_.rule().allowed_error(merits[inner - 1]);
            double shortfall = 0;
            for (Index j = 0; j < block_.cols(); ++j) {
                if (j >= inner && merits[j] <= wanted) continue;
                shortfall = std::max(shortfall, residuals[j] / (0.5 * problem_.rule().allowed_residual(merits[j])));
            }
            if (shortfall <= 1) return pairs(inner);
            problem_.advance_progress(1 / (1 + std::log(shortfall)));
            std::ranges::sort(merits, std::greater());
            const double last = merits[inner - 1];
            cut = std::min(merits.back(), last * (1 - 2 * problem_.options().tolerance));
            if (!(cut > 0) || std::ranges::min(values) < -bound_) return std::nullopt;
            Index finished = 0;
            while (finished + 1 < inner && merit(values[finished], select_) > 1.05 * level_ &&
                   residuals[finished] < 0.02 * problem_.rule().allowed_residual(last))
                ++finished;
            keep_out(finished);
            top = std::max(merits[finished], level_);
            needed = std::max(12.0, std::log(4 * shortfall) / growth_rate(last, cut));
        }
        return std::nullopt;
    }

private:
    static constexpr Index strip = 16;

    /// Of the values that the filter damps.
    [[nodiscard]] double center(double cut) const {
        return select_ == Select::largest_magnitude ? 0 : (cut - bound_) / 2;
    }

    /// The logarithm of how much a step of the filter enlarges a value's part.
    [[nodiscard]] double growth_rate(double value, double cut) const {
        return std::acosh(std::max(1 + 1e-9, (value - center(cut)) / (cut - center(cut))));
    }

    /// Makes outliers of the block's first columns.
    void keep_out(Index count) {
        Matrix<Scalar> all(block_.rows(), count + outliers_.cols());
        copy(block_.left_cols(count), view(all).left_cols(count), workspace_);
        copy(view(outliers_), view(all).middle_cols(count, outliers_.cols()), workspace_);
        outliers_.swap(all);
        wanted_outliers_ += count;
        set_random(block_.left_cols(count), random_.bits(), workspace_);
    }

    /// By the power method, which also shows how far the other values reach.
    bool find_outliers() {
        const View<Scalar> some = block_.left_cols(strip);
        const Scratch<Scalar> image(workspace_, some.rows(), strip);
        set_random(some, random_.bits(), workspace_);
        for (int step = 0; step < 14; ++step) {
            problem_.apply(some, image);
            copy(image, some, workspace_);
            orthonormalize(some.left_cols(0), some, random_, workspace_);
        }
        const auto [values, residuals] = rayleigh_ritz(some);
        std::vector<Index> far;
        bound_ = level_;
        for (Index j = 0; j < strip; ++j) {
            const bool outlier = std::abs(values[j]) > 8 * level_;
            if (outlier) far.push_back(j);
            wanted_outliers_ += outlier && merit(values[j], select_) > 0 ? 1 : 0;
            if (!outlier) bound_ = std::max(bound_, std::hypot(values[j], residuals[j]));
        }
        bound_ *= 1.1;
        outliers_.resize(some.rows(), std::ssize(far));
        for (Index k = 0; k < outliers_.cols(); ++k)
            copy(some.middle_cols(far[k], 1), view(outliers_).middle_cols(k, 1), workspace_);
        return outliers_.cols() < strip - 4 && wanted_outliers_ < problem_.options().count;
    }

    void filter(View<Scalar> columns, double cut, Index degree) {
        const Scratch<Scalar> memory(workspace_, 3 * columns.rows(), strip);
        View<Scalar> before = memory.middle_rows(0, columns.rows());
        View<Scalar> now = memory.middle_rows(columns.rows(), columns.rows());
        View<Scalar> next = memory.middle_rows(2 * columns.rows(), columns.rows());
        copy(columns, now, workspace_);
        set_zero(before, workspace_);
        for (Index step = 0; step < degree; ++step) {
            project_out(view(outliers_), now, workspace_);
            problem_.apply(now, next);
            const auto scale = static_cast<Scalar>((step == 0 ? 1 : 2) / (cut - center(cut)));
            const auto shift = static_cast<Scalar>(-center(cut));
            for_entries<Scalar>(now.rows(), strip, workspace_, [=]<class V>(Lanes<V>, Index i, Index j) MEANDER_KERNEL {
                (V::all(scale) * madd(V::all(shift), V::load(&now(i, j)), V::load(&next(i, j))) -
                 V::load(&before(i, j)))
                    .store(&before(i, j));
            });
            std::swap(before, now);
        }
        copy(now, columns, workspace_);
    }

    /// Turns orthonormal columns into Ritz vectors, best first, and gives their values and residuals.
    std::pair<std::vector<double>, std::vector<double>> rayleigh_ritz(View<Scalar> basis) {
        const Scratch<Scalar> image(workspace_, basis.rows(), basis.cols());
        for (Index first = 0; first < basis.cols(); first += strip)
            problem_.apply(basis.middle_cols(first, strip), image.middle_cols(first, strip));
        const SmallEigensolver small(cross_product<Scalar>(basis, image, workspace_));
        const std::vector<Index> order = most_wanted(small.values(), select_, basis.cols());
        const Matrix<Scalar> turn = converted<Scalar>(view(small.vectors(order, workspace_)), workspace_);
        multiply_in_place(basis, turn, workspace_);
        multiply_in_place(View<Scalar>(image), turn, workspace_);
        std::vector<double> values(order.size());
        std::ranges::transform(order, values.begin(), [&](Index k) { return small.values()[k]; });
        for_rows(basis.rows(), basis.cols(), workspace_, [&](Index i) {
            for (Index j = 0; j < basis.cols(); ++j) image(i, j) -= static_cast<Scalar>(values[j]) * basis(i, j);
        });
        std::vector<double> residuals = column_dots<Scalar>(image, image, workspace_);
        for (double& residual : residuals) residual = std::sqrt(residual);
        return {values, residuals};
    }

    Eigenpairs<Scalar> pairs(Index inner) {
        workspace_.trim();
        Eigenpairs<Scalar> found{.values = std::vector<double>(wanted_outliers_ + inner),
                                 .vectors = allocate_matrix<Scalar>(block_.rows(), wanted_outliers_ + inner),
                                 .method = EigenMethod::filtered_subspace};
        copy(view(outliers_).left_cols(wanted_outliers_), view(found.vectors).left_cols(wanted_outliers_), workspace_);
        copy(block_.left_cols(inner), view(found.vectors).middle_cols(wanted_outliers_, inner), workspace_);
        return found;
    }

    Eigenproblem& problem_;
    Workspace& workspace_;
    Select select_;
    Random random_;
    double level_;
    Scratch<Scalar> block_;
    /// The wanted ones come first.
    Matrix<Scalar> outliers_;
    Index wanted_outliers_ = 0;
    /// On the magnitude of all other values.
    double bound_ = 0;
};

}  // namespace meander::detail
