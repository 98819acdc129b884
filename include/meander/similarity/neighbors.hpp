/// Nearest neighbours by cosine: exactly, or from an inverted file (Sivic and Zisserman, 2003; Jégou, Douze and Schmid,
/// 2011). The vectors are clustered into cells, and a query looks only into the cells with the nearest centres.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
#include <meander/graph/selection.hpp>
#include <meander/similarity/detail/cells.hpp>

namespace meander {

struct NeighborOptions {
    Index top = 10;
    NodeSelection nodes = NodeSelection::all();
    std::optional<bool> exact{};
    double recall = 0.98;
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static constexpr Situation with_exact = "with `exact`";
    static constexpr Situation on_built_index = "on an index that is built already";

    [[nodiscard]] OptionFields declared() const {
        return {
            {top, {.name = "top", .help = "Neighbours for each node", .range = {1}}},
            {exact,
             {.name = "exact",
              .help =
                  "Compare with every vector. By default, if that takes a second or so, or few nodes are asked about",
              .chosen = true}},
            {recall,
             {.name = "recall",
              .help = "The least share of the true neighbours to find, as measured on a sample",
              .range = Range::positive(1),
              .unused = {with_exact, on_built_index}}}};
    }
};

/// Holds a copy of the vectors. Immutable; copies share their storage.
class NeighborIndex {
public:
    NeighborIndex() = default;

    /// It is approximate unless `exact`, and reaches the recall for `top` neighbours.
    explicit NeighborIndex(View<const float> vectors, const NeighborOptions& options = {});

    NeighborIndex(detail::Cells cells, Index probes);

    [[nodiscard]] Index size() const { return cells_ ? cells_->size() : 0; }
    /// How many cells a query looks into.
    [[nodiscard]] Index probes() const { return probes_; }
    [[nodiscard]] const detail::Cells& cells() const;

    /// For each of the `nodes` in turn, its `top` others, best first. With `exact`, every cell is searched.
    [[nodiscard]] std::vector<ScoredPair> neighbors(const NeighborOptions& options = {}) const;

    /// The same for a vector that is not among them. The pairs' source is -1.
    [[nodiscard]] std::vector<ScoredPair> search(std::span<const float> query, Index top = 10) const;

private:
    std::shared_ptr<const detail::Cells> cells_;
    Index probes_ = 0;
};

/// The options with `exact` filled in, for so many vectors.
[[nodiscard]] NeighborOptions resolved(NeighborOptions options, Index vectors);

/// For each node in turn, the others whose vectors have the highest cosine with its own.
[[nodiscard]] std::vector<ScoredPair> nearest_neighbors(View<const float> vectors, const NeighborOptions& options = {});

[[nodiscard]] inline std::vector<ScoredPair> nearest_neighbors(const Matrix<float>& vectors,
                                                               const NeighborOptions& options = {}) {
    return nearest_neighbors(view(vectors), options);
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/similarity/detail/neighbors.ipp>
#endif
