/// POLE, beside the dense matrix exponential that its authors take, and on a graph far beyond that.
#include <Spectra/MatOp/DenseSymMatProd.h>

#include <meander/embed/factorize.hpp>
#include <meander/graph/polarized.hpp>
#include <meander/similarity/pole.hpp>

#include "support.hpp"

namespace {

using namespace meander;

/// The exponential takes a short Taylor series and three squarings, which is fewer products than SciPy's.
Eigen::VectorXd dense_values(const Graph& graph) {
    Eigen::MatrixXd step = graph.adjacency();
    Eigen::VectorXd pi = step.cwiseAbs().rowwise().sum();
    step = pole_time / 8 * pi.cwiseMax(1e-300).cwiseInverse().asDiagonal() * step;
    pi /= pi.sum();
    const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(graph.size(), graph.size());
    const Eigen::MatrixXd square = step * step;
    Eigen::MatrixXd walked = identity / 24 + step / 120 + square / 720;
    walked = identity / 2 + step / 6 + square * walked;
    walked = std::exp(-pole_time / 8) * (identity + step + square * walked);
    for (int k = 0; k < 3; ++k) walked = walked * walked;
    const Eigen::VectorXd mean = walked.transpose() * pi;
    const Eigen::MatrixXd similarity = walked.transpose() * (pi.asDiagonal() * walked) - mean * mean.transpose();
    Spectra::DenseSymMatProd<double> op(similarity);
    Spectra::SymEigsSolver<Spectra::DenseSymMatProd<double>> solver(op, pole_dimensions, 2 * pole_dimensions + 1);
    solver.init();
    solver.compute(Spectra::SortRule::LargestAlge, 1000, detail::default_tolerance);
    return solver.eigenvalues();
}

void against_dense(benchmark::State& state, const Graph& graph) {
    detail::require_memory(64 * std::pow(graph.size(), 2), "the dense baseline", "use a smaller graph");
    Eigen::VectorXd ours;
    double seconds = 0;
    state.counters["peak_GB"] = bench::peak_gigabytes([&] {
        seconds =
            bench::measure(state, 5, [&] { ours = factorize(pole(graph), {.dimensions = pole_dimensions}).values; });
    });
    Eigen::VectorXd theirs;
    state.counters["x_dense"] = bench::best_seconds(1, [&] { theirs = dense_values(graph); }) / seconds;
    bench::verify(state, theirs.size() == ours.size() && (ours.array() / theirs.array() - 1).abs().maxCoeff() < 1e-4,
                  "eigenvalues");
}

void factions(benchmark::State& state, const Graph& /*none*/) {
    const PlantedGraph planted = polarized_graph({.nodes = 1'000'000, .edges = 10'000'000, .blocks = 2});
    Embedding<float> embedding;
    state.counters["peak_GB"] = bench::peak_gigabytes([&] {
        bench::measure(state, 1, [&] { embedding = factorize(pole(planted.graph), {.dimensions = pole_dimensions}); });
    });
    double agreeing = 0;
    for (Index u = 0; u < planted.graph.size(); ++u)
        agreeing += (embedding.vectors(u, 0) > 0) == (planted.groups[u] == 1) ? 1e-6 : 0;
    state.counters["accuracy"] = std::max(agreeing, 1 - agreeing);
    bench::verify(state, state.counters["accuracy"] > 0.95, "factions");
}

const bench::Suite signed_suite([] {
    bench::add("pole_dense", {"file", "3k"}, against_dense);
    bench::add("pole_1M", {"none"}, factions);
});

}  // namespace
