#pragma once

#include <algorithm>
#include <vector>

#include <meander/core/random.hpp>
#include <meander/similarity/cosine.hpp>
#include <meander/similarity/ranking.hpp>

namespace meander::detail {

/// Orders the nodes so that each of `cells` equal runs holds similar ones, by splitting them again and again between
/// two of their own (a random projection tree; Dasgupta and Freund, 2008).
inline void sort_into_cells(const FeatureCosine& cosine, std::span<Node> nodes, Index cells, Random& random,
                            std::vector<std::span<Node>>& found) {
    if (cells == 1) {
        found.push_back(nodes);
        return;
    }
    // Means of several rows, since two sparse rows have nothing in common with most others.
    constexpr int rows_per_pole = 32;
    std::vector<std::pair<double, Node>> sides;
    std::vector<double> direction(cosine.width());
    for (int k = 0; k < 2 * rows_per_pole; ++k)
        cosine.add_to(direction, nodes[random.below(nodes.size())], k % 2 == 0 ? 1 : -1);
    const Index middle = std::ssize(nodes) * (cells / 2) / cells;
    // Steps of 2-means turn the cut to where few close rows are parted.
    for (int step = 0; step < 3; ++step) {
        sides.clear();
        for (const Node node : nodes) sides.emplace_back(cosine.against(direction, node), node);
        std::nth_element(sides.begin(), sides.begin() + middle, sides.end());
        std::ranges::fill(direction, 0.0);
        for (Index k = 0; k < std::ssize(nodes); ++k) {
            nodes[k] = sides[k].second;
            cosine.add_to(direction, nodes[k],
                          1 / static_cast<double>(k < middle ? -middle : std::ssize(nodes) - middle));
        }
    }
    sort_into_cells(cosine, nodes.first(middle), cells / 2, random, found);
    sort_into_cells(cosine, nodes.subspan(middle), cells - cells / 2, random, found);
}

/// Joins each node to its `count` closest others, by their cosine, after comparing it with about `reach` of them.
inline Graph close_rows(const FeatureCosine& cosine, Index count, Index reach, int threads) {
    const Index size = cosine.size();
    const Index trees = size <= reach ? 1 : 4;
    std::vector<std::vector<Node>> orders(trees, all_nodes(size));
    std::vector<std::vector<std::span<Node>>> cells(trees);
    Workspace workspace(threads);
    workspace.for_each(trees, [&](Index tree, Workspace&) {
        Random random(0, tree);
        sort_into_cells(cosine, orders[tree], ceil_div(trees * std::max<Index>(size, 1), reach), random, cells[tree]);
    });
    std::vector<std::vector<ScoredPair>> best(size);
    for (const std::vector<std::span<Node>>& of_tree : cells) {
        workspace.for_each(std::ssize(of_tree), [&](Index k, Workspace&) {
            const std::span<const Node> cell = of_tree[k];
            const Graph no_edges(NodeNames::numbered(std::ssize(cell)), EdgeList{}, Direction::undirected, 1);
            const RankOptions request{.top = count, .per_node = true, .threads = trees == 1 ? threads : 1};
            for (const auto [u, v, score] : top_links(FeatureCosine(cosine.units().rows(cell)), no_edges, request)) {
                std::vector<ScoredPair>& own = best[cell[u]];
                if (score > 0 && std::ranges::count(own, cell[v], &ScoredPair::target) == 0)
                    own.push_back({cell[u], cell[v], score});
            }
            for (const Node u : cell) {
                std::ranges::sort(best[u], ranks_before);
                best[u].resize(std::min(std::ssize(best[u]), count));
            }
        });
    }
    EdgeList edges;
    for (const std::vector<ScoredPair>& own : best) {
        for (const auto [u, v, score] : own) edges.add({u, v}, score);
    }
    return {NodeNames::numbered(size), edges, Direction::undirected, threads};
}

}  // namespace meander::detail
