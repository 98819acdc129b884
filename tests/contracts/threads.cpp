/// CI runs these under the thread sanitizer too.
#include <functional>
#include <future>
#include <map>

#include <pthread.h>

#include "contracts/example.hpp"

namespace {

std::map<std::string, std::function<Numbers(int threads)>> every_task(const Example& given) {
    // Large enough for its work to be shared.
    const Graph large = block_model({.nodes = 1100, .edges = 4000, .blocks = 6}).graph;
    const auto embedded = [large](const EmbedRecipe& recipe) {
        return [=](int threads) {
            EmbedRecipe own = recipe;
            own.dimensions = 4;
            own.threads = threads;
            return numbers_in(embed_by(large, own).embedding.vectors);
        };
    };
    const auto linked = [](const Graph& graph, const Features& features, const LinkOptions& options) {
        return [=](int threads) {
            LinkOptions own = options;
            own.threads = threads;
            return numbers_in(link_predictor(graph, features, own).links, threads);
        };
    };
    const Graph small = ring_of_cliques(8, 8).graph;
    // Its blocks of vectors, its rows and its batches are all cut into many pieces.
    const PlantedGraph huge = block_model({.nodes = 12'000, .edges = 60'000, .blocks = 12});
    const Matrix<float> points = embed(huge.graph, {.dimensions = 8, .threads = 1}).vectors;
    return {
        {"build",
         [](int threads) {
             return numbers_in(block_model({.nodes = 20'000, .edges = 100'000, .threads = threads}).graph.neighbors(0));
         }},
        {"embed", embedded({})},
        {"embed in pieces",
         [=](int threads) { return numbers_in(embed(huge.graph, {.dimensions = 32, .threads = threads}).vectors); }},
        {"batched",
         [=](int threads) {
             return numbers_in(communities(huge.graph, {.batched = true, .time = 1, .threads = threads}).labels);
         }},
        {"batched hierarchy",
         [=](int threads) {
             return numbers_in(
                 communities(huge.graph,
                             {.scales = NaturalScales::none, .thorough = false, .batched = true, .threads = threads})
                     .labels);
         }},
        {"index",
         [=](int threads) {
             return numbers_in(nearest_neighbors(points, {.top = 3, .exact = false, .threads = threads}));
         }},
        {"read in pieces",
         [](int threads) {
             std::string text;
             for (int k = 0; k < 200'000; ++k) text += concat('n', k % 9973, " n", k % 7919, '\n');
             return numbers_in(parse_graph({"edges", text}, {.threads = threads}).graph.neighbors(1));
         }},
        {"graphs",
         [&](int threads) {
             GraphSet many;
             for (int k = 0; k < 200; ++k) {
                 many.graphs.push_back(given.molecules.graphs[k % 20]);
                 many.classes.push_back(given.molecules.classes[k % 20]);
             }
             return numbers_in(classify_graphs(many, {.folds = 3, .threads = threads}).probabilities);
         }},
        {"factorize", embedded({.time = 3})},
        {"sample", embedded({.algorithm = EmbedAlgorithm::sampling, .pairs = 20'000})},
        {"autocovariance", linked(large, {}, {.method = LinkMethod::autocovariance})},
        {"multiscale", linked(split_edges(small, {.test = 0.05}).train, {}, {})},
        {"gelato",
         linked(given.graph, given.features, {.gelato = {.eta = 0.1, .alpha = 0.5, .beta = 0.5, .epochs = 1}})},
        {"signed", linked(given.feuds, {}, {.pole_scores = SignedMethod::with_existence})},
        {"signs",
         [&](int threads) {
             return numbers_in(predict_signs(given.feuds, given.feuds.edges().pairs, {.threads = threads}).positive);
         }},
        {"recommend",
         [&](int threads) {
             return numbers_in(
                 Recommender(train_recommender(given.ratings, {.threads = threads}).model).top({.threads = threads}));
         }},
        {"polarization", [&](int threads) { return polarization(given.feuds, {.threads = threads}).values; }},
        {"communities", [=](int threads) { return numbers_in(communities(small, {.threads = threads}).labels); }},
        {"scan",
         [=](int threads) { return numbers_in(communities(small, {.scan = true, .threads = threads}).labels); }},
        {"classify",
         [&](int threads) {
             return numbers_in(
                 classify(given.graph, given.features, given.labels, {.hops = 2, .epochs = 2, .threads = threads})
                     .probabilities);
         }},
        {"anomalies", [&](int threads) { return anomalies(given.graph, given.features, {.threads = threads}).scores; }},
        {"wavelets",
         [&](int threads) {
             const WaveletTraining training = train_wavelet_network(given.graph, given.features, given.planted.groups,
                                                                    {.epochs = 2, .threads = threads});
             return anomalies(training.model, given.graph, given.features, threads).scores;
         }},
        {"gcn",
         [&](int threads) {
             const GcnTraining training = train_gcn(given.molecules, {.width = 4, .epochs = 2, .threads = threads});
             return Numbers{GcnClassifier(training.model, 0)(given.molecules.graphs[0])};
         }},
        {"explain", [&](int threads) {
             const auto is_large = [](const LabelledGraph& molecule) { return molecule.size() > 8; };
             const ExplainOptions options{.size = 2, .walk = {.steps = 200}, .rounds = 1, .threads = threads};
             Numbers distances;
             for (const Recourse& each : explain(given.molecules.graphs, is_large, options).recourse)
                 distances.push_back(each.distance);
             return distances;
         }}};
}

}  // namespace

TEST_CASE("concurrent tasks give the same numbers at any thread count", "[threads]") {
    const Example given;
    for (const auto& task : every_task(given)) {
        CAPTURE(task.first);
        std::future<Numbers> two = std::async(std::launch::async, task.second, 2);
        std::future<Numbers> eight = std::async(std::launch::async, task.second, 8);
        const Numbers one = task.second(1);
        CHECK_FALSE(one.empty());
        CHECK((two.get() == one && eight.get() == one));
    }
}

#ifdef __GLIBC__
TEST_CASE("with one thread, no task starts another") {
    const Example given;
    const auto tasks = every_task(given);
    // No thread can start while the default stack is larger than the address space.
    pthread_attr_t usual;
    pthread_attr_t impossible;
    pthread_getattr_default_np(&usual);
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, std::size_t{1} << 60);
    pthread_setattr_default_np(&impossible);
    CHECK_THROWS(tasks.at("build")(2));
    for (const auto& task : tasks) {
        CAPTURE(task.first);
        CHECK_NOTHROW(task.second(1));
    }
    pthread_setattr_default_np(&usual);
    pthread_attr_destroy(&usual);
    pthread_attr_destroy(&impossible);
}
#endif
