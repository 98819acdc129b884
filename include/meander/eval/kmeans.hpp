/// k-means by Lloyd's iteration, from greedy k-means++ seeds (Arthur and Vassilvitskii, 2007).
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <meander/core/progress.hpp>
#include <meander/linalg/dense.hpp>

namespace meander {

struct KMeansOptions {
    Index clusters = 8;
    /// Independent runs, of which the best is kept.
    int restarts = 10;
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
};

struct Clustering {
    std::vector<Node> groups;
    Matrix<float> centers;
    /// The sum of squared distances to the centres.
    double inertia = std::numeric_limits<double>::infinity();
};

namespace detail {

/// Calls visit(i, distances) with the squared distances from each point to all the centres.
inline void for_distances(View<const float> points, View<const float> centers, Workspace& workspace,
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

/// Each centre is the best of a few points drawn in proportion to their squared distance from the centres so far.
inline Matrix<float> seed_centers(View<const float> points, Index clusters, Random& random, Workspace& workspace) {
    Matrix<float> centers(clusters, points.cols());
    std::vector<double> nearest(points.rows(), std::numeric_limits<float>::max());
    std::vector<double> running(points.rows());
    const std::vector<double> ones(points.rows(), 1);
    for (Index k = 0; k < clusters; ++k) {
        std::partial_sum(nearest.begin(), nearest.end(), running.begin());
        std::vector<Node> trials(k == 0 ? 1 : 2 + static_cast<Index>(std::log(clusters)));
        for (Node& trial : trials) {
            trial = static_cast<Node>(
                std::upper_bound(running.begin(), running.end() - 1, random.uniform() * running.back()) -
                running.begin());
        }
        const Scratch<float> candidates(workspace, std::ssize(trials), points.cols());
        const Scratch<double> outcomes(workspace, points.rows(), std::ssize(trials));
        gather_rows(points, trials, candidates);
        for_distances(points, candidates, workspace, [&](Index i, std::span<const float> distances) {
            for (Index j = 0; j < outcomes.cols(); ++j) outcomes(i, j) = std::min<double>(nearest[i], distances[j]);
        });
        const std::vector<double> totals = weighted_column_sums<double>(ones, outcomes, workspace);
        const Index best = std::min_element(totals.begin(), totals.end()) - totals.begin();
        std::copy_n(candidates.row(best), points.cols(), view(centers).row(k));
        for (Index i = 0; i < points.rows(); ++i) nearest[i] = outcomes(i, best);
    }
    return centers;
}

inline Clustering lloyd(View<const float> points, Matrix<float> centers, int most_rounds, Workspace& workspace) {
    Clustering result{.groups = std::vector<Node>(points.rows()), .centers = std::move(centers)};
    const Index width = points.cols() + 1;
    std::vector<double> errors(points.rows());
    for (int round = 0;; ++round) {
        for_distances(points, result.centers, workspace, [&](Index i, std::span<const float> distances) {
            result.groups[i] =
                static_cast<Node>(std::min_element(distances.begin(), distances.end()) - distances.begin());
            errors[i] = distances[result.groups[i]];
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

}  // namespace detail

[[nodiscard]] inline Clustering kmeans(View<const float> points, const KMeansOptions& options = {}) {
    require(options.clusters >= 1 && options.clusters <= points.rows(), "cannot make ", options.clusters,
            " clusters of ", points.rows(), " points");
    require(options.restarts >= 1, "restarts must be at least 1, not ", options.restarts);
    detail::require_finite(points, "the points");
    Workspace workspace(options.threads);
    Clustering best;
    for (int restart = 0; restart < options.restarts; ++restart) {
        report(options.progress, "clustering", static_cast<double>(restart) / options.restarts);
        Random random(options.seed, restart);
        Clustering found =
            detail::lloyd(points, detail::seed_centers(points, options.clusters, random, workspace), 300, workspace);
        if (restart == 0 || found.inertia < best.inertia) best = std::move(found);
    }
    return best;
}

}  // namespace meander
