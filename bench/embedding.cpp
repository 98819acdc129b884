/// Embedding in 128 dimensions: the default beside the exact factorization, and that beside Spectra.
#include <atomic>

#include <meander/embed/embed.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/similarity/ranking.hpp>
#include <meander/walk/standard.hpp>

#include "support.hpp"

namespace {

using namespace meander;

constexpr Index dimensions = 128;

int runs_for(const Graph& graph) { return graph.size() < 50'000 ? 5 : graph.size() < 500'000 ? 2 : 1; }

class SpectraOperator {
public:
    using Scalar = double;

    explicit SpectraOperator(const Graph& graph) : similarity_(autocovariance(standard_walk(graph))) {}
    [[nodiscard]] Index rows() const { return similarity_.size(); }
    [[nodiscard]] Index cols() const { return similarity_.size(); }
    void perform_op(const double* in, double* out) const {
        similarity_.apply({in, rows(), 1}, View<double>(out, rows(), 1), workspace_);
    }

private:
    Autocovariance<StandardWalk> similarity_;
    mutable Workspace workspace_;
};

void against_spectra(benchmark::State& state, const Graph& graph) {
    Eigen::VectorXd ours;
    double seconds = 0;
    state.counters["peak_GB"] = bench::peak_gigabytes([&] {
        seconds = bench::measure(state, runs_for(graph),
                                 [&] { ours = embed(graph, {.dimensions = dimensions, .time = 3}).values; });
    });
    Eigen::VectorXd theirs;
    const double baseline = bench::best_seconds(graph.size() < 50'000 ? 3 : 1, [&] {
        SpectraOperator op(graph);
        Spectra::SymEigsSolver<SpectraOperator> solver(op, dimensions, 2 * dimensions + 1);
        solver.init();
        solver.compute(Spectra::SortRule::LargestAlge, 1000, detail::default_tolerance);
        theirs = solver.eigenvalues();
        benchmark::DoNotOptimize(solver.eigenvectors().data());
    });
    if (!bench::verify(state, theirs.size() == ours.size(), "Spectra did not converge")) return;
    const double difference = (ours.array() / theirs.array() - 1).abs().maxCoeff();
    state.counters["x_spectra"] = baseline / seconds;
    state.counters["difference"] = difference;
    bench::verify(state, difference < 1e-4, "eigenvalues");
}

void against_exact(benchmark::State& state, const Graph& graph) {
    Embedding<float> embedding;
    double seconds = 0;
    state.counters["peak_GB"] = bench::peak_gigabytes(
        [&] { seconds = bench::measure(state, runs_for(graph), [&] { embedding = embed(graph); }); });
    state.counters["x_exact"] =
        bench::best_seconds(runs_for(graph), [&] { benchmark::DoNotOptimize(embed(graph, {.time = 3}).scale); }) /
        seconds;
    const std::span<const Node> groups = bench::planted_groups();
    if (groups.empty()) return;
    const std::vector<ScoredPair> nearest = nearest_neighbors(embedding.vectors, {.top = 1, .nodes = all_nodes(1000)});
    const auto alike = [&](const ScoredPair& pair) { return groups[pair.source] == groups[pair.target]; };
    bench::verify(state, std::ranges::count_if(nearest, alike) > 950, "planted communities");
}

void two_threads(benchmark::State& state, const Graph& graph) {
    std::array<Matrix<float>, 3> vectors;
    const auto on = [&](int threads) {
        return [&, threads] { vectors[threads] = embed(graph, {.threads = threads}).vectors; };
    };
    const double two = bench::measure(state, 3, on(2));
    const double one = bench::best_seconds(3, on(1));
    std::atomic<bool> done = false;
    std::thread rival([&] {
        while (!done) {
        }
    });
    // The mean, since the best run would hide the stalls that this looks for.
    const double contended = (bench::best_seconds(1, on(2)) + bench::best_seconds(1, on(2))) / 2;
    done = true;
    rival.join();
    state.counters["x_one_thread"] = one / two;
    state.counters["busy_core_over_one_thread"] = contended / one;
    bench::verify(state, vectors[1] == vectors[2], "the thread count changed the result");
}

const bench::Suite embedding_suite([] {
    bench::add("embed", {"file", "10k", "100k", "1M"}, against_exact);
    bench::add("factorize", {"file", "10k", "100k", "1M"}, against_spectra);
    bench::add("threads", {"100k"}, two_threads);
});

}  // namespace
