/// Gelato's kernel and step beside dense Eigen, and both trained predictors on a large graph.
#include <meander/eval/split.hpp>
#include <meander/graph/block_model.hpp>
#include <meander/learn/detail/muon.hpp>
#include <meander/link/detail/gelato_trainer.hpp>
#include <meander/link/gelato_training.hpp>
#include <meander/link/multiscale.hpp>

#include "support.hpp"

namespace {

using namespace meander;

void sampled_product(benchmark::State& state, const Graph& graph) {
    constexpr Index cols = 512;
    Workspace workspace;
    detail::CompressedRows<float> pattern;
    for (Node u = 0; u < graph.size(); ++u, pattern.end_row()) {
        for (const Node v : graph.neighbors(u)) pattern.add(v, 1);
    }
    pattern.finish();
    const detail::Scratch<float> blocks(workspace, 2 * graph.size(), cols);
    detail::set_random(blocks, 1, workspace);
    const View<float> left = blocks.middle_rows(0, graph.size());
    const View<float> right = blocks.middle_rows(graph.size(), graph.size());
    Eigen::VectorXf ours = Eigen::VectorXf::Zero(pattern.entries());
    Eigen::VectorXf theirs = ours;
    const double seconds = bench::measure(
        state, 10, [&] { pattern.add_sampled_products(left, right, std::span(ours.data(), ours.size()), workspace); });
    const double baseline = bench::best_seconds(10, [&] {
#pragma omp parallel for schedule(dynamic, 64)
        for (Index u = 0; u < graph.size(); ++u) {
            for (Index e = pattern.begin(u); e < pattern.begin(u + 1); ++e)
                theirs[e] += left.eigen().row(u).dot(right.eigen().row(pattern.column(e)));
        }
    });
    state.counters["x_eigen"] = baseline / seconds;
    state.counters["bandwidth_share"] =
        static_cast<double>(4 * cols * pattern.entries()) / seconds / bench::memory_bandwidth();
    bench::verify(state, ours.isApprox(theirs, 1e-4F), "sampled products");
}

/// A whole step of ours, beside just the six n x n products that a dense step needs, forward and backward.
void gelato_step(benchmark::State& state, const Graph& graph) {
    Workspace workspace;
    Matrix<float> words(graph.size(), 1000);
    detail::set_random(view(words), 1, workspace);
    const detail::TrainingData data{
        .train = graph, .features = (words.array() > 0.96F).cast<float>().matrix(), .valid = {}};
    const GelatoSettings settings{.self_loops = true};
    const detail::AugmentedEdges edges(graph, FeatureCosine(data.features), 0, workspace);
    detail::GelatoTrainer<float> trainer(data, edges, workspace);
    Random random(1);
    detail::EdgeNetwork<float> network(words.cols(), 128, random);
    detail::Muon optimizer(network.parameters());
    const std::vector<Node> hidden = trainer.deal(random)[0];
    std::vector<double> losses;
    const double seconds = bench::measure(state, 20, [&] {
        losses.push_back(trainer.backpropagate(network, settings, hidden, GelatoOptions().rows, 1));
        optimizer.step(GelatoOptions().learning_rate, workspace);
    });
    bench::verify(state, losses.back() < losses.front(), "the loss did not fall");

    detail::require_memory(28 * std::pow(graph.size(), 2), "the dense baseline", "use a smaller graph");
    const Eigen::MatrixXf step = graph.adjacency().cast<float>();
    const double baseline = bench::best_seconds(1, [&] {
        const Eigen::MatrixXf square = step * step;
        const Eigen::MatrixXf gradient = square * step;
        const Eigen::MatrixXf by_square = gradient * step.transpose();
        const Eigen::MatrixXf by_step =
            square.transpose() * gradient + by_square * step.transpose() + step.transpose() * by_square;
        benchmark::DoNotOptimize(by_step.data());
    });
    state.counters["x_dense"] = baseline / seconds;
}

/// Trains on 200,000 nodes with 128 noisy features, and ranks 1,000 links, of which held-out edges must be many.
void at_scale(benchmark::State& state, bool gelato) {
    constexpr Node blocks = 2000;
    const PlantedGraph planted = block_model({.nodes = 200'000, .edges = 2'350'000, .blocks = blocks});
    const EdgeSplit split = split_edges(planted.graph, {.test = 0.05});
    const Features features = [&] {
        Workspace workspace;
        Matrix<float> centers(blocks, 128);
        Matrix<float> rows(planted.graph.size(), 128);
        detail::set_random(view(centers), 1, workspace);
        detail::set_random(view(rows), 2, workspace);
        for (Index u = 0; u < rows.rows(); ++u) rows.row(u) += centers.row(planted.groups[u]) / 2;
        return Features(rows);
    }();
    LinkPredictor predictor;
    std::vector<ScoredPair> best;
    state.counters["edges"] = static_cast<double>(split.train.edge_count());
    state.counters["peak_GB"] = bench::peak_gigabytes([&] {
        bench::measure(state, 1, [&] {
            predictor = gelato
                            ? gelato_predictor(train_gelato(split.train, features,
                                                            {.alpha = 0, .beta = 1, .self_loops = false, .epochs = 5})
                                                   .model,
                                               split.train, features)
                            : multiscale_predictor(split.train, features);
        });
        state.counters["ranking_s"] = bench::best_seconds(1, [&] { best = predictor.top({.top = 1000}); });
    });
    const auto hits = std::count_if(best.begin(), best.end(), [&](const ScoredPair& pair) {
        return planted.graph.weight(pair.source, pair.target) != 0;
    });
    state.counters["precision"] = static_cast<double>(hits) / 1000;
    bench::verify(state, hits > 20, "held-out edges");
}

const bench::Suite link_suite([] {
    bench::add("sampled_product", {"file", "10k"}, sampled_product);
    bench::add("gelato_step", {"3k"}, gelato_step);
    bench::add("scale_gelato", {"none"}, [](benchmark::State& state, const Graph&) { at_scale(state, true); });
    bench::add("scale_multiscale", {"none"}, [](benchmark::State& state, const Graph&) { at_scale(state, false); });
});

}  // namespace
