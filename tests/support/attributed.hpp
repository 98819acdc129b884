#pragma once

#include <meander/core/random.hpp>
#include <meander/graph/features.hpp>
#include <meander/linalg/dense.hpp>

#include "support/test.hpp"

/// Noise, with `signal` added in the column of each node's group. With `sparse`, most entries are dropped.
inline Features noisy_features(const std::vector<Node>& groups, Index width, double signal, bool sparse = false) {
    Random random(7);
    Eigen::MatrixXd rows(groups.size(), width);
    for (Index u = 0; u < rows.rows(); ++u) {
        for (Index j = 0; j < width; ++j)
            rows(u, j) = sparse && random.below(6) > 0 ? 0 : random.normal() + (j == groups[u] ? signal : 0);
    }
    return rows;
}
