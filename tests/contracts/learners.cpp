/// Whatever learns is trained, applied, saved and loaded in the same way.
#include <meander/anomaly/detect.hpp>
#include <meander/anomaly/model_file.hpp>
#include <meander/classify/model_file.hpp>
#include <meander/embed/model_file.hpp>
#include <meander/explain/model_file.hpp>
#include <meander/graph/transform.hpp>
#include <meander/link/model_file.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/walk/standard.hpp>

#include "contracts/example.hpp"

namespace {

/// `train` takes options and gives a model, and `apply` takes a model and gives numbers.
template <RunOptions Options, class Train, class Apply>
void check_learner(const char* name, Options options, const Train& train, const Apply& apply) {
    CAPTURE(name);
    using Model = decltype(train(options));
    options.threads = 1;
    const Model model = train(options);
    const Numbers answer = apply(model);
    CHECK(std::ranges::all_of(answer, [](double value) { return std::isfinite(value); }));
    CHECK(std::ranges::min(answer) < std::ranges::max(answer));

    const TemporaryFolder folder;
    save_model(folder / "model", model);
    const std::string bytes = model_bytes(model);
    const auto loaded = load_model<Model>(folder / "model");
    CHECK(apply(loaded) == answer);
    CHECK((model_bytes(loaded) == bytes));
    CHECK_ERROR(FileError, "cut", parse_model<Model>({"cut", bytes.substr(0, bytes.size() / 2)}));
    CHECK_ERROR(FileError, "'other'", parse_model<Model>({"file", detail::ModelWriter("other").bytes()}));
    CHECK_THROWS_AS(apply(Model{}), InvalidInput);

    options.threads = 3;
    CHECK((model_bytes(train(options)) == bytes));
    options.seed = 1;
    CHECK((model_bytes(train(options)) != bytes));
    options.progress = [](const Progress&) { return false; };
    CHECK_ERROR(Cancelled, "", train(options));
}

}  // namespace

TEST_CASE("every learner keeps its answers through a file, follows its seed alone, and can be cancelled") {
    const Example given;
    const auto check_links = [](const char* name, const Graph& graph, const Features& features,
                                const LinkOptions& first) {
        check_learner(
            name, first, [&](const LinkOptions& options) { return train_links(graph, features, options).model; },
            [&](const LinkModel& model) { return numbers_in(predictor_from_model(model, graph, features)); });
    };
    check_links("multiscale", given.graph, given.features, {});
    check_links("gelato", given.graph, given.features,
                {.gelato = {.eta = 0.1, .alpha = 0.5, .beta = 0.5, .epochs = 1}});
    check_links("signed", given.feuds, {}, {});
    check_learner(
        "recommender", RecommenderOptions{},
        [&](const auto& options) { return train_recommender(given.ratings, options).model; },
        [](const auto& model) { return numbers_in(Recommender(model).top()); });
    check_learner(
        "nodes", ClassifyOptions{.hops = 2, .epochs = 3, .weigh = true, .trees = true},
        [&](const auto& options) { return classify(given.graph, given.features, given.labels, options).model; },
        [&](const auto& model) { return numbers_in(classify(model, given.graph, given.features).probabilities); });
    check_learner(
        "anomalies", WaveletOptions{.epochs = 3},
        [&](const auto& options) {
            return train_wavelet_network(given.graph, given.features, given.planted.groups, options).model;
        },
        [&](const auto& model) { return anomalies(model, given.graph, given.features).scores; });
    check_learner(
        "graphs", ClassifyGraphsOptions{},
        [&](const auto& options) { return classify_graphs(given.molecules, options).model; },
        [&](const auto& model) { return numbers_in(classify_graphs(model, given.molecules.graphs).probabilities); });
    check_learner(
        "gcn", GcnOptions{.width = 8, .epochs = 40},
        [&](const auto& options) { return train_gcn(given.molecules, options).model; },
        [&](const auto& model) {
            return numbers_in(classify_graphs(network_of(model), given.molecules.graphs).probabilities);
        });
    check_learner(
        "embedding", EmbedRecipe{.dimensions = 6},
        [&](const auto& options) { return embed_by(given.graph, options).embedding; },
        [&](const auto& embedding) {
            const Graph grown = with_node(given.graph, "new", {{"3"}, {"5"}});
            return numbers_in(
                fold_in(embedding, given.graph.names(), autocovariance(standard_walk(grown)), grown.names()).vectors);
        });
}

TEST_CASE("a loaded embedding finds a node's vector by its id") {
    GraphBuilder builder;
    builder.add_edge("ada", 7);
    builder.add_edge(7, "bo");
    const auto embedding = embed_by(builder.build(), {.dimensions = 2}).embedding;
    const auto loaded = parse_model<Embedding<float>>({"file", model_bytes(embedding)});
    CHECK(loaded.of(7) == embedding.vectors.row(0));
    CHECK(loaded.of("bo") == embedding.vectors.row(2));
    CHECK_ERROR(InvalidInput, "'cy'", loaded.of("cy"));
}
