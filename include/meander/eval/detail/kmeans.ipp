#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/random.hpp>
#include <meander/eval/kmeans.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/linalg/dense.hpp>

namespace meander {
namespace detail {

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

}  // namespace detail

MEANDER_API Clustering kmeans(View<const float> points, const KMeansOptions& options) {
    detail::require(options.clusters >= 1 && options.clusters <= points.rows(), "cannot make ", options.clusters,
                    " clusters of ", points.rows(), " points");
    detail::check_options(options);
    const ProgressScope scope(options.progress);
    detail::require_finite(points, "the points");
    Workspace workspace(options.threads);
    Clustering best;
    for (int restart = 0; restart < options.restarts; ++restart) {
        detail::report(options.progress, "clustering", static_cast<double>(restart) / options.restarts);
        Random random(options.seed, restart);
        Clustering found =
            detail::lloyd(points, detail::seed_centers(points, options.clusters, random, workspace), 300, workspace);
        if (restart == 0 || found.inertia < best.inertia) best = std::move(found);
    }
    return best;
}

}  // namespace meander
