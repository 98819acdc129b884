#include <meander/eval/links.hpp>
#include <meander/eval/split.hpp>
#include <meander/graph/block_model.hpp>
#include <meander/graph/families.hpp>
#include <meander/graph/transform.hpp>
#include <meander/link/detail/likeness.hpp>
#include <meander/link/detail/local_walk.hpp>
#include <meander/link/detail/push.hpp>
#include <meander/link/predict.hpp>
#include <meander/similarity/neighborhood.hpp>

#include "support/attributed.hpp"
#include "support/graphs.hpp"

namespace {

/// The same scores in the same order as a ranking of whole rows.
template <Similarity S>
void check_ranks_like_rows(const S& similarity, const AnySimilarity& rows, const Graph& graph) {
    for (const RankOptions& request : {RankOptions{.top = 700}, RankOptions{.top = 12, .per_node = true}}) {
        const std::vector<ScoredPair> fast = top_links(similarity, graph, request);
        const std::vector<ScoredPair> slow = top_links(rows, graph, request);
        CHECK(std::ranges::equal(fast, slow, [](const ScoredPair& a, const ScoredPair& b) {
            return std::abs(a.score - b.score) <= 1e-4 * std::abs(b.score) + 1e-10;
        }));
    }
}

}  // namespace

TEST_CASE("sparse rows with a tail rank like whole rows") {
    // Node 0 is a hub, over a sparse graph.
    EdgeList edges = block_model({.nodes = 400, .edges = 300, .blocks = 2}).graph.edges();
    for (Node v = 1; v < 400; ++v) edges.add({0, v}, 1 + v * 7 % 13);
    const Graph wheel(NodeNames::numbered(400), edges);
    const Neighborhood allocation = resource_allocation(wheel);
    check_ranks_like_rows(allocation, allocation, wheel);
    const Matrix<double> row = similarity_rows(allocation, {5});
    for (Node v = 0; v < 400; ++v) CHECK_NEAR(row(0, v), allocation(5, v), 1e-12);

    const Graph path = path_graph(300);
    for (const int time : {2, 3})
        check_ranks_like_rows(detail::PushedAutocovariance(path, time),
                              autocovariance(standard_walk(path), {.time = time}), path);
    CHECK(detail::PushedAutocovariance(path, 3).pays());
    CHECK_FALSE(detail::PushedAutocovariance(wheel, 3).pays());
}

TEST_CASE("walks through a hub count for two steps, and for more only up to the limit") {
    for (const Index leaves : {detail::LocalWalk::hub_edges, detail::LocalWalk::hub_edges + 1}) {
        EdgeList edges;
        for (Node v = 1; v <= leaves; ++v) edges.add({0, v}, 1);
        const detail::WalkTable table(Graph(NodeNames::numbered(leaves + 1), edges));
        detail::LocalWalk walk(table);
        walk.start_from(1);
        CHECK_NEAR(walk.flows_to(2)[0], 1 / static_cast<double>(leaves), 1e-8);
        CHECK_NEAR(walk.flows_to(2)[2], 0.5e-3, 0.5e-3);
    }
}

TEST_CASE("a search in cells finds nearly all the closest rows") {
    std::vector<Node> groups(1200);
    for (Node u = 0; u < 1200; ++u) groups[u] = u % 24;
    const FeatureCosine cosine(noisy_features(groups, 24, 8));
    const Graph exact = detail::close_rows(cosine, 5, 1200, 1);
    const Graph near = detail::close_rows(cosine, 5, 800, 1);
    Index found = 0;
    for (const auto [u, v] : exact.edges().pairs) found += near.weight(u, v) != 0 ? 1 : 0;
    CHECK(found > exact.edge_count() * 9 / 10);
    CHECK(detail::close_rows(cosine, 5, 800, 3).edges().pairs == near.edges().pairs);
}

TEST_CASE("a column of timestamps does not ruin the cosine") {
    const PlantedGraph planted = block_model({.nodes = 200, .edges = 400, .blocks = 8});
    Eigen::MatrixXd rows(200, 9);
    rows << noisy_features(planted.groups, 8, 8).matrix()->toDense(), Eigen::VectorXd::LinSpaced(200, 1.6e9, 1.7e9);
    const LinkPredictor cosine = link_predictor(planted.graph, rows, {.method = LinkMethod::cosine}).links;
    const Graph close = detail::FeatureSpace(rows, true, 1).close;
    for (Node u = 0; u < 200; ++u) {
        CHECK(planted.groups[cosine.top({.top = 1, .nodes = {u}})[0].target] == planted.groups[u]);
        CHECK(cosine.score(u, (u + 1) % 200) < (planted.groups[u] == planted.groups[(u + 1) % 200] ? 1.01 : 0.9));
        CHECK(
            planted.groups[close.neighbors(u)[std::ranges::max_element(close.weights(u)) - close.weights(u).begin()]] ==
            planted.groups[u]);
    }
}

TEST_CASE("the default learns which way arcs point, and scores pairs that are no candidates") {
    EdgeList arcs = ring_of_cliques(40, 7).graph.edges();
    const EdgeSplit split = split_edges(Graph(NodeNames::numbered(280), arcs, Direction::directed));
    const LinkPrediction found = link_predictor(split.train);
    CHECK(found.choices.method == LinkMethod::multiscale);
    CHECK(evaluate_links(found.links.scores(), split.train, split.test.pairs).average_precision > 0.8);
    const ScoredPair best = found.links.top({.top = 1})[0];
    CHECK(best.source < best.target);
    CHECK(found.links.score(best.source, best.target) == best.score);
    CHECK(found.links.score(best.target, best.source) < 0.1 * best.score);
    CHECK(found.links.score(3, 143) < 0.01);
    CHECK_ERROR(InvalidInput, "a directed graph",
                predictor_from_model(train_links(split.train).model, without_directions(split.train)));
}
