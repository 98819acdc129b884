/// What the directions of the arcs say about a pair.
#pragma once

#include <array>
#include <cmath>
#include <span>

#include <meander/graph/transform.hpp>

namespace meander::detail {

/// Calls visit(weight from u, weight from v) for each node that u has an edge to in `a`, and v in `b`. Takes the
/// smaller degree times a logarithm.
void for_common_neighbors(const Graph& a, Node u, const Graph& b, Node v, std::invocable<double, double> auto&& visit) {
    const bool swapped = a.neighbors(u).size() > b.neighbors(v).size();
    const std::span<const Node> few = swapped ? b.neighbors(v) : a.neighbors(u);
    const std::span<const Node> many = swapped ? a.neighbors(u) : b.neighbors(v);
    auto found = many.begin();
    for (std::size_t k = 0; k < few.size(); ++k) {
        found = std::lower_bound(found, many.end(), few[k]);
        if (found == many.end()) return;
        if (*found != few[k]) continue;
        const auto other = static_cast<std::size_t>(found - many.begin());
        visit(a.weights(u)[swapped ? other : k], b.weights(v)[swapped ? k : other]);
    }
}

/// Whether the arc back exists, both nodes' out- and in-degrees, and their common neighbours of the four kinds.
class ArcFeatures {
public:
    static constexpr Index width = 9;

    ArcFeatures(const Graph& graph, int threads) : ways_{graph, reversed(graph, threads)} {}

    [[nodiscard]] const Graph& backwards() const { return ways_[1]; }

    void compute(NodePair pair, float* out) const {
        *out++ = ways_[0].weight(pair.target, pair.source) != 0 ? 1 : 0;
        for (const Graph& way : ways_) {
            for (const Node end : {pair.source, pair.target})
                *out++ = std::log(static_cast<float>(1 + way.neighbors(end).size()));
            for (const Graph& other : ways_) {
                float common = 1;
                for_common_neighbors(way, pair.source, other, pair.target, [&](double, double) { ++common; });
                *out++ = std::log(common);
            }
        }
    }

private:
    std::array<Graph, 2> ways_;
};

}  // namespace meander::detail
