/// The iteration of k-means (Lloyd, 1982), from given centres.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/linalg/view.hpp>

namespace meander {

struct Clustering {
    std::vector<Node> groups;
    Matrix<float> centers;
    /// The sum of squared distances to the centres.
    double inertia = std::numeric_limits<double>::infinity();
};

namespace detail {

/// Calls visit(i, distances) with the squared distances from each point to all the centres.
void for_distances(View<const float> points, View<const float> centers, Workspace& workspace,
                   FunctionRef<void(Index point, std::span<const float> distances)> visit);

Clustering lloyd(View<const float> points, Matrix<float> centers, int most_rounds, Workspace& workspace);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/linalg/detail/lloyd.ipp>
#endif
