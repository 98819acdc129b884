#include <meander/graph/families.hpp>
#include <meander/similarity/neighborhood.hpp>
#include <meander/similarity/ranking.hpp>

#include "support/graphs.hpp"
#include "support/oracles.hpp"

namespace {

/// Lists every pair, and sorts.
std::vector<ScoredPair> rank_by_sorting(const Matrix<float>& scores, const Graph& graph, const RankOptions& options,
                                        bool skip_zeros) {
    const std::vector<Node> sources = options.nodes.among(graph.size());
    std::vector<ScoredPair> ranking;
    std::vector<ScoredPair> pairs;
    for (const Node u : sources) {
        for (Node v = 0; v < graph.size(); ++v) {
            const bool mirrored =
                !graph.directed() && !options.per_node && v < u && std::count(sources.begin(), sources.end(), v) > 0;
            if (u != v && !mirrored && graph.weight(u, v) == 0 && (scores(u, v) != 0 || !skip_zeros))
                pairs.push_back({u, v, scores(u, v)});
        }
        if (!options.per_node && u != sources.back()) continue;
        std::sort(pairs.begin(), pairs.end(), detail::ranks_before);
        ranking.insert(ranking.end(), pairs.begin(), pairs.begin() + std::min(options.top, std::ssize(pairs)));
        pairs.clear();
    }
    return ranking;
}

}  // namespace

TEST_CASE("ranking finds what sorting all pairs finds, ties included") {
    const Direction direction = GENERATE(Direction::undirected, Direction::directed);
    const Graph graph = random_graph(300, 3000, 0, 1, direction);
    // Small whole numbers of very different lengths: every sum is exact, many tie, and pruning has work to do.
    const auto vectors = [](std::uint64_t seed) -> Matrix<float> {
        return (random_matrix<float>(300, 5, seed).array().colwise() *
                random_matrix<float>(300, 1, 9).col(0).array().exp())
            .round();
    };
    const DotProducts products(vectors(1), {1, -1, 1, 1, -1}, graph.directed() ? vectors(2) : Matrix<float>());
    const Matrix<float> scores = similarity_matrix<float>(products);
    const Graph plain(graph.names(), EdgeList{.pairs = graph.edges().pairs});
    for (RankOptions options : {RankOptions{.top = 50},
                                {.top = 100'000},
                                {.top = 3, .per_node = true},
                                {.top = 400, .nodes = {9, 250, 4}},
                                {.top = 4, .per_node = true, .nodes = {9, 4}}}) {
        for (const int threads : {1, 8}) {
            options.threads = threads;
            const std::vector<ScoredPair> expected = rank_by_sorting(scores, graph, options, false);
            CHECK((top_links(products, graph, options) == expected));
            CHECK((top_links(AnySimilarity(products), graph, options) == expected));
            CHECK((top_links(common_neighbors(plain), plain, options) ==
                   rank_by_sorting(similarity_matrix<float>(common_neighbors(plain)), plain, options, true)));
        }
    }
    CHECK_ERROR(InvalidInput, "300 nodes, but the graph has 4", top_links(products, path_graph(4)));
    CHECK_ERROR(InvalidInput, "node 300", top_links(products, graph, {.nodes = {300}}));
}

TEST_CASE("pruning by length loses no pair among short vectors") {
    const Graph graph = edgeless_graph(600);
    const DotProducts products(Matrix<float>((4 * random_matrix<float>(600, 3, 1).array()).round() / 1024), {1, 1, 1});
    CHECK((top_links(products, graph, {.top = 3, .per_node = true}) ==
           rank_by_sorting(similarity_matrix<float>(products), graph, {.top = 3, .per_node = true}, false)));
}
