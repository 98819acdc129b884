/// What every task takes alike: matrices, integer ids, lists of nodes, a caller's own walk, and edited models.
#include <meander/link/model_file.hpp>
#include <meander/meander.hpp>

#include "contracts/example.hpp"
#include "support/test.hpp"

namespace {

/// A standard walk, times a factor.
struct ScaledWalk {
    static constexpr bool reversible = true;
    StandardWalk walk;
    double factor;

    [[nodiscard]] Index size() const { return walk.size(); }
    [[nodiscard]] std::span<const double> stationary() const { return walk.stationary(); }

    template <Real S>
    void apply(ConstView<S> in, View<S> out, Workspace& workspace) const {
        walk.apply(in, out, workspace);
        combine(factor, out, 0, out, out, workspace);
    }

    template <Real S>
    void apply_transpose(ConstView<S> in, View<S> out, Workspace& workspace) const {
        walk.apply_transpose(in, out, workspace);
        combine(factor, out, 0, out, out, workspace);
    }
};

/// Each edit must be refused, where without it the model applies.
template <std::copy_constructible Model, std::invocable<const Model&> Apply>
void check_edits(const Model& model, const Apply& apply, const std::vector<std::function<void(Model&)>>& edits) {
    CHECK_NOTHROW(apply(model));
    for (std::size_t k = 0; k < edits.size(); ++k) {
        CAPTURE(k);
        Model edited = model;
        edits[k](edited);
        CHECK_THROWS_AS(apply(edited), InvalidInput);
    }
}

}  // namespace

TEST_CASE("every task takes a sparse matrix or a map in place of a graph") {
    const Example given;
    const Eigen::SparseMatrix<float, Eigen::ColMajor, std::int64_t> matrix = given.graph.adjacency().cast<float>();
    const Eigen::Map<const std::remove_const_t<decltype(matrix)>> map(matrix.rows(), matrix.cols(), matrix.nonZeros(),
                                                                      matrix.outerIndexPtr(), matrix.innerIndexPtr(),
                                                                      matrix.valuePtr());
    const LinkOptions quick{.method = LinkMethod::adamic_adar};
    const ClassifyOptions brief{.hops = 2, .epochs = 2};
    CHECK(communities(map).labels == communities(given.graph).labels);
    CHECK(anomalies(matrix).scores == anomalies(given.graph).scores);
    CHECK(numbers_in(link_predictor(map, {}, quick).links) == numbers_in(link_predictor(given.graph, {}, quick).links));
    CHECK(classify(map, given.features, given.labels, brief).labels ==
          classify(given.graph, given.features, given.labels, brief).labels);
    CHECK(embed_by(map, {.dimensions = 4}).embedding.vectors == embed(given.graph, {.dimensions = 4}).vectors);
    CHECK(polarization(given.feuds.adjacency()).values == polarization(given.feuds).values);

    Eigen::SparseMatrix<double> ratings(3, 2);
    ratings.insert(0, 0) = ratings.insert(1, 0) = ratings.insert(1, 1) = ratings.insert(2, 1) = 1;
    const Recommender shop(train_recommender(ratings).model);
    CHECK(shop.names().integer(shop.top({.users = {shop.user(0)}}).at(0).target) == 1);
    CHECK_ERROR(InvalidInput, "square", communities(ratings));
}

TEST_CASE("integer ids come back as integers, also through a file") {
    GraphBuilder builder("user", "item");
    builder.add_edge(-7, "10");
    builder.add_edge(5'000'000'000, "20");
    const RecommenderModel model = train_recommender(builder.build()).model;
    for (const NodeNames& names :
         {model.ratings.names(), parse_model<RecommenderModel>({"file", model_bytes(model)}).ratings.names()}) {
        CHECK(names.integer(names.at(-7)) == -7);
        CHECK(names.integer(names.at(5'000'000'000)) == 5'000'000'000);
        CHECK_FALSE(names.is_integer(names.at("10")));
        CHECK_FALSE(names.contains(8));
        CHECK_ERROR(InvalidInput, "out of range", names.integer<int>(names.at(5'000'000'000)));
    }
    CHECK(NodeNames({"1", "2", "3"}).is_integer(0));
    CHECK_FALSE(NodeNames({"1", "2", "007"}).is_integer(0));
}

TEST_CASE("classes are those that occur") {
    const Labels labels = Labels::from_groups(std::vector<Node>{20, -1, 0, 10, 20});
    CHECK(labels.classes == NodeNames({"0", "10", "20"}));
    CHECK(labels.groups() == std::vector<Node>{2, -1, 0, 1, 2});
}

TEST_CASE("an empty list of nodes means nobody") {
    const Example given;
    const std::vector<Node> nobody;
    const Recommender shop(train_recommender(given.ratings, {.rerank = false}).model);
    CHECK(shop.top({.users = nobody}).empty());
    CHECK(shop.top({.users = {}}).empty());
    CHECK(nearest_neighbors(embed(given.graph, {.dimensions = 4}).vectors, {.nodes = nobody}).empty());
    CHECK(polarization(given.feuds, {.nodes = nobody}).values.empty());
    for (const LinkMethod method : {LinkMethod::multiscale, LinkMethod::adamic_adar, LinkMethod::autocovariance})
        CHECK(link_predictor(ring_of_cliques(8, 8).graph, {}, {.method = method}).links.top({.nodes = nobody}).empty());
}

TEST_CASE("a directed embedding has as many numbers for each node as an undirected one") {
    const Graph plain = Example().graph;
    const Graph arcs(plain.names(), plain.edges(), Direction::directed);
    CHECK(named_vectors(embed(arcs)).vectors.cols() == 128);
    CHECK(embed(arcs, {.dimensions = 8}).targets == embed_by(arcs, {.dimensions = 8}).embedding.targets);
    CHECK_ERROR(UnusedOption, "even", embed(arcs, {.dimensions = 7}));
}

TEST_CASE("a walk whose rows do not sum to 1 is refused") {
    const Example given;
    const ScaledWalk leaky{standard_walk(given.graph), 0.5};
    CHECK_ERROR(InvalidInput, "sums to 0.5", autocovariance(leaky));
    CHECK_ERROR(InvalidInput, "sums to 0.5", continuous_walk(leaky));
    CHECK_ERROR(InvalidInput, "sums to 0.5", multiscale_embedding(leaky));
    CHECK_ERROR(InvalidInput, "sums to 0.5", classify(leaky, given.features, given.labels));
    CHECK_NOTHROW(autocovariance(ScaledWalk{leaky.walk, 1}));
}

TEST_CASE("an edited model is refused wherever it enters") {
    const Example given;
    check_edits<RecommenderModel>(
        train_recommender(given.ratings).model, [](const auto& model) { return Recommender(model).top(); },
        {[](auto& model) { model.spectrum = {}; }, [](auto& model) { model.spectrum.values.pop_back(); },
         [](auto& model) { model.similar = {}; }, [](auto& model) { model.spectrum.vectors(0, 0) = NAN; },
         [](auto& model) { model.network.output = {}; },
         [](auto& model) { model.ratings = bipartite_graph(200, 200, {.pairs = {{0, 0}}}); }});
    check_edits<MultiscaleModel>(
        train_multiscale(given.graph), [&](const auto& model) { return multiscale_predictor(model, given.graph); },
        {[](auto& model) { model.network.input = {}; }, [](auto& model) { model.network.hidden.bias = {}; }});
    check_edits<SignedModel>(
        train_signed(given.feuds), [&](const auto& model) { return signed_predictors(model, given.feuds); },
        {[](auto& model) { model.network.output = {}; }, [](auto& model) { model.dimensions = 0; }});
    check_edits<GelatoModel>(
        train_gelato(given.graph, given.features, {.eta = 0.1, .alpha = 0.5, .beta = 0.5, .epochs = 1}).model,
        [&](const auto& model) { return gelato_predictor(model, given.graph, given.features); },
        {[](auto& model) { model.network.norm[1] = {}; }, [](auto& model) { model.scaling.measurements = {99}; }});
    check_edits<DiffusionModel>(
        classify(given.graph, given.features, given.labels, {.hops = 2, .epochs = 1, .weigh = true, .trees = true})
            .model,
        [&](const auto& model) { return classify(model, given.graph, given.features); },
        {[](auto& model) { model.classes = NodeNames::numbered(9); }, [](auto& model) { model.network.bias = {}; },
         [](auto& model) { model.scaling.shifts.clear(); }, [](auto& model) { model.trees.features.push_back(99); }});
    check_edits<WaveletModel>(
        train_wavelet_network(given.graph, given.features, given.planted.groups, {.epochs = 1}).model,
        [&](const auto& model) { return anomalies(model, given.graph, given.features); },
        {[](auto& model) { model.network.filters.pop_back(); }, [](auto& model) { model.network.hints = {}; }});
    check_edits<SubtreeModel>(
        *classify_graphs(given.molecules).model.subtrees(),
        [&](const auto& model) { return classify_graphs(model, given.molecules); },
        {[](auto& model) { model.weights = Matrix<float>(1, 1); }, [](auto& model) { model.classes.push_back(7); }});
    check_edits<GcnModel<float>>(
        train_gcn(given.molecules, {.width = 4, .epochs = 1}).model,
        [&](const auto& model) { return classify_graphs(network_of(model), given.molecules); },
        {[](auto& model) { model.norms.clear(); }, [](auto& model) { model.node_labels.push_back(9); }});
    check_edits<Embedding<float>>(
        embed(given.graph, {.dimensions = 4}), [](const auto& model) { return link_scores(model); },
        {[](auto& model) { model.values.resize(9); }, [](auto& model) { model.targets = Matrix<float>::Zero(2, 2); }});
}

TEST_CASE("a model's arrays keep their own types") {
    const RecommenderModel model = train_recommender(Example().ratings, {.rerank = false}).model;
    const auto arrays = detail::parse_safetensors({"file", model_bytes(model)}).tensors;
    CHECK(arrays.at("ratings.ends").type == detail::TensorType::i32);
    CHECK(arrays.at("nodes.bytes").type == detail::TensorType::u8);
    CHECK(arrays.at("vectors").type == detail::TensorType::f32);
    CHECK(arrays.at("values").type == detail::TensorType::f64);
}
