/// After a long time a walk has forgotten where it began, and what is left of its similarities is rounding error.
#pragma once

#include <cmath>
#include <span>

#include <meander/walk/transition.hpp>

namespace meander::detail {

/// About the largest eigenvalue of the transition operator beside that of pi: what it leaves of a random signal.
template <Walk W>
[[nodiscard]] double memory_of_start(const W& walk, TimeOf<W> span, Workspace& workspace) {
    // One signal alone could miss the slowest mode by chance.
    constexpr Index signals = 8;
    const Scratch<double> signal(workspace, walk.size(), signals);
    const Scratch<double> walked(workspace, walk.size(), signals);
    set_random(signal, 0, workspace);
    transition(walk, span).apply(signal, walked, workspace);
    const std::span<const double> pi = walk.stationary();
    const std::vector<double> means = weighted_column_sums<double>(pi, walked, workspace);
    double variance = 0;
    for (Index u = 0; u < walk.size(); ++u) {
        for (Index j = 0; j < signals; ++j) variance += pi[u] * (walked(u, j) - means[j]) * (walked(u, j) - means[j]);
    }
    return std::sqrt(3 * variance * static_cast<double>(walk.size()) / signals);
}

/// Throws InvalidInput if it is the time's fault that less than `resolution` is left.
template <Walk W>
void require_signal(const W& walk, TimeOf<W> span, double resolution, Workspace& workspace) {
    constexpr int always_short = 4;
    if (span.time <= always_short || memory_of_start(walk, span, workspace) >= resolution) return;
    require(memory_of_start(walk, {.time = 1}, workspace) < resolution, "by the time ", span.time,
            " the walk has mixed, and only rounding error is left to embed; choose a shorter time");
}

}  // namespace meander::detail
