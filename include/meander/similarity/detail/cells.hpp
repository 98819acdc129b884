/// Unit vectors, stored cell by cell, and the search among them. Queries that look into one cell do so together, which
/// makes the work a matrix product.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/linalg/view.hpp>
#include <meander/similarity/detail/best_pairs.hpp>

namespace meander::detail {

/// One query, in one pass over vectors of any length.
std::vector<ScoredPair> scan_for_neighbors(View<const float> vectors, Node source, Index top, Workspace& workspace);

/// A few rounds of k-means on a sample, as unit vectors.
Matrix<float> cell_centers(View<const float> vectors, Index count, std::uint64_t seed, Workspace& workspace);

class Cells {
public:
    /// Each vector goes to the cell of the nearest centre.
    Cells(View<const float> vectors, Matrix<float> centers, Workspace& workspace);

    [[nodiscard]] Index size() const { return std::ssize(cell_of_); }
    [[nodiscard]] Index count() const { return centers_.rows(); }
    [[nodiscard]] Index dimensions() const { return centers_.cols(); }
    [[nodiscard]] View<const float> centers() const { return centers_; }

    [[nodiscard]] Matrix<float> vectors_of(std::span<const Node> nodes) const;

    /// For unit queries. A query's source is none of its neighbours.
    [[nodiscard]] std::vector<std::vector<ScoredPair>> search(View<const float> queries, std::span<const Node> sources,
                                                              Index top, Index probes, Workspace& workspace) const;

    [[nodiscard]] std::vector<ScoredPair> neighbors(std::span<const Node> nodes, Index top, Index probes,
                                                    const ProgressCallback& progress, Workspace& workspace) const;

    /// The fewest cells that hold this share of the true neighbours of a sample.
    [[nodiscard]] Index probes_for(double recall, Index top, std::uint64_t seed, Workspace& workspace) const;

private:
    static constexpr Index slab = 96;
    static constexpr Index panel_width = 96;

    /// Some of a cell's vectors, as columns.
    [[nodiscard]] View<const float> panel(Index cell, Index k) const;

    /// Calls found(query, cell) for each query's nearest cell, and then for the next ones in any order.
    void for_nearest_cells(View<const float> queries, Index probes, Workspace& workspace,
                           FunctionRef<void(Index, Node)> found) const;

    void visit(Index cell, std::span<const Node> visitors, View<const float> queries, std::span<const Node> sources,
               std::span<BestPairs> best, Workspace& workspace) const;

    static float largest_of_16(const float* scores);

    Matrix<float> centers_;
    Matrix<float> center_columns_;
    std::vector<Node> cell_of_;
    /// Among its cell's members.
    std::vector<Node> place_;
    std::vector<std::vector<Node>> members_;
    std::vector<std::vector<Buffer<float>>> panels_;
};

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/similarity/detail/cells.ipp>
#endif
