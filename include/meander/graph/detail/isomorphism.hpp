/// Whether two labelled graphs are the same but for their numbering.
#pragma once

#include <cstdint>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/random.hpp>
#include <meander/graph/labelled_graph.hpp>

namespace meander::detail {

/// A hash of a node and of what surrounds it (Weisfeiler and Leman, 1968).
using Color = std::uint64_t;

inline Color color_of(Label label) { return scramble(static_cast<Color>(label) + 0x51ed2701); }

inline Color refined_color(Color own, Color neighbor_sum) { return scramble(3 * own + neighbor_sum); }

/// A neighbour's colour, as it is seen along an edge with this label.
inline Color seen_along(Label edge, Color color) {
    return color * (2 * static_cast<Color>(edge) * 0x9e3779b97f4a7c15 + 1);
}

std::vector<Color> refined(const LabelledGraph& graph, const std::vector<Color>& colors);

std::vector<Color> colors_after(const LabelledGraph& graph, int rounds);

/// Equal for isomorphic graphs, and mostly different for others.
[[nodiscard]] std::uint64_t fingerprint(const LabelledGraph& graph, int rounds = 4);

/// Exact: true only once a mapping has been found.
[[nodiscard]] bool isomorphic(const LabelledGraph& a, const LabelledGraph& b);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/isomorphism.ipp>
#endif
