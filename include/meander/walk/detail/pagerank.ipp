#pragma once

#include <cmath>

#include <meander/walk/pagerank.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API PageRankWalk::PageRankWalk(const Graph& graph, const PageRankOptions& options)
    : step_(graph), damping_(options.damping) {
    detail::require_unsigned(graph, "the PageRank walk");
    detail::require(damping_ > 0 && damping_ <= 0.999, "the damping must be above 0 and at most 0.999, not ", damping_);
    const auto share = 1 / static_cast<double>(size());
    const auto vectors = std::make_shared<Vectors>();
    vectors->ones.assign(size(), 1);
    for (Index u = 0; u < size(); ++u) vectors->jump.push_back((graph.neighbors(u).empty() ? 1 : 1 - damping_) * share);
    vectors_ = vectors;

    Workspace workspace(options.threads);
    std::vector<double>& pi = vectors->pi;
    pi.assign(size(), share);
    std::vector<double> next(size());
    // Each step shrinks the error by the damping at least.
    constexpr double accuracy = 1e-14;
    for (double bound = 1, change = 1; bound > accuracy && change > accuracy; bound *= damping_) {
        apply_transpose({pi.data(), size(), 1}, View<double>(next.data(), size(), 1), workspace);
        change = 0;
        for (Index u = 0; u < size(); ++u) change += std::abs(next[u] - pi[u]);
        pi.swap(next);
    }
}

}  // namespace meander
