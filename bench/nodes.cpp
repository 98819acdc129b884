/// Classification and anomaly detection with 64 dense features, each beside the sparse products that it needs.
#include <meander/anomaly/detect.hpp>
#include <meander/anomaly/wavelet_network.hpp>
#include <meander/classify/classify.hpp>
#include <meander/eval/holdout.hpp>
#include <meander/graph/injected.hpp>

#include "support.hpp"

namespace {

using namespace meander;

/// A centre for each planted group, with weight `signal`, under noise.
Features group_features(Index nodes, float signal) {
    Workspace workspace;
    Matrix<float> centers(bench::planted_blocks, 64);
    Matrix<float> rows(nodes, 64);
    detail::set_random(view(centers), 1, workspace);
    detail::set_random(view(rows), 2, workspace);
    for (Index u = 0; u < nodes; ++u) rows.row(u) += signal * centers.row(bench::planted_groups()[u]);
    return rows;
}

/// Times the work, also in units of one step of the walk on 32 columns.
void measure_task(benchmark::State& state, const Graph& graph, FunctionRef<void()> work) {
    double seconds = 0;
    state.counters["peak_GB"] = bench::peak_gigabytes([&] { seconds = bench::measure(state, 1, work); });
    Workspace workspace;
    const StandardWalk walk(graph);
    const detail::Scratch<float> blocks(workspace, 2 * graph.size(), 32);
    detail::set_random(blocks, 1, workspace);
    state.counters["walk_steps"] =
        seconds / bench::best_seconds(3, [&] {
            walk.apply(blocks.middle_rows(0, graph.size()), blocks.middle_rows(graph.size(), graph.size()), workspace);
        });
}

/// Ten classes of ten groups each, with 2,000 labels.
void classify_nodes(benchmark::State& state, const Graph& graph) {
    const Features features = group_features(graph.size(), 0.5F);
    std::vector<Node> classes(bench::planted_groups().begin(), bench::planted_groups().end());
    for (Node& group : classes) group %= 10;
    Classification result;
    measure_task(state, graph, [&] {
        result = classify(graph, features, Labels::from_groups(detail::only_at(classes, all_nodes(2000))));
    });
    state.counters["epochs"] = result.epochs;
    state.counters["accuracy"] = accuracy(result.labels, classes);
    bench::verify(state, state.counters["accuracy"] > 0.3, "the planted classes");
}

void find_anomalies(benchmark::State& state, const Graph& graph, bool labelled) {
    const Index unit = graph.size() / 10'000;
    const InjectedGraph data =
        inject_anomalies(graph, group_features(graph.size(), 2),
                         {.groups = {{100 * unit, 1}, {10 * unit, 5}, {3 * unit, 15}, {unit, 75}}});
    const NodeSplit split = split_nodes(data.sizes, 0.6);
    Anomalies found;
    measure_task(state, graph, [&] {
        found = labelled ? anomalies(train_wavelet_network(data.graph, data.features,
                                                           detail::only_at(data.sizes, split.train), {.epochs = 30})
                                         .model,
                                     data.graph, data.features)
                         : anomalies(data.graph, data.features);
    });
    state.counters["AUC"] = roc_auc(found.scores, detail::only_at(data.sizes, split.held_out));
    bench::verify(state, state.counters["AUC"] > 0.9, "the injected anomalies");
}

const bench::Suite node_suite([] {
    bench::add("classify", {"10k", "1M"}, classify_nodes);
    bench::add("anomalies", {"10k", "1M"},
               [](benchmark::State& state, const Graph& graph) { find_anomalies(state, graph, false); });
    bench::add("wavelet_network", {"10k", "1M"},
               [](benchmark::State& state, const Graph& graph) { find_anomalies(state, graph, true); });
});

}  // namespace
