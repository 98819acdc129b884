#include <cmath>

#include <meander/embed/embed.hpp>

int main() try {
    // Two separate edges: the autocovariance has the eigenvalue 1/4 for the difference between them.
    Eigen::SparseMatrix<double> adjacency(4, 4);
    for (int node = 0; node < 4; ++node) adjacency.insert(node, node ^ 1) = 1;
    const auto exact = meander::embed(adjacency, {.dimensions = 2, .time = 3});
    const auto vectors = meander::embed(adjacency, {.dimensions = 2}).vectors;
    const bool apart = vectors.row(0).dot(vectors.row(1)) > 0 && vectors.row(0).dot(vectors.row(2)) < 0;
    return apart && std::abs(exact.values[0] - 0.25) < 1e-9 ? 0 : 1;
} catch (...) {
    return 2;
}
