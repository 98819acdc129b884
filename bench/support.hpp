/// What the suites share: the graphs to run on, and timing that puts a baseline beside each result.
#pragma once

#include <algorithm>
#include <chrono>
#include <limits>
#include <string>
#include <thread>
#include <vector>

#include <benchmark/benchmark.h>

#include <meander/graph/graph.hpp>

namespace bench {

inline constexpr meander::Node planted_blocks = 100;

/// The groups of the graph that is being run on; none for a file.
std::span<const meander::Node> planted_groups();

/// Registers body(state, graph) as "suite/graph" for each graph, to run once. "file" is the one given
/// with --graph, if any; "none" is empty; "10k" and the like are block models with ten edges for each node.
void add(const std::string& suite, const std::vector<std::string>& graphs,
         const std::function<void(benchmark::State&, const meander::Graph&)>& body);

/// Marks the benchmark, and the whole run, as failed unless its result is right.
bool verify(benchmark::State& state, bool right, const std::string& what);

/// The shortest of several runs, which on a shared machine is the most repeatable figure.
template <std::invocable Work>
double best_seconds(int runs, const Work& work) {
    // Lets the threads of whatever ran before stop spinning.
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    double best = std::numeric_limits<double>::infinity();
    for (int run = 0; run < runs; ++run) {
        const auto start = std::chrono::steady_clock::now();
        work();
        best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
}

/// Times our side of a comparison, as the benchmark's own time.
template <std::invocable Work>
double measure(benchmark::State& state, int runs, const Work& work) {
    double seconds = 0;
    for ([[maybe_unused]] auto iteration : state) {
        seconds = best_seconds(runs, work);
        state.SetIterationTime(seconds);
    }
    return seconds;
}

/// The rate at which all cores together read memory, in bytes a second.
double memory_bandwidth();

/// The rate at which all cores together multiply and add floats in this build's registers, in operations a second.
double arithmetic_limit();

/// The most memory that `work` and what already exists held at once, in GB. Linux only; elsewhere 0.
double peak_gigabytes(meander::FunctionRef<void()> work);

/// Runs `registration` before main.
struct Suite {
    explicit Suite(void (*registration)()) noexcept;
};

}  // namespace bench
