#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include <meander/linalg/dense.hpp>
#include <meander/similarity/neighbors.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API NeighborIndex::NeighborIndex(View<const float> vectors, const NeighborOptions& options) {
    detail::check_options(options, {{options.exact == true, NeighborOptions::with_exact}});
    const ProgressScope scope(options.progress);
    detail::require_finite(vectors, "the vectors");
    Workspace workspace(options.threads);
    const Index count = options.exact == true ? 1 : std::max<Index>(1, std::llround(2 * std::sqrt(vectors.rows())));
    cells_ = std::make_shared<const detail::Cells>(
        vectors, detail::cell_centers(vectors, std::min(count, vectors.rows() / 8 + 1), options.seed, workspace),
        workspace);
    probes_ = cells_->probes_for(options.recall, options.top, options.seed, workspace);
}

MEANDER_API NeighborIndex::NeighborIndex(detail::Cells cells, Index probes)
    : cells_(std::make_shared<const detail::Cells>(std::move(cells))), probes_(probes) {}

MEANDER_API const detail::Cells& NeighborIndex::cells() const {
    detail::require(cells_ != nullptr, "the index is empty");
    return *cells_;
}

MEANDER_API std::vector<ScoredPair> NeighborIndex::neighbors(const NeighborOptions& options) const {
    detail::check_options(options, {{true, NeighborOptions::on_built_index}});
    const ProgressScope scope(options.progress);
    Workspace workspace(options.nodes.listed().size() == 1 ? 1 : options.threads);
    return cells().neighbors(options.nodes.among(size()), options.top,
                             options.exact == true ? cells().count() : probes_, options.progress, workspace);
}

MEANDER_API std::vector<ScoredPair> NeighborIndex::search(std::span<const float> query, Index top) const {
    detail::require(std::ssize(query) == cells().dimensions() && top >= 1, "the query has ", query.size(),
                    " numbers and asks for ", top, " neighbours, but the index has ", cells().dimensions(),
                    " dimensions");
    Matrix<float> unit(1, query.size());
    std::ranges::copy(query, unit.data());
    detail::require_finite(view(unit), "the query");
    Workspace workspace(1);
    normalize_rows(view(unit), workspace);
    return cells().search(unit, std::vector<Node>{-1}, top, probes_, workspace)[0];
}

MEANDER_API NeighborOptions resolved(NeighborOptions options, Index vectors) {
    constexpr Index few_queries = 4096;
    constexpr Index pairs_in_a_second = 1'000'000'000;
    detail::check_options(options, {{options.exact == true, NeighborOptions::with_exact}});
    const Index asked = options.nodes.is_all() ? vectors : std::ssize(options.nodes.listed());
    if (detail::settle(options.exact, asked <= few_queries || asked * vectors <= pairs_in_a_second))
        options.recall = NeighborOptions().recall;
    return options;
}

MEANDER_API std::vector<ScoredPair> nearest_neighbors(View<const float> vectors, const NeighborOptions& options) {
    constexpr std::size_t most_to_scan = 16;
    const ProgressScope scope(options.progress);
    NeighborOptions choices = resolved(options, vectors.rows());
    std::vector<Node> nodes = options.nodes.among(vectors.rows());
    std::vector<bool> asked(vectors.rows());
    std::erase_if(nodes, [&](Node u) {
        const bool repeated = asked[u];
        asked[u] = true;
        return repeated;
    });
    if (options.nodes.is_all() || nodes.size() > most_to_scan || !*choices.exact) {
        const NeighborIndex index(vectors, choices);
        return index.neighbors(
            detail::run_as<NeighborOptions>(options, {.top = options.top, .nodes = nodes, .exact = choices.exact}));
    }
    std::vector<ScoredPair> found;
    Workspace workspace(vectors.rows() * vectors.cols() < 1'000'000 ? 1 : options.threads);
    for (const Node u : nodes)
        std::ranges::copy(detail::scan_for_neighbors(vectors, u, options.top, workspace), std::back_inserter(found));
    return found;
}

}  // namespace meander
