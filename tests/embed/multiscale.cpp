#include <meander/embed/embed.hpp>
#include <meander/embed/factorize_pmi.hpp>
#include <meander/embed/fold_in.hpp>
#include <meander/eval/classification.hpp>
#include <meander/eval/links.hpp>
#include <meander/eval/split.hpp>
#include <meander/graph/polarized.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/similarity/pole.hpp>
#include <meander/similarity/ranking.hpp>
#include <meander/walk/pagerank.hpp>
#include <meander/walk/standard.hpp>

#include "support/graphs.hpp"
#include "support/oracles.hpp"

namespace {

constexpr Node planted_nodes = 1200;

PlantedGraph sparse_blocks() { return block_model({.nodes = planted_nodes, .edges = 9000, .blocks = 12, .skew = 0}); }

/// The accuracy of a classifier on the first rows, as they are.
double block_accuracy(const Matrix<float>& vectors, const std::vector<Node>& groups) {
    return evaluate_classification(Matrix<float>(vectors.topRows(std::ssize(groups))), Labels::from_groups(groups),
                                   {.train = 0.2, .repeats = 1})
        .micro;
}

double cosine_of(const Matrix<float>& a, Index u, const Matrix<float>& b, Index v) {
    return a.row(u).dot(b.row(v)) / (a.row(u).norm() * b.row(v).norm());
}

Graph redrawn(const Graph& graph, Direction direction, FunctionRef<double(NodePair, Random&)> weight) {
    Random random(1);
    EdgeList edges;
    for (const NodePair pair : graph.edges().pairs)
        edges.add(random.uniform() < 0.5 ? pair : NodePair{pair.target, pair.source}, weight(pair, random));
    return {graph.names(), edges, direction};
}

}  // namespace

TEST_CASE("strips hold a block, and give its Gram matrix") {
    const Matrix<float> block = random_matrix<float>(1111, 96, 1);
    Workspace workspace;
    detail::Strips strips(block.rows(), 90);
    strips.store(0, block);
    Matrix<float> back(block.rows(), strips.cols());
    strips.for_chunks(workspace, [&](Index first, View<float> rows, Workspace& local) {
        copy(rows, view(back).middle_rows(first, rows.rows()), local);
    });
    CHECK(back == block);
    const Dense gram = strips.gram(workspace, [](Index, View<float>, Workspace&) {});
    CHECK(max_difference(gram, product(widened(block).transpose(), widened(block))) < 1e-3);
}

TEST_CASE("on any graph, default vectors have one length, or are zero for isolated nodes") {
    const Index dimensions = GENERATE(3, 40);
    for (const auto& [name, graph] : awkward_graphs(GENERATE(20, 200))) {
        CAPTURE(name, dimensions, graph.size());
        const Embedding<float> embedding = embed(graph, {.dimensions = dimensions});
        REQUIRE(embedding.method == EmbedMethod::multiscale);
        REQUIRE((embedding.vectors.rows() == graph.size() && embedding.vectors.cols() == dimensions));
        REQUIRE(embedding.values.size() == dimensions);
        CHECK(std::is_sorted(embedding.values.begin(), embedding.values.end(), std::greater()));
        CHECK_NEAR(embedding.values.sum(), graph.link_count() > 0 ? 1 : 0, 1e-9);
        for (Index u = 0; u < graph.size(); ++u) {
            const bool placed = graph.size() > 1 && !graph.neighbors(u).empty();
            CHECK_NEAR(embedding.vectors.row(u).norm(), placed ? detail::multiscale_length : 0, 1e-4);
        }
    }
    CHECK(embed(Graph()).vectors.rows() == 0);
}

TEST_CASE("cliques, heavy weights, directions and signs do not hide the blocks") {
    const PlantedGraph planted = sparse_blocks();
    const auto beside = [&](Node size) {
        return disjoint_union({planted.graph, disjoint_union(std::vector(40, complete_graph(size)))});
    };
    const auto one = [](NodePair, Random&) { return 1.0; };
    const auto count = [](NodePair, Random& random) { return std::floor(1 / (1 - random.uniform())); };
    const auto noisy_sign = [](NodePair, Random& random) { return random.uniform() < 0.25 ? -1.0 : 1.0; };
    for (const auto& [name, graph] :
         std::vector<std::pair<std::string, Graph>>{{"small cliques", beside(8)},
                                                    {"large cliques", beside(50)},
                                                    {"counts", redrawn(planted.graph, Direction::undirected, count)},
                                                    {"directed", redrawn(beside(8), Direction::directed, one)},
                                                    {"signed", redrawn(beside(8), Direction::undirected, noisy_sign)},
                                                    {"both", redrawn(beside(8), Direction::directed, noisy_sign)}}) {
        CAPTURE(name);
        const Embedding<float> embedding = embed(graph, {.dimensions = graph.directed() ? 64 : 32});
        CHECK(block_accuracy(embedding.vectors, planted.groups) > 0.95);
        if (graph.directed()) CHECK(block_accuracy(embedding.targets, planted.groups) > 0.95);
    }
    CHECK(block_accuracy(embed(beside(50), {.dimensions = 32, .time = 3}).vectors, planted.groups) < 0.5);
    CHECK(block_accuracy(multiscale_embedding(pagerank_walk(planted.graph), {.dimensions = 32}).vectors,
                         planted.groups) > 0.95);
}

TEST_CASE("each of many small components has a direction of its own") {
    const Graph graph = disjoint_union(std::vector(300, path_graph(4)));
    for (const ScoredPair& pair : nearest_neighbors(embed(graph, {.dimensions = 64}).vectors, {.top = 3}))
        REQUIRE(pair.source / 4 == pair.target / 4);
}

TEST_CASE("sparse graphs get more steps than dense ones") {
    CHECK(embed(random_graph(500, 20'000, 0, 1), {.dimensions = 8}).steps <= 5);
    CHECK(embed(path_graph(2000), {.dimensions = 8}).steps > 20);
}

TEST_CASE("foes point apart, and sources point to their targets") {
    const PlantedGraph factions = polarized_graph({.nodes = 300, .edges = 3000, .blocks = 2, .mixing = 1});
    const Matrix<float> vectors = embed(factions.graph, {.dimensions = 16}).vectors;
    for (Index u = 1; u < 300; u += 7)
        CHECK((cosine_of(vectors, 0, vectors, u) > 0) == (factions.groups[0] == factions.groups[u]));

    // Each of five groups links only to the next.
    Random random(2);
    EdgeList arcs;
    for (Node k = 0; k < 5000; ++k) arcs.pairs.push_back({k % 250, 5 * random.below(50) + (k + 1) % 5});
    const Embedding<float> flow = embed(Graph(NodeNames::numbered(250), arcs, Direction::directed), {.dimensions = 8});
    for (Index u = 1; u < 249; u += 7)
        CHECK(cosine_of(flow.vectors, u, flow.targets, u + 1) > cosine_of(flow.vectors, u, flow.targets, u - 1) + 0.5);
}

TEST_CASE("default cosines follow neither the order of the nodes nor the unit of the weights") {
    const Graph graph = random_graph(300, 1500, 1, 5);
    const auto dots = [](const Graph& any) {
        const Dense vectors = embed<double>(any, {.dimensions = 32}).vectors;
        return product(vectors, vectors.transpose());
    };
    const Dense expected = dots(graph);
    const std::vector<Node> order = Random(1).permutation(graph.size());
    Workspace workspace;
    CHECK(max_difference(dots(subgraph(graph, order, workspace)), expected(order, order)) < 1e-2);
    for (const double unit : {1e-200, 1e200})
        CHECK(max_difference(dots(graph.reweighted([=](double weight) { return unit * weight; })), expected) < 1e-2);
}

TEST_CASE("a start turns the vectors towards it, and changes no dot product") {
    const Graph graph = GENERATE(sparse_blocks().graph, karate_club().graph);
    const Matrix<float> first = embed(graph, {.dimensions = 40}).vectors;
    const Matrix<float> plain = embed(graph, {.dimensions = 40, .seed = 1}).vectors;
    const Matrix<float> turned = embed(graph, {.dimensions = 40, .start = first, .seed = 1}).vectors;
    double agreement = 0;
    for (Index u = 0; u < graph.size(); ++u) {
        agreement += cosine_of(first, u, turned, u) / static_cast<double>(graph.size());
        CHECK_NEAR(turned.row(0).dot(turned.row(u)), plain.row(0).dot(plain.row(u)), 1e-3);
    }
    CHECK(agreement > 0.9);
    CHECK_ERROR(InvalidInput, "40 dimensions, not 8", embed(graph, {.dimensions = 8, .start = first}));
}

TEST_CASE("new nodes are placed among the old ones, which stay as they are") {
    const PlantedGraph planted = sparse_blocks();
    const Direction direction = GENERATE(Direction::undirected, Direction::directed);
    const Graph whole = redrawn(planted.graph, direction, [](NodePair, Random&) { return 1.0; });
    constexpr Node known = 1000;
    Workspace workspace;
    const Graph before = subgraph(whole, all_nodes(known), workspace);
    const Embedding<float> embedding = embed(before, {.dimensions = whole.directed() ? 64 : 32});
    NamedVectors<float> old{before.names(), embedding.vectors};
    if (whole.directed()) old.vectors = (Matrix<float>(known, 64) << embedding.vectors, embedding.targets).finished();

    const Graph chained = with_node(with_node(whole, "near", {{"0"}}), "far", {{"near"}});
    const ExtendedEmbedding<float> grown = extend(old, with_node(with_node(chained, "lost", {}), "too", {{"lost"}}));
    CHECK(grown.vectors.topRows(known) == old.vectors);
    CHECK(cosine_of(grown.vectors, grown.names.at("far"), old.vectors, 0) > 0.9);
    CHECK(grown.unplaced == 2);
    int right = 0;
    for (const ScoredPair& pair : nearest_neighbors(grown.vectors.topRows(planted_nodes), {.top = 1}))
        right += pair.source >= known && planted.groups[pair.source] == planted.groups[pair.target] ? 1 : 0;
    CHECK(right > 0.95 * (planted_nodes - known));
    CHECK_ERROR(InvalidInput, "none of the embedding's nodes", extend(old, with_node(Graph(), "other", {})));
    if (whole.directed()) return;
    const Embedding<float> folded =
        fold_in(embedding, before.names(), autocovariance(standard_walk(whole)), whole.names());
    CHECK(folded.vectors == extend(old, whole).vectors);
}

TEST_CASE("the link scores of default vectors prefer hubs among equals") {
    const EdgeSplit split = split_edges(block_model({.nodes = 600, .edges = 6000, .blocks = 6}).graph);
    const Embedding<float> embedding = embed(split.train, {.dimensions = 32});
    CHECK(evaluate_links(link_scores(embedding), split.train, split.test.pairs).average_precision >
          1.5 * evaluate_links(cosine_similarity(embedding.vectors), split.train, split.test.pairs).average_precision);
}

TEST_CASE("a time that leaves only rounding error is refused") {
    const Graph club = karate_club().graph;
    const StandardWalk walk = standard_walk(club);
    CHECK(embed(club, {.dimensions = 2, .time = 60}).values[0] > 0);
    CHECK_ERROR(InvalidInput, "choose a shorter time", embed(club, {.time = 1000}));
    CHECK(factorize(pmi(walk, {.time = 30}), {.dimensions = 2}).values[0] > 0);
    CHECK_ERROR(InvalidInput, "by the time 200", factorize(pmi(walk, {.time = 200})));
    CHECK_ERROR(InvalidInput, "has mixed", factorize(pole(club, 500)));
    // Separate components never mix.
    CHECK(embed(disjoint_union({club, club}), {.dimensions = 2, .time = 1000}).values[0] > 1e-3);
}
