#include <meander/eval/links.hpp>
#include <meander/eval/split.hpp>
#include <meander/graph/components.hpp>
#include <meander/graph/families.hpp>
#include <meander/similarity/dot_products.hpp>

#include "support/graphs.hpp"
#include "support/oracles.hpp"

TEST_CASE("a split partitions the edges and keeps the components") {
    const Graph graph = disjoint_union(
        {random_graph(200, 400, 1, 1), random_graph(50, 200, 1, 2, Direction::undirected), path_graph(9)});
    const EdgeSplit split = split_edges(graph, {.test = 0.2, .valid = 0.1});
    CHECK(connected_components(split.train).labels == connected_components(graph).labels);
    CHECK(split.test.size() == std::lround(0.2 * static_cast<double>(graph.edge_count() - graph.self_loop_count())));
    Workspace workspace;
    CHECK(same_graph(Graph(graph.names(), std::vector{split.train.edges(), split.valid, split.test},
                           Direction::undirected, workspace),
                     graph));
    CHECK(split_edges(graph, {.test = 0.2, .valid = 0.1}).test.pairs == split.test.pairs);
    CHECK(split_edges(graph, {.test = 0.2, .valid = 0.1, .seed = 1}).test.pairs != split.test.pairs);
    CHECK_ERROR(InvalidInput, "too small", split_edges(complete_graph(3)));
    CHECK_ERROR(InvalidInput, "disconnecting", split_edges(path_graph(100)));
}

TEST_CASE("streamed link metrics equal those of a list of all pairs") {
    const Graph graph = random_graph(90, 600, 0, 1, GENERATE(Direction::undirected, Direction::directed));
    const EdgeSplit split = split_edges(graph, {.test = 0.2, .valid = 0.1});
    const DotProducts scores(random_matrix<float>(90, 3, 1).array().round());
    std::vector<double> negatives;
    for (Node u = 0; u < 90; ++u) {
        for (Node v = graph.directed() ? 0 : u; v < 90; ++v) {
            if (u != v && graph.weight(u, v) == 0) negatives.push_back(scores(u, v));
        }
    }
    std::vector<double> positives;
    for (const auto [u, v] : split.test.pairs) positives.push_back(scores(u, v));
    std::sort(negatives.begin(), negatives.end(), std::greater());
    const auto at_least = [](const std::vector<double>& list, double bound) {
        return static_cast<double>(
            std::count_if(list.begin(), list.end(), [=](double score) { return score >= bound; }));
    };
    const auto count = static_cast<double>(positives.size());
    double average_precision = 0;
    double auc = 0;
    std::vector<std::pair<double, int>> all;
    for (const double score : positives) {
        average_precision +=
            at_least(positives, score) / (at_least(positives, score) + at_least(negatives, score)) / count;
        auc += (1 - (at_least(negatives, score) + at_least(negatives, score + 0.5)) / 2 /
                        static_cast<double>(negatives.size())) /
               count;
        all.emplace_back(-score, 1);
    }
    for (const double score : negatives) all.emplace_back(-score, 0);
    std::sort(all.begin(), all.end());

    const LinkMetrics metrics =
        evaluate_links(scores, split.train, split.test.pairs, {.ignored = split.valid.pairs, .threads = 3});
    CHECK(metrics.negatives == std::ssize(negatives));
    CHECK_NEAR(metrics.average_precision, average_precision, 1e-12);
    CHECK_NEAR(metrics.auc, auc, 1e-12);
    for (const Index k : {1, 200, 1500}) {
        const auto hits =
            std::count_if(all.begin(), all.begin() + k, [](const auto& pair) { return pair.second == 1; });
        CHECK_NEAR(metrics.precision_at(k), static_cast<double>(hits) / static_cast<double>(k), 1e-12);
        CHECK_NEAR(metrics.hits_at(k), at_least(positives, negatives[k - 1] + 0.5) / count, 1e-12);
    }
    CHECK_NEAR(evaluate_links(scores, split.train, split.test.pairs, {.most_sources = 70}).auc, auc, 0.05);
    CHECK_ERROR(InvalidInput, "training edge too", evaluate_links(scores, graph, split.test.pairs));
    CHECK_ERROR(InvalidInput, "no held-out", evaluate_links(scores, graph, {}));
}
