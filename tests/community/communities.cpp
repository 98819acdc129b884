#include <set>

#include <meander/community/detail/louvain.hpp>
#include <meander/community/detail/pruning.hpp>
#include <meander/community/pictures.hpp>
#include <meander/eval/agreement.hpp>
#include <meander/graph/block_model.hpp>
#include <meander/graph/planted.hpp>
#include <meander/graph/transform.hpp>

#include "support/graphs.hpp"

namespace {

constexpr NaturalScales no_scales = NaturalScales::none;

std::vector<Node> members_of(const std::vector<Node>& groups, Node group) {
    std::vector<Node> nodes = all_nodes(std::ssize(groups));
    std::erase_if(nodes, [&](Node u) { return groups[u] != group; });
    return nodes;
}

void check_connected(const Graph& graph, const std::vector<Node>& groups) {
    Workspace workspace(1);
    for (const Node group : std::set(groups.begin(), groups.end()))
        CHECK(connected_components(subgraph(graph, members_of(groups, group), workspace)).count() == 1);
}

/// exp(-t (I - M)), by squaring a short step.
Eigen::MatrixXd dense_transition(const Graph& graph, double time) {
    const Eigen::MatrixXd adjacency = graph.adjacency();
    const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(graph.size(), graph.size());
    const Eigen::MatrixXd step =
        time / (1 << 16) * (adjacency.rowwise().sum().cwiseInverse().asDiagonal() * adjacency - identity);
    Eigen::MatrixXd result = identity + step + step * step / 2;
    for (int k = 0; k < 16; ++k) result *= result;
    return result;
}

}  // namespace

TEST_CASE("qualities and stability are sums over the dense similarity") {
    const auto [graph, clubs] = karate_club();
    const Eigen::VectorXd pi = Eigen::MatrixXd(graph.adjacency()).rowwise().sum() / graph.adjacency().sum();
    const auto sums = [&](const Eigen::MatrixXd& reached, const std::vector<Node>& nodes) {
        std::pair<double, double> total;
        for (const Node u : nodes) {
            for (const Node v : nodes)
                total = {total.first + pi[u] * (reached(u, v) - pi[v]), total.second + std::log(reached(u, v) / pi[v])};
        }
        return total;
    };
    const QualityCurve curve = quality_over_time(graph, members_of(clubs, 0), {.longest_time = 16, .sample = 17});
    for (const std::size_t k : {0U, 9U, 24U}) {
        const auto [covariance, information] = sums(dense_transition(graph, curve.times[k]), members_of(clubs, 0));
        CHECK_NEAR(curve.autocovariance[k], covariance, 1e-7);
        CHECK_NEAR(curve.pmi[k], information, 1e-4);
    }
    for (const bool linearized : {false, true}) {
        const Partition found = markov_stability(graph, {.time = 0.7, .linearized = linearized});
        Eigen::MatrixXd reached =
            0.7 * (graph.adjacency().sum() * pi).cwiseInverse().asDiagonal() * Eigen::MatrixXd(graph.adjacency());
        reached.diagonal().array() += 0.3;
        double stability = 0;
        for (Node c = 0; c < found.count; ++c)
            stability += sums(linearized ? reached : dense_transition(graph, 0.7), members_of(found.labels, c)).first;
        CHECK_NEAR(found.stability, stability, 1e-5);
    }
    CHECK_NEAR(markov_stability(graph).stability, 0.4198, 0.005);
    CHECK(markov_stability(graph, {.time = 500, .linearized = false}).count == 1);
}

TEST_CASE("PMI quality peaks once, later for larger blocks, and autocovariance only falls") {
    const auto [graph, blocks] = unequal_blocks({10, 20, 40}, 0.8, 0.02, 1);
    const Communities exact = communities(graph, {.scales = NaturalScales::exact});
    const Communities local = communities(graph, {.scales = NaturalScales::local});
    double earlier = 0;
    for (Node block = 0; block < 3; ++block) {
        const QualityCurve curve = quality_over_time(graph, members_of(blocks, block), {.longest_time = 64});
        const auto peak = std::ranges::max_element(curve.pmi);
        CHECK((std::is_sorted(curve.pmi.begin(), peak) && std::is_sorted(peak, curve.pmi.end(), std::greater<>())));
        CHECK(std::ranges::is_sorted(curve.autocovariance, std::greater<>()));
        CHECK(curve.natural_scale > std::exchange(earlier, curve.natural_scale));
        for (const Communities* found : {&exact, &local})
            CHECK_NEAR(std::log2(found->tree[2 - block].natural_scale / curve.natural_scale), 0, 0.26);
    }
    CHECK(std::isnan(quality_over_time(graph, all_nodes(70)).natural_scale));
    CHECK_ERROR(InvalidInput, "twice", quality_over_time(graph, std::vector{1, 1}));
}

TEST_CASE("planted communities of any size are found") {
    for (const PlantedGraph& planted : {unequal_blocks({10, 10, 20, 20, 40, 80, 150}, 0.5, 0.01),
                                        ring_of_cliques(30, 5), lfr_graph({.nodes = 600, .mixing = 0.4})}) {
        const Communities found = communities(planted.graph, {.scales = no_scales});
        CHECK(agreement(found.labels, planted.groups).ami >= 0.97);
        for (const std::vector<Node>& level : found.levels) check_connected(planted.graph, level);
    }
    CHECK(agreement(communities(karate_club().graph).labels, karate_club().groups).ami >= 0.55);
}

TEST_CASE("a hierarchy has both levels, and so has a scan") {
    const NestedGraph nested = nested_blocks({3, 3, 20}, {0.004, 0.08, 0.6});
    const Communities found = communities(nested.graph, {.threads = 1});
    REQUIRE(found.levels.size() == 2);
    const StabilityScan scan = scan_stability(nested.graph, {.runs = 3});
    for (std::size_t level = 0; level < 2; ++level) {
        CHECK(agreement(found.levels[level], nested.levels[level]).ami >= 0.97);
        CHECK(std::ranges::any_of(scan.robust, [&](Index k) {
            return agreement(scan.partitions[k].labels, nested.levels[level]).ami >= 0.97;
        }));
    }
    for (Node u = 0; u < nested.graph.size(); ++u) {
        const Community& leaf = found.tree[found.labels[u]];
        CHECK((leaf.parent == found.levels[0][u] && leaf.natural_scale < found.tree[leaf.parent].natural_scale));
    }
    CHECK(communities(nested.graph, {.threads = 3}).levels == found.levels);
    CHECK(hierarchy_svg(found).find("level 2") != std::string::npos);
}

TEST_CASE("what has no communities stays whole, with any weights") {
    for (const Graph& graph : {complete_graph(12), star_graph(40), complete_bipartite_graph(9, 14), path_graph(2)})
        CHECK(communities(graph).count == 1);
    Random random(1);
    for (const Node size : {15, 30, 60, 150}) {
        const Graph graph = unequal_blocks({size}, 8.0 / size, 0, size).graph;
        EdgeList edges = graph.edges();
        for (double& weight : edges.weights) weight = std::exp(random.normal());
        for (const Graph& each : {graph, Graph(graph.names(), edges)})
            CHECK(communities(each).count == connected_components(graph).count());
    }
}

TEST_CASE("weights alone can make communities") {
    EdgeList edges = complete_graph(36).edges();
    for (Index e = 0; e < edges.size(); ++e)
        edges.weights[e] = edges.pairs[e].source % 3 == edges.pairs[e].target % 3 ? 5e-9 : 1e-9;
    const Communities found = communities(Graph(NodeNames::numbered(36), edges));
    for (Node u = 0; u < 36; ++u) CHECK((found.count == 3 && found.labels[u] == found.labels[u % 3]));
}

TEST_CASE("a complete graph of similarities divides by a slight contrast, but not by noise") {
    const double contrast = GENERATE(0.0, 0.2);
    EdgeList edges = complete_graph(60).edges();
    Random random(3);
    for (Index e = 0; e < edges.size(); ++e)
        edges.weights[e] =
            0.5 + 0.1 * random.uniform() + (edges.pairs[e].source % 3 == edges.pairs[e].target % 3 ? contrast : 0);
    const Communities found = communities(Graph(NodeNames::numbered(60), edges), {.scales = no_scales});
    CHECK(found.count == (contrast > 0 ? 3 : 1));
    for (Node u = 0; u < 60; ++u) CHECK(found.labels[u] == found.labels[u % 3]);
}

TEST_CASE("one extreme weight does not hide the communities") {
    const auto [graph, blocks] = unequal_blocks({30, 30, 30}, 0.4, 0.02);
    EdgeList edges = graph.edges();
    edges.weights[0] = 1e6;
    CHECK(agreement(communities(Graph(graph.names(), edges), {.scales = no_scales}).labels, blocks).ami > 0.9);
}

TEST_CASE("a scan starts early enough for small cliques in a large graph") {
    const StabilityScan scan = scan_stability(ring_of_cliques(400, 4).graph, {.runs = 2});
    CHECK(std::ranges::any_of(scan.robust, [&](Index k) { return scan.partitions[k].count == 400; }));
}

TEST_CASE("communities are connected on awkward graphs") {
    for (const auto& [name, graph] : awkward_graphs(40)) {
        CAPTURE(name);
        check_connected(graph, communities(graph).labels);
        for (const bool linearized : {false, true})
            check_connected(graph, markov_stability(graph, {.time = 50, .linearized = linearized}).labels);
    }
    CHECK(communities(Graph()).count == 0);
    CHECK(communities(edgeless_graph(3)).count == 3);
}

TEST_CASE("the evidence kept up through moves is that of the final partition") {
    const detail::Network<double> network = detail::network_of(karate_club().graph);
    const std::vector<double> degrees = detail::degrees_of(network);
    const detail::Evidence evidence(network, degrees);
    const auto nodes = evidence.alone(degrees);
    detail::Grouping<detail::Evidence> grouping(network, nodes, evidence, karate_club().groups);
    // Each club has 17 members. Their volumes are 81 and 75, they hold 35 and 32 edges, and 11 join them.
    const auto term = [](double edges, double expected) { return edges * std::log(edges / expected); };
    const double first = 81.0 * 81 / 312;
    const double second = 75.0 * 75 / 312;
    CHECK_NEAR(grouping.quality().score(),
               term(35, first) + term(32, second) + term(11, 78 - first - second) - std::log(2333606220.0) -
                   std::log(33) - std::log(78) / 2,
               1e-3);
    Random random(1);
    const double before = grouping.quality().score();
    CHECK(grouping.move_nodes(random) > 0);
    CHECK(grouping.quality().score() > before);
    CHECK_NEAR(grouping.quality().score(),
               detail::Grouping<detail::Evidence>(network, nodes, evidence, grouping.groups()).quality().score(), 1e-9);
}

TEST_CASE("community detection can be cancelled") {
    const Graph graph = karate_club().graph;
    CHECK_CANCELS(communities(graph, {.progress = cancel}));
    CHECK_CANCELS(markov_stability(graph, {.progress = cancel}));
    CHECK_CANCELS(scan_stability(graph, {.progress = cancel}));
    CHECK_CANCELS(quality_over_time(graph, all_nodes(5), {.progress = cancel}));
}

TEST_CASE("moves in batches find communities as well as Leiden's, on any threads") {
    const PlantedGraph planted = block_model({.nodes = 40'000, .edges = 200'000, .blocks = 20, .mixing = 0.1});
    const Partition batched = markov_stability(planted.graph, {.batched = true, .threads = 1});
    CHECK(batched.stability > markov_stability(planted.graph, {.batched = false}).stability - 0.002);
    CHECK(markov_stability(planted.graph, {.batched = true, .threads = 3}).labels == batched.labels);
    const Communities found = communities(planted.graph, {.scales = NaturalScales::none, .batched = true});
    CHECK(agreement(found.labels, planted.groups).ami > 0.97);
}

TEST_CASE("after local moves, by either method, hardly any node gains by another") {
    const Graph graph = block_model({.nodes = 3000, .edges = 12'000, .blocks = 8, .mixing = 0.5}).graph;
    const detail::Network<double> network = detail::network_of(graph);
    const std::vector<double> degrees = detail::degrees_of(network);
    const double chance = 1 / std::accumulate(degrees.begin(), degrees.end(), 0.0);
    std::vector<Node> groups = all_nodes(graph.size());
    Random random(1);
    if (GENERATE(false, true)) {
        Workspace workspace(1);
        detail::BatchedMoves(network, degrees, chance, groups).run(random, {}, workspace);
    } else {
        detail::Grouping<detail::FlowQuality<double>> grouping(network, degrees, {chance});
        grouping.move_nodes(random);
        groups = grouping.groups();
    }
    std::vector<double> totals(graph.size());
    for (Node u = 0; u < graph.size(); ++u) totals[groups[u]] += degrees[u];
    int restless = 0;
    for (Node u = 0; u < graph.size(); ++u) {
        const auto gain = [&](Node group) {
            const auto links = std::ranges::count(network.neighbors(u), group, [&](Node v) { return groups[v]; });
            return static_cast<double>(links) -
                   chance * degrees[u] * (totals[group] - (group == groups[u] ? degrees[u] : 0));
        };
        const auto lures = [&](Node v) { return gain(groups[v]) > gain(groups[u]) + 0.05; };
        restless += std::ranges::any_of(network.neighbors(u), lures) ? 1 : 0;
    }
    CHECK(restless < 30);
}

TEST_CASE("each level of Markov Stability has its time") {
    CHECK(communities(karate_club().graph, {.time = 2}).times == std::vector{2.0});
}
