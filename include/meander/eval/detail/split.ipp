#pragma once

#include <cmath>
#include <vector>

#include <meander/core/random.hpp>
#include <meander/eval/split.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/graph/components.hpp>
#include <meander/graph/transform.hpp>

namespace meander {

MEANDER_API EdgeSplit split_edges(const Graph& graph, const SplitOptions& options) {
    detail::check_options(options);
    detail::require(options.test + options.valid < 1, "cannot hold out the shares ", options.test, " and ",
                    options.valid, " of the edges");
    const EdgeList edges = graph.edges();
    Random random(options.seed);
    EdgeList train;
    std::vector<Node> spare;
    detail::DisjointSets forest(graph.size());
    for (const Node edge : random.permutation(edges.size())) {
        detail::checkpoint(edge);
        const auto [u, v] = edges.pairs[edge];
        if (u == v || (options.keep_connected && forest.unite(u, v))) {
            train.add({u, v}, edges.weights[edge]);
        } else {
            spare.push_back(edge);
        }
    }
    const auto links = static_cast<double>(graph.link_count());
    const Index test = std::llround(options.test * links);
    const Index valid = std::llround(options.valid * links);
    detail::require(test > 0 && (valid > 0 || options.valid == 0), "the graph is too small to split: a share of ",
                    test > 0 ? options.valid : options.test, " of its ", links, " edges is none");
    detail::require(test + valid <= std::ssize(spare), "the graph is too small or too sparse to split: ", test + valid,
                    " edges are to be held out, but only ", spare.size(),
                    " can go without disconnecting it; `keep_connected = false` holds out any");

    EdgeSplit split;
    random.shuffle(spare);
    for (Index k = 0; k < std::ssize(spare); ++k) {
        detail::checkpoint(k);
        (k < test           ? split.test
         : k < test + valid ? split.valid
                            : train)
            .add(edges.pairs[spare[k]], edges.weights[spare[k]]);
    }
    split.train = Graph(graph.names(), train, graph.direction(), options.threads);
    return split;
}

MEANDER_API Index drop_known_test_edges(EdgeSplit& split) {
    EdgeList fresh;
    for (Index k = 0; k < split.test.size(); ++k) {
        const NodePair pair = split.test.pairs[k];
        if (split.train.weight(pair.source, pair.target) != 0) continue;
        fresh.pairs.push_back(pair);
        if (!split.test.weights.empty()) fresh.weights.push_back(split.test.weights[k]);
    }
    const Index dropped = split.test.size() - fresh.size();
    detail::require(dropped == 0 || fresh.size() > 0, "every test edge is a training edge too");
    split.test = std::move(fresh);
    return dropped;
}

MEANDER_API EdgeSplit given_split(const Graph& train, const Graph& test, const Graph& valid, int threads) {
    const NodeNames both = detail::merged_names(train.names(), test.names());
    detail::require(test.size() == 0 || both.size() < train.size() + test.size(),
                    "`test` has none of the graph's nodes");
    const NodeNames names = detail::merged_names(both, valid.names());
    return {.train = with_names(train, names, threads),
            .valid = edges_among(valid, names),
            .test = edges_among(test, names)};
}

}  // namespace meander
