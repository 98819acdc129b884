#include <cmath>

#include <meander/embed/embed.hpp>

int main() try {
    // Two separate edges: the autocovariance has the eigenvalue 1/4 for the difference between them.
    Eigen::SparseMatrix<double> adjacency(4, 4);
    for (int node = 0; node < 4; ++node) adjacency.insert(node, node ^ 1) = 1;
    const auto embedding = meander::embed(adjacency, {.dimensions = 2});
    return embedding.vectors.rows() == 4 && std::abs(embedding.values[0] - 0.25) < 1e-9 ? 0 : 1;
} catch (...) {
    return 2;
}
