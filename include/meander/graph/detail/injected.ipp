#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include <meander/core/random.hpp>
#include <meander/graph/injected.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API InjectedGraph inject_anomalies(const Graph& graph, const Features& features, const InjectOptions& options) {
    features.require_rows(graph.size());
    detail::require_undirected(graph, "injecting anomalies");
    detail::require(options.density >= 0 && options.density <= 1 && options.candidates >= 1,
                    "the density must be from 0 to 1, and the candidates positive");
    Random random(options.seed);
    std::vector<Node> unused = random.permutation(graph.size());
    std::vector<Node> source = all_nodes(graph.size());
    std::vector<Node> groups(graph.size(), -1);
    std::vector<Node> sizes(graph.size());
    EdgeList edges = graph.edges();
    const double weight = edges.mean_weight();
    const auto farthest = [&](Node u) {
        std::pair<double, Node> best{-1, u};
        for (int draw = 0; draw < options.candidates; ++draw) {
            const Node v = random.below(static_cast<Node>(graph.size()));
            best = std::max(best, {(features.matrix()->row(u) - features.matrix()->row(v)).squaredNorm(), v});
        }
        return best.second;
    };
    Node number = 0;
    for (const auto [count, size] : options.groups) {
        detail::require(count >= 0 && size >= 1 && count <= std::ssize(unused) / size, "a graph of ", graph.size(),
                        " nodes has no room for ", count, " more groups of ", size);
        for (Index g = 0; g < count; ++g, ++number, unused.resize(unused.size() - size)) {
            const std::span<const Node> members = std::span(unused).last(size);
            for (const Node u : members) {
                groups[u] = number;
                sizes[u] = static_cast<Node>(size);
                source[u] = farthest(u);
                for (const Node v : members) {
                    if (u < v && random.uniform() < options.density && graph.weight(u, v) == 0)
                        edges.add({u, v}, weight);
                }
            }
        }
    }
    return {Graph(graph.names(), edges, Direction::undirected, 1), features.rows(source), std::move(groups),
            std::move(sizes)};
}

}  // namespace meander
