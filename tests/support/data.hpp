/// The public data sets, which the project does not ship.
#pragma once

#include <meander/io/read_graph.hpp>

#include "support/test.hpp"

inline std::filesystem::path data_file(std::string_view name) { return std::filesystem::path(MEANDER_DATA_DIR) / name; }

/// Compares with a file of one value on each line.
inline void check_values(const Eigen::VectorXd& values, std::string_view expected_file, double relative_margin) {
    std::ifstream file(data_file(expected_file));
    Index count = 0;
    for (double expected = 0; count < values.size() && file >> expected; ++count) {
        CHECK_NEAR(values[count] / expected, 1, relative_margin);
    }
    CHECK(count == values.size());
}
