#pragma once

#include <vector>

#include <meander/linalg/view.hpp>

namespace meander::detail {

struct ItemVectors {
    /// In the order of Ratings::items.
    Matrix<float> vectors{};
    /// The squares of the singular values, relative to the first.
    std::vector<double> values{};
};

}  // namespace meander::detail
