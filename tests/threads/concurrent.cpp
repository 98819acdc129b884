/// Every task, on shared inputs, from three threads at once and with 1, 2 and 8 of its own. CI runs it under the thread
/// sanitizer.
#include <future>

#include <meander/meander.hpp>

#include "support/attributed.hpp"
#include "support/labelled.hpp"

namespace {

template <class Numbers>
std::vector<double> numbers_in(const Numbers& numbers) {
    return {numbers.data(), numbers.data() + numbers.size()};
}

void check_concurrently(const char* task, FunctionRef<std::vector<double>(int threads)> run) {
    CAPTURE(task);
    std::future<std::vector<double>> two = std::async(std::launch::async, run, 2);
    std::future<std::vector<double>> eight = std::async(std::launch::async, run, 8);
    const std::vector<double> one = run(1);
    CHECK_FALSE(one.empty());
    CHECK((two.get() == one && eight.get() == one));
}

}  // namespace

TEST_CASE("concurrent tasks give the same numbers at any thread count") {
    const PlantedGraph planted = block_model({.nodes = 1100, .edges = 4000, .blocks = 6});
    const Graph& graph = planted.graph;
    const Features features = noisy_features(planted.groups, 8, 2);
    const StandardWalk walk(graph);
    check_concurrently("embed", [&](int threads) {
        return numbers_in(factorize(autocovariance(walk), {.dimensions = 4, .threads = threads}).vectors);
    });
    check_concurrently("links", [&](int threads) {
        std::vector<double> scores;
        for (const ScoredPair& link : top_links(autocovariance(walk), graph, {.top = 20, .threads = threads}))
            scores.push_back(link.score);
        return scores;
    });
    check_concurrently("communities", [&](int threads) {
        return numbers_in(communities(ring_of_cliques(8, 6).graph, {.threads = threads}).labels);
    });
    check_concurrently("classify", [&](int threads) {
        return numbers_in(
            classify(walk, features, Labels::from_groups(planted.groups), {.hops = 2, .epochs = 2, .threads = threads})
                .probabilities);
    });
    check_concurrently("anomalies", [&](int threads) {
        const WaveletModel model =
            train_wavelet_network(graph, features, planted.groups, {.epochs = 2, .threads = threads}).model;
        return anomalies(model, graph, features, threads).scores;
    });
    Random random(1);
    std::vector<LabelledGraph> molecules(20);
    for (LabelledGraph& molecule : molecules) molecule = random_labelled(8, 1, 3, random);
    check_concurrently("explain", [&](int threads) {
        const auto large = [](const LabelledGraph& molecule) { return molecule.size() > 8; };
        std::vector<double> distances;
        for (const Recourse& each :
             explain(molecules, large, {.size = 2, .walk = {.steps = 200}, .rounds = 1, .threads = threads}).recourse)
            distances.push_back(each.distance);
        return distances;
    });
}
