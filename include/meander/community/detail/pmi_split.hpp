/// Splits a small connected graph by PMI, each community at the time that suits it best.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <meander/community/detail/leiden.hpp>
#include <meander/walk/continuous.hpp>
#include <meander/walk/standard.hpp>

namespace meander::detail {

/// Below this, a ratio of probabilities counts as this.
inline constexpr double least_pmi_ratio = 1e-10;

/// The sum over communities of the largest of their sums at the times 1, 2, 4 .. 64.
struct PmiQuality {
    static constexpr bool counts_links = true;
    static constexpr std::size_t times = 7;
    using Link = Weights<float, times + 1>;
    using Totals = std::array<double, times>;

    [[nodiscard]] static double gain(Totals set, const Totals& other, const Link& link) {
        const double apart = std::ranges::max(set) + std::ranges::max(other);
        join(set, other, link);
        return std::ranges::max(set) - apart;
    }
    static void join(Totals& set, const Totals& other, const Link& link) {
        for (std::size_t t = 0; t < times; ++t) set[t] += other[t] + link.values[t];
    }
    static void detach(Totals& set, const Totals& other, const Link& link) {
        for (std::size_t t = 0; t < times; ++t) set[t] -= other[t] + link.values[t];
    }
};

/// Takes cubic time. Pairs are weighted by their degrees. A node's PMI with itself is left out, since it would trap the
/// search at the shortest time.
inline std::vector<Node> pmi_split(const Network<double>& network, Random& random, Workspace& workspace) {
    const Node size = network.size();
    const Graph graph(NodeNames::numbered(size), edges_of(network), Direction::undirected, 1);
    const StandardWalk walk(graph);
    const std::span<const double> pi = walk.stationary();
    Network<PmiQuality::Link> pairs;
    for (Node u = 0; u < size; ++u, pairs.end_row()) {
        for (Node v = 0; v < size; ++v) {
            if (v != u) pairs.add(v, {});
        }
        for (const Node v : network.neighbors(u)) pairs.links[pairs.offsets[u] + v - (v > u ? 1 : 0)].values.back() = 1;
    }
    Matrix<double> reached(size, size);
    columns_of(positive_transition(continuous_walk(walk), {.time = 1}), all_nodes(size), view(reached), workspace);
    for (std::size_t t = 0; t < PmiQuality::times; ++t) {
        if (t > 0) multiply_in_place(view(reached), Matrix<double>(reached), workspace);
        for (Node u = 0; u < size; ++u) {
            for (Node v = 0; v < u; ++v) {
                const double pmi = std::log(std::max(reached(u, v) / pi[v], least_pmi_ratio));
                pairs.links[pairs.offsets[u] + v].values[t] = pairs.links[pairs.offsets[v] + u - 1].values[t] =
                    static_cast<float>(size * pi[u] * size * pi[v] * pmi);
            }
        }
    }
    return leiden(pairs, std::vector<PmiQuality::Totals>(size), PmiQuality{}, 2, random);
}

}  // namespace meander::detail
