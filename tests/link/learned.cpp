#include <meander/eval/split.hpp>
#include <meander/graph/block_model.hpp>
#include <meander/graph/transform.hpp>
#include <meander/link/autocovariance.hpp>
#include <meander/link/detail/gelato_trainer.hpp>
#include <meander/link/detail/likeness.hpp>
#include <meander/link/detail/local_walk.hpp>
#include <meander/link/gelato_training.hpp>
#include <meander/link/model_file.hpp>

#include "support/gradients.hpp"
#include "support/graphs.hpp"
#include "support/oracles.hpp"

namespace {

/// Sparse features of both signs, one row of which is all zero.
Dense awkward_features(Index nodes, Index width) {
    Dense features = random_matrix(nodes, width, 1).unaryExpr([](double x) { return std::abs(x) < 0.7 ? 0 : x / 2; });
    features.row(1).setZero();
    return features;
}

/// A sparse graph whose groups show in one of each node's features, among unscaled noise.
AttributedGraph attributed_graph() {
    const auto [graph, groups] = block_model({.nodes = 300, .edges = 1000, .blocks = 15, .mixing = 0.3, .skew = 0});
    Dense features = Dense::Zero(300, 30);
    features.rightCols(15) = 1000 * awkward_features(300, 15);
    for (Index u = 0; u < 300; ++u) features(u, groups[u]) = 1;
    return {graph, features};
}

double auc_of(const LinkPredictor& predictor, const EdgeSplit& split) {
    return evaluate_links(predictor.scores(), split.train, split.test.pairs).auc;
}

}  // namespace

TEST_CASE("Gelato's graph equals its definition") {
    const Graph graph = disjoint_union({block_model({.nodes = 28, .edges = 60, .blocks = 2}).graph, edgeless_graph(2)});
    const Dense x = awkward_features(30, 6) + 0.01 * random_matrix(30, 6, 2).cwiseProduct(awkward_features(30, 6));
    Random random(1);
    GelatoModel model{.settings = {.eta = 0.5, .alpha = 0.3, .beta = 0.6, .self_loops = GENERATE(false, true)},
                      .scaling = {.factors = std::vector<double>(6, 1)},
                      .network = detail::EdgeNetwork<float>(6, 8, random)};
    for (detail::BatchNorm<float>& norm : model.network.norm)
        norm.running = {.means = std::vector(8, 0.1), .variances = std::vector(8, 0.04)};

    Dense units = x;
    for (Index u = 0; u < 30; ++u) units.row(u).normalize();
    const Dense cosines = product(units, units.transpose());
    CHECK(max_difference(similarity_matrix(FeatureCosine(x)), cosines) < 1e-12);
    std::vector<double> off_diagonal;
    for (Index k = 0; k < 900; ++k) off_diagonal.push_back(k % 31 == 0 ? -2 : cosines.data()[k]);
    std::sort(off_diagonal.begin(), off_diagonal.end(), std::greater());
    const double threshold = off_diagonal[graph.adjacency().nonZeros() / 2 - 1] + 1e-6;

    Dense expected = Dense::Zero(30, 30);
    for (Node u = 0; u < 30; ++u) {
        for (Node v = 0; v < 30; ++v) {
            if (u == v || (graph.weight(u, v) == 0 && cosines(u, v) <= threshold)) continue;
            Dense h(1, 12);
            h << x.row(u) + x.row(v), (x.row(u) - x.row(v)).cwiseAbs();
            for (const detail::Linear<float>& layer : model.network.linear) {
                h = product(h, widened(layer.weight.value)) + widened(layer.bias.value);
                if (h.cols() > 2) h = (h.array().max(0) - 0.1) / std::sqrt(0.04 + 1e-5);
            }
            expected(u, v) = 0.3 * graph.weight(u, v) +
                             0.7 * (0.6 * detail::sigmoid(h(0, 1) - h(0, 0)) + 0.4 * std::max(cosines(u, v), 0.0));
        }
        if (model.settings.self_loops || expected.row(u).isZero(0)) expected(u, u) = 1;
    }
    CHECK(max_difference(gelato_graph(model, graph, x).adjacency().toDense(), expected) < 1e-5);
}

TEST_CASE("Gelato's gradient, through the walk and the network, equals finite differences") {
    Workspace workspace(2);
    const detail::TrainingData data{
        .train = random_graph(40, 110, 1, 1), .features = awkward_features(40, 7), .valid = {}};
    const GelatoSettings settings = GENERATE(GelatoSettings{0.5, 0.3, 0.6, true}, GelatoSettings{0, 0, 1, false});
    const detail::AugmentedEdges edges(data.train, FeatureCosine(data.features), settings.eta, workspace);
    detail::GelatoTrainer<double> trainer(data, edges, workspace);
    Random random(1);
    detail::EdgeNetwork<double> network(7, 8, random);
    const std::vector<Node> hidden = trainer.deal(random)[0];
    check_gradients(network.parameters(), [&] { return trainer.backpropagate(network, settings, hidden, 25, 3); });
}

TEST_CASE("with one group, the N-pair loss is its formula") {
    Workspace workspace(1);
    Random random(1);
    Dense scores = 3 * random_matrix(9, 5, 1);
    scores(2, 2) = -INFINITY;
    const double mass = scores.unaryExpr([](double x) { return std::exp(x); }).sum();
    std::vector<double> positives{4, 9};
    CHECK_NEAR(detail::n_pair_loss(view(scores), positives, 45, random, workspace),
               (std::log1p(mass * std::exp(-4)) + std::log1p(mass * std::exp(-9))) / 2, 1e-6);
}

TEST_CASE("Gelato's loss sets a hidden edge's standardised autocovariance against those of unconnected pairs") {
    const Graph known = random_graph(40, 110, 0, 1);
    EdgeList edges = known.edges();
    std::erase_if(edges.pairs, [](NodePair pair) { return pair.source == pair.target; });
    const auto [source, hidden] = edges.pairs.back();
    edges.pairs.pop_back();
    detail::WalkLoss<double> loss(known, edges.pairs);
    for (Node u = 0; u < 40; ++u) edges.pairs.push_back({u, u});
    Dense scores = oracle::autocovariance(Graph(known.names(), {.pairs = edges.pairs}));
    scores *= 40 / scores.norm();
    double mass = 0;
    for (Node v = 0; v < 40; ++v)
        mass += v == source || known.weight(source, v) != 0 ? 0 : std::exp(scores(source, v) - scores(source, hidden));
    // The deviation is estimated from random probes.
    double mean = 0;
    Workspace workspace(1);
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        std::vector<double> weights(edges.pairs.size(), 1);
        mean += loss(weights, {{source}, {{hidden, 0}}, 40, seed}, workspace) / 100;
    }
    CHECK_NEAR(mean, std::log1p(mass), 0.02);
}

TEST_CASE("local walks equal powers of the transition matrix") {
    const Graph graph = random_graph(40, 70, 1, 1);
    const Dense adjacency = graph.adjacency().toDense();
    const detail::WalkTable table(graph);
    detail::LocalWalk walk(table);
    for (int time = 2; time <= 4; ++time) {
        Dense flows(40, 40);
        for (Node u = 0; u < 40; ++u) {
            walk.start_from(u);
            for (Node v = 0; v < 40; ++v) flows(u, v) = walk.flows_to(v)[time - 2];
        }
        CHECK(max_difference(
                  flows, product(adjacency, oracle::power(oracle::standard_walk(graph).step, time - 1, false))) < 1e-5);
    }
}

TEST_CASE("trained predictors use the features, repeat exactly, and survive a file") {
    const auto [graph, features] = attributed_graph();
    const EdgeSplit split = split_edges(graph, {.test = 0.2});
    const bool gelato = GENERATE(true, false);
    const auto train = [&, x = features](int threads) -> LinkModel {
        if (gelato) return train_gelato(split.train, x, {.epochs = 3, .rows = 96, .threads = threads}).model;
        return train_multiscale(split.train, x, {.threads = threads});
    };
    const LinkModel model = train(1);
    const LinkPredictor predictor = predictor_from_model(model, split.train, features);
    CHECK(auc_of(predictor, split) > auc_of(autocovariance_predictor(split.train), split) + 0.01);

    const TemporaryFolder folder;
    save_model(folder / "one", model);
    save_model(folder / "eight", train(8));
    CHECK(read_source(folder / "one").bytes == read_source(folder / "eight").bytes);
    CHECK((predictor_from_model(load_link_model(folder / "one"), split.train, features).top({.top = 20}) ==
           predictor.top({.top = 20})));
    CHECK_ERROR(InvalidInput, "features", predictor_from_model(model, split.train));
    CHECK_ERROR(InvalidInput, "5 rows, but the graph has 300",
                predictor_from_model(model, split.train, Dense::Ones(5, 30)));
    if (gelato)
        CHECK_ERROR(InvalidInput, "takes 30 features, but there are 2",
                    predictor_from_model(model, split.train, Dense::Ones(300, 2)));
}

TEST_CASE("every ablation trains, also on a part of the graph, and a cancelled run has given its best model") {
    const auto [graph, features] = attributed_graph();
    const EdgeSplit split = split_edges(graph);
    for (const GelatoVariant variant :
         {GelatoVariant::cos_ac, GelatoVariant::mlp, GelatoVariant::mlp_ac, GelatoVariant::mlp_cos_ac}) {
        const GelatoModel model =
            train_gelato(split.train, features,
                         {.eta = 0.25, .alpha = 0.25, .variant = variant, .epochs = 30, .most_edges = 700})
                .model;
        CHECK(model.settings.needs_network() == (variant != GelatoVariant::cos_ac));
        // Seven tenths of the edges lie in blocks that the features give away, which allows about 0.8.
        const auto loaded = parse_model<LinkModel>({"f", model_bytes(model)});
        CHECK(auc_of(predictor_from_model(loaded, split.train, features), split) > 0.72);
    }
    int models = 0;
    const GelatoOptions options{.rows = 96,
                                .on_best = [&](const GelatoModel&) { ++models; },
                                .progress = [&](const Progress&) { return models == 0; }};
    CHECK_THROWS_AS(train_gelato(graph, features, options), Cancelled);
    CHECK(models == 1);
}

TEST_CASE("multiscale learns which time matters: on a user-item graph, the odd one") {
    const PlantedGraph planted = block_model({.nodes = 300, .edges = 6000, .blocks = 5});
    EdgeList ratings;
    for (const NodePair pair : planted.graph.edges().pairs) {
        if (pair.source % 2 != pair.target % 2) ratings.pairs.push_back(pair);
    }
    const Graph graph(planted.graph.names(), ratings);
    const LinkPredictor predictor = multiscale_predictor(train_multiscale(graph), graph);
    const std::vector<ScoredPair> best = predictor.top({.top = 2, .per_node = true, .nodes = {1, 2, 3, 4, 5}});
    CHECK(best.size() == 10);
    for (const auto [u, v, probability] : best) CHECK((u % 2 != v % 2 && probability > 0 && probability < 1));
    CHECK_ERROR(InvalidInput, "200 edges", train_multiscale(karate_club().graph));
}

TEST_CASE("a model of another shape or a later version is refused") {
    Random random(1);
    const GelatoModel model{.scaling = {.factors = std::vector<double>(3, 1)},
                            .network = detail::EdgeNetwork<float>(3, 4, random)};
    const auto changed = [&](FunctionRef<void(detail::TensorFile&)> change) {
        detail::TensorFile file = detail::parse_safetensors({"f", model_bytes(model)});
        change(file);
        return parse_model<LinkModel>({"f", detail::to_safetensors(file)});
    };
    CHECK_ERROR(FileError, "format version 4",
                changed([](detail::TensorFile& file) { file.metadata["format_version"] = "4"; }));
    CHECK_ERROR(FileError, "'lins.1.weight' is 2 x 8, but should be 4 x 4",
                changed([](detail::TensorFile& file) { file.tensors["lins.1.weight"].shape = {2, 8}; }));
    CHECK_ERROR(FileError, "no array 'bns.0.bias'",
                changed([](detail::TensorFile& file) { file.tensors.erase("bns.0.bias"); }));
}

TEST_CASE("likeness is the same from dense profiles as from sparse rows") {
    const PlantedGraph club = karate_club();
    const Graph graph = with_node(club.graph, "alone", {});
    const FeatureCosine cosine(random_matrix(graph.size(), 5, 1));
    Workspace workspace(1);
    const Matrix<float> profiles = detail::dense_profiles(cosine.units(), graph, workspace);
    REQUIRE(profiles.rows() == graph.size());
    detail::Likeness dense(cosine, graph, profiles);
    detail::Likeness sparse(cosine, graph, {});
    for (const Node u : {0, 34, 7}) {
        dense.start_from(u);
        sparse.start_from(u);
        for (Node v = 0; v < graph.size(); ++v) {
            for (const int k : {0, 1, 2}) CHECK_NEAR(dense.with(v)[k], sparse.with(v)[k], 1e-6);
        }
    }
}
