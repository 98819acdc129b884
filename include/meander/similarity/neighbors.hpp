/// Nearest neighbours by cosine: exactly, or from an inverted file (Sivic and Zisserman, 2003; Jégou, Douze and Schmid,
/// 2011). The vectors are clustered into cells, and a query looks only into the cells with the nearest centres.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <meander/core/options.hpp>
#include <meander/similarity/detail/cells.hpp>

namespace meander {

struct NeighborOptions {
    Index top = 10;
    /// By default, every node.
    std::vector<Node> nodes{};
    /// Compare with every vector. Unless given, if that takes a second or so, or if there are few nodes to ask about.
    std::optional<bool> exact{};
    /// Otherwise, the share of the true neighbours to be found. It is measured on a sample.
    double recall = 0.98;
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static void each_choice(auto& self, const auto& visit) { visit("exact", self.exact); }
};

/// Holds a copy of the vectors. Immutable; copies share their storage.
class NeighborIndex {
public:
    NeighborIndex() = default;

    /// It is approximate unless `exact`, and reaches the recall for `top` neighbours.
    explicit NeighborIndex(View<const float> vectors, const NeighborOptions& options = {}) {
        require(options.recall > 0 && options.recall <= 1, "the recall must be above 0 and at most 1, not ",
                options.recall);
        require(options.top >= 1, "top must be at least 1, not ", options.top);
        detail::require_finite(vectors, "the vectors");
        Workspace workspace(options.threads);
        const Index count = options.exact == true ? 1 : std::max<Index>(1, std::llround(2 * std::sqrt(vectors.rows())));
        cells_ = std::make_shared<const detail::Cells>(
            vectors, detail::cell_centers(vectors, std::min(count, vectors.rows() / 8 + 1), options.seed, workspace),
            workspace);
        probes_ = cells_->probes_for(options.recall, options.top, options.seed, workspace);
    }

    NeighborIndex(detail::Cells cells, Index probes)
        : cells_(std::make_shared<const detail::Cells>(std::move(cells))), probes_(probes) {}

    [[nodiscard]] Index size() const { return cells_ ? cells_->size() : 0; }
    /// How many cells a query looks into.
    [[nodiscard]] Index probes() const { return probes_; }
    [[nodiscard]] const detail::Cells& cells() const {
        require(cells_ != nullptr, "the index is empty");
        return *cells_;
    }

    /// For each of the `nodes` in turn, its `top` others, best first. With `exact`, every cell is searched.
    [[nodiscard]] std::vector<ScoredPair> neighbors(const NeighborOptions& options = {}) const {
        require(options.top >= 1, "top must be at least 1, not ", options.top);
        detail::require_nodes(options.nodes, size());
        Workspace workspace(options.nodes.size() == 1 ? 1 : options.threads);
        return cells().neighbors(options.nodes.empty() ? all_nodes(size()) : options.nodes, options.top,
                                 options.exact == true ? cells().count() : probes_, options.progress, workspace);
    }

    /// The same for a vector that is not among them. The pairs' source is -1.
    [[nodiscard]] std::vector<ScoredPair> search(std::span<const float> query, Index top = 10) const {
        require(std::ssize(query) == cells().dimensions() && top >= 1, "the query has ", query.size(),
                " numbers and asks for ", top, " neighbours, but the index has ", cells().dimensions(), " dimensions");
        Matrix<float> unit(1, query.size());
        std::ranges::copy(query, unit.data());
        detail::require_finite(view(unit), "the query");
        Workspace workspace(1);
        normalize_rows(view(unit), workspace);
        return cells().search(unit, std::vector<Node>{-1}, top, probes_, workspace)[0];
    }

private:
    std::shared_ptr<const detail::Cells> cells_;
    Index probes_ = 0;
};

/// The options with `exact` filled in, for so many vectors.
[[nodiscard]] inline NeighborOptions resolved(NeighborOptions options, Index vectors) {
    const Index asked = options.nodes.empty() ? vectors : std::ssize(options.nodes);
    detail::settle(options.exact, asked <= 4096 || asked * vectors <= 1'000'000'000);
    return options;
}

/// For each node in turn, the others whose vectors have the highest cosine with its own.
template <std::same_as<View<const float>> Vectors>
[[nodiscard]] std::vector<ScoredPair> nearest_neighbors(Vectors vectors, const NeighborOptions& given = {}) {
    NeighborOptions options = resolved(given, vectors.rows());
    std::vector<bool> asked(vectors.rows());
    detail::require_nodes(options.nodes, vectors.rows());
    options.nodes.clear();
    for (const Node u : given.nodes) {
        if (!asked[u]) options.nodes.push_back(u);
        asked[u] = true;
    }
    if (options.nodes.empty() || options.nodes.size() > 16 || !*options.exact)
        return NeighborIndex(vectors, options).neighbors(options);
    require(options.top >= 1, "top must be at least 1, not ", options.top);
    std::vector<ScoredPair> found;
    Workspace workspace(vectors.rows() * vectors.cols() < 1'000'000 ? 1 : options.threads);
    for (const Node u : options.nodes)
        std::ranges::copy(detail::scan_for_neighbors(vectors, u, options.top, workspace), std::back_inserter(found));
    return found;
}

[[nodiscard]] inline std::vector<ScoredPair> nearest_neighbors(const Matrix<float>& vectors,
                                                               const NeighborOptions& options = {}) {
    return nearest_neighbors(view(vectors), options);
}

}  // namespace meander
