/// Label spreading (Zhou, Bousquet, Lal, Weston and Schölkopf, 2004). It sees what an embedding is too coarse for, such
/// as a lattice, or more components than it has dimensions.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include <meander/linalg/dense.hpp>
#include <meander/walk/walk.hpp>

namespace meander::detail {

/// For each node, each class's share of the labels that short walks from it meet; equal shares if they meet none.
/// `classes` has -1 for a node without a label.
template <DiscreteWalk W>
Matrix<float> spread_labels(const W& walk, std::span<const Node> classes, Index count, int threads) {
    constexpr int fewest_steps = 12;
    constexpr int most_steps = 50;
    constexpr double going_on = 0.7;
    Workspace workspace(threads);
    Matrix<float> given = Matrix<float>::Zero(walk.size(), round_up(count, count < 16 ? 1 : 16));
    for (Node u = 0; u < walk.size(); ++u) {
        // A hub is met more often, which says nothing about its label.
        const double visits = walk.stationary()[u] * static_cast<double>(walk.size());
        if (classes[u] >= 0) given(u, classes[u]) = static_cast<float>(1 / std::sqrt(visits + 1e-12));
    }
    Matrix<float> met = given;
    const Scratch<float> ahead(workspace, walk.size(), given.cols());
    // Later steps add little, unless they are the first to reach a node, as on a lattice.
    for (Index k = 0, reached = 0; k < most_steps; ++k) {
        if (k + 1 >= fewest_steps) {
            const Index before = std::exchange(reached, 0);
            for (Index u = 0; u < met.rows(); ++u)
                reached +=
                    std::any_of(view(met).row(u), view(met).row(u + 1), [](float share) { return share > 0; }) ? 1 : 0;
            if (reached == before) break;
        }
        walk.apply(view(met), ahead, workspace);
        combine(1, given, going_on, ahead, view(met), workspace);
    }
    Matrix<float> shares(met.rows(), count);
    for_rows(met.rows(), count, workspace, [&](Index u) {
        const float* const row = view(met).row(u);
        const float total = std::accumulate(row, row + count, 1e-30F * static_cast<float>(count));
        for (Index c = 0; c < count; ++c) shares(u, c) = (row[c] + 1e-30F) / total;
    });
    return shares;
}

}  // namespace meander::detail
