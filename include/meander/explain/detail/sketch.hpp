/// A quick guess at which graphs are near each other, whatever the distance.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <meander/explain/detail/matching.hpp>
#include <meander/graph/detail/isomorphism.hpp>

namespace meander::detail {

/// Counts of a graph's small parts, hashed. Graphs that are a few edits apart differ little in them.
using Sketch = std::array<std::uint8_t, 128>;

inline Sketch sketch_of(const LabelledGraph& graph) {
    Sketch sketch{};
    const auto count = [&](Color part) { add_saturating(sketch[scramble(part) % sketch.size()], 1); };
    for (Node u = 0; u < graph.size(); ++u) {
        count(color_of(graph.label(u)));
        count(graph.degree(u));
        count(color_of(graph.label(u)) + 1 + graph.degree(u));
        for (const Node v : graph.neighbors(u)) {
            if (u < v) count(seen_along(graph.edge_label(u, v), color_of(graph.label(u)) + color_of(graph.label(v))));
            if (u < v) count(color_of(-1 - graph.degree(u)) + color_of(-1 - graph.degree(v)));
        }
    }
    return sketch;
}

/// The most similar of the chosen sketches, each with its difference, least first.
inline std::vector<std::pair<int, Node>> most_similar(const Sketch& own, std::span<const Sketch> sketches,
                                                      std::span<const Node> chosen, Index count) {
    std::vector<std::pair<int, Node>> ranked;
    for (const Node k : chosen) ranked.emplace_back(manhattan(own, sketches[k]), k);
    count = std::min(count, std::ssize(ranked));
    std::partial_sort(ranked.begin(), ranked.begin() + count, ranked.end());
    ranked.resize(count);
    return ranked;
}

}  // namespace meander::detail
