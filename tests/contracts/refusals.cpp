/// Each task refuses an option or an input that it cannot serve, and says which.
#include <meander/embed/factorize.hpp>
#include <meander/eval/links.hpp>
#include <meander/link/model_file.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/similarity/neighborhood.hpp>
#include <meander/walk/standard.hpp>

#include "contracts/example.hpp"

namespace {

Graph with_directions(const Graph& graph) { return {graph.names(), graph.edges(), Direction::directed}; }

Matrix<float> with_a_nan(Index rows) {
    Matrix<float> block = Matrix<float>::Ones(rows, 2);
    block(1, 1) = NAN;
    return block;
}

}  // namespace

TEST_CASE("what embeddings refuse") {
    const Graph club = karate_club().graph;
    CHECK_ERROR(InvalidInput, "regularization", deepwalk(club, {.regularization = -1}));
    CHECK_ERROR(InvalidInput, "dimensions", factorize(autocovariance(standard_walk(club)), {.dimensions = 0}));
    CHECK_ERROR(InvalidInput, "dimensions", multiscale_embedding(standard_walk(club), {.dimensions = 0}));
    CHECK_ERROR(UnusedOption, "only be sampled", embed_by(club, {.algorithm = EmbedAlgorithm::factorization, .p = 2}));
}

TEST_CASE("what links and recommendation refuse") {
    const Example given;
    CHECK_ERROR(InvalidInput, "not trained", multiscale_predictor({}, given.graph));
    CHECK_ERROR(InvalidInput, "is empty", LinkPredictor().top({}));
    CHECK_ERROR(InvalidInput, "undirected", adamic_adar(with_directions(given.graph)));
    CHECK_ERROR(InvalidInput, "negative weight", adamic_adar(given.feuds));
    CHECK_ERROR(UnusedOption, "eta",
                link_predictor(given.graph, {}, {.method = LinkMethod::adamic_adar, .gelato = {.eta = 0.5}}));
    const RecommenderModel model = train_recommender(given.ratings, {.rerank = false}).model;
    CHECK_ERROR(InvalidInput, "at least 1", Recommender(model).top({.top = 0}));
    CHECK_ERROR(FileError, "holds no multiscale model", parse_model<MultiscaleModel>({"file", model_bytes(model)}));
    CHECK_ERROR(FileError, "holds no recommender",
                parse_model<RecommenderModel>({"file", detail::ModelWriter("other").bytes()}));
}

TEST_CASE("a model file has a version, and a later one is refused") {
    detail::ModelWriter file("recommender");
    CHECK(detail::ModelReader({"file", file.bytes()}).number("format_version") == detail::model_format_version);
    file.set("format_version", detail::model_format_version + 1);
    CHECK_ERROR(FileError, "upgrade", parse_model<RecommenderModel>({"file", file.bytes()}));
}

TEST_CASE("what the tasks on nodes refuse") {
    const Example given;
    CHECK_ERROR(InvalidInput, "no nodes", quality_over_time(given.graph, {}));
    CHECK_ERROR(InvalidInput, "sample", quality_over_time(given.graph, std::array{0}, {.sample = 0}));

    CHECK_ERROR(InvalidInput, "classification needs an undirected",
                classify(with_directions(given.graph), given.features, given.labels));
    CHECK_ERROR(InvalidInput, "classification cannot take",
                classify(given.feuds, {}, Labels::from_groups(std::vector(given.feuds.size(), 0))));
    CHECK_ERROR(UnusedOption, "without `weigh`",
                classify(given.graph, given.features, given.labels, {.weigh = false, .trees = true}));
    CHECK_ERROR(UnusedOption, "without `features`", classify(given.graph, {}, given.labels, {.trees = true}));

    const auto train = [&](const WaveletOptions& options) {
        return train_wavelet_network(given.graph, given.features, given.planted.groups, options);
    };
    CHECK_ERROR(InvalidInput, "width", train({.width = 0}));
    CHECK_ERROR(InvalidInput, "epochs", train({.epochs = 0}));
    CHECK_ERROR(InvalidInput, "order", anomalies(given.graph, given.features, {.order = 0}));
    CHECK_ERROR(InvalidInput, "400 rows",
                anomalies(given.feuds.reweighted([](double) { return 1.0; }), given.features));
    CHECK_ERROR(InvalidInput, "no nodes", anomalies(Graph(), {}));
    const Matrix<float> signal = with_a_nan(given.graph.size());
    CHECK_ERROR(InvalidInput, "the signal is nan", spectral_energy(given.graph, signal));
    CHECK_ERROR(InvalidInput, "bands", spectral_energy(given.graph, view(signal).left_cols(1), {.bands = 0}));
}

TEST_CASE("what explanations refuse") {
    const GraphSet set = Example().molecules;
    CHECK_ERROR(UnusedOption, "valence", explain_set(set, {.valence = true, .examples = true}));
    CHECK_ERROR(InvalidInput, "one round", EditDistance{.rounds = 0}.align(set.graphs[0], set.graphs[1]));
}

TEST_CASE("what the measures refuse") {
    const std::vector<Node> two{0, 1};
    const std::vector<Node> four{0, 1, 0, 1};
    const Matrix<float> points = Matrix<float>::Identity(4, 4);
    Labels labels = Labels::from_groups(four);
    CHECK_ERROR(InvalidInput, "2 and 4 nodes", agreement(two, four));
    CHECK_ERROR(InvalidInput, "1 scores for 2", roc_auc(std::array{0.5}, two));
    CHECK_ERROR(InvalidInput, "share", split_nodes(four, 1));
    CHECK_ERROR(InvalidInput, "the points is nan", kmeans(with_a_nan(4), {.clusters = 2}));
    CHECK_ERROR(InvalidInput, "repeats", evaluate_classification(points, labels, {.repeats = 0}));
    labels.of_node[0] = two;
    CHECK_ERROR(InvalidInput, "several", evaluate_clustering(points, labels));
    CHECK_ERROR(InvalidInput, "no held-out", evaluate_recommendations({}, {}));
    CHECK_ERROR(InvalidInput, "no user -1", evaluate_recommendations({}, {{-1, 0}}));
    const Graph path(NodeNames::numbered(3), {.pairs = {{0, 1}, {1, 2}}});
    CHECK_ERROR(InvalidInput, "no unconnected", evaluate_links(adamic_adar(path), path, {{0, 2}}));
}
