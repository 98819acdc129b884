/// Label spreading (Zhou, Bousquet, Lal, Weston and Schölkopf, 2004). It sees what an embedding is too coarse for, such
/// as a lattice, or more components than it has dimensions.
#pragma once

#include <cmath>
#include <span>

#include <meander/linalg/dense.hpp>
#include <meander/walk/walk.hpp>

namespace meander::detail {

/// For each node, each class's share of the labels that short walks from it meet; equal shares if they meet none.
/// `classes` has -1 for a node without a label.
template <DiscreteWalk W>
Matrix<float> spread_labels(const W& walk, std::span<const Node> classes, Index count, int threads) {
    constexpr int steps = 50;
    constexpr double going_on = 0.7;
    Workspace workspace(threads);
    Matrix<float> given = Matrix<float>::Zero(walk.size(), count);
    for (Node u = 0; u < walk.size(); ++u) {
        // A hub is met more often, which says nothing about its label.
        const double visits = walk.stationary()[u] * static_cast<double>(walk.size());
        if (classes[u] >= 0) given(u, classes[u]) = static_cast<float>(1 / std::sqrt(visits + 1e-12));
    }
    Matrix<float> met = given;
    const Scratch<float> ahead(workspace, walk.size(), count);
    for (int k = 0; k < steps; ++k) {
        walk.apply(view(met), ahead, workspace);
        combine(1, given, going_on, ahead, view(met), workspace);
    }
    for_rows(met.rows(), count, workspace, [&](Index u) {
        met.row(u).array() += 1e-30F;
        met.row(u) /= met.row(u).sum();
    });
    return met;
}

}  // namespace meander::detail
