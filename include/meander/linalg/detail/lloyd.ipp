#pragma once

#include <algorithm>
#include <numeric>
#include <utility>

#include <meander/linalg/dense.hpp>
#include <meander/linalg/lloyd.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API void for_distances(View<const float> points, View<const float> centers, Workspace& workspace,
                               FunctionRef<void(Index point, std::span<const float> distances)> visit) {
    constexpr Index slab = 192;
    Matrix<float> columns = Matrix<float>::Zero(centers.cols(), round_up(centers.rows(), 16));
    copy(view(transposed<float>(centers)), view(columns).left_cols(centers.rows()), workspace);
    const std::vector<double> squares = column_dots<float>(columns, columns, workspace);
    workspace.for_each(ceil_div(points.rows(), slab), [&](Index piece, Workspace& local) {
        const View<const float> some = points.middle_rows(piece * slab, std::min(slab, points.rows() - piece * slab));
        const Scratch<float> products(local, some.rows(), columns.cols());
        multiply(some, columns, products, local);
        for (Index i = 0; i < some.rows(); ++i) {
            const float own = dot(some.row(i), some.row(i), some.cols());
            for (Index k = 0; k < centers.rows(); ++k)
                products(i, k) = std::max(0.0F, own + static_cast<float>(squares[k]) - 2 * products(i, k));
            visit(piece * slab + i, {products.row(i), static_cast<std::size_t>(centers.rows())});
        }
    });
}

MEANDER_API Clustering lloyd(View<const float> points, Matrix<float> centers, int most_rounds, Workspace& workspace) {
    Clustering result{.groups = std::vector<Node>(points.rows()), .centers = std::move(centers)};
    const Index width = points.cols() + 1;
    std::vector<double> errors(points.rows());
    for (int round = 0;; ++round) {
        for_distances(points, result.centers, workspace, [&](Index i, std::span<const float> distances) {
            // Finding the value first vectorises, where std::min_element waits for each load.
            const float least = Eigen::Map<const Eigen::ArrayXf>(distances.data(), std::ssize(distances)).minCoeff();
            result.groups[i] =
                static_cast<Node>(std::find(distances.begin(), distances.end() - 1, least) - distances.begin());
            errors[i] = least;
        });
        const double before = std::exchange(result.inertia, std::accumulate(errors.begin(), errors.end(), 0.0));
        if (round == most_rounds || result.inertia >= (1 - 1e-5) * before) return result;
        // Each cluster's sum of points, then its count.
        const std::vector<double> sums = sum_over_rows<float>(
            points.rows(), result.centers.rows() * width, workspace, [&](Index begin, Index end, float* partial) {
                for (Index i = begin; i < end; ++i) {
                    axpy(1.0F, points.row(i), partial + result.groups[i] * width, points.cols());
                    ++partial[result.groups[i] * width + points.cols()];
                }
            });
        for (Index k = 0; k < result.centers.rows(); ++k) {
            const double count = sums[k * width + points.cols()];
            for (Index j = 0; count > 0 && j < points.cols(); ++j)
                result.centers(k, j) = static_cast<float>(sums[k * width + j] / count);
        }
    }
}

}  // namespace meander::detail
