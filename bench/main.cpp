/// meander-bench [--graph=FILE] [--benchmark_filter=REGEX]
#include <array>
#include <fstream>
#include <iostream>
#include <string_view>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <meander/graph/block_model.hpp>
#include <meander/io/read_graph.hpp>

#include "support.hpp"

namespace bench {
namespace {

using namespace meander;

struct Session {
    std::vector<void (*)()> registrations;
    std::string file;
    std::string loaded_name;
    PlantedGraph loaded;
    bool failed = false;
};

Session& session() {
    static Session instance;
    return instance;
}

const Graph& graph_named(const std::string& name) {
    if (session().loaded_name != name) {
        session().loaded = {};
        if (name == "file") {
            session().loaded.graph = read_graph(session().file);
        } else if (name != "none") {
            const Node nodes = std::stoi(name) * (name.ends_with('M') ? 1'000'000 : 1000);
            session().loaded = block_model({.nodes = nodes, .edges = Index{10} * nodes, .blocks = planted_blocks});
        }
        session().loaded_name = name;
    }
    return session().loaded.graph;
}

}  // namespace

Suite::Suite(void (*registration)()) noexcept { session().registrations.push_back(registration); }

std::span<const Node> planted_groups() { return session().loaded.groups; }

void add(const std::string& suite, const std::vector<std::string>& graphs,
         const std::function<void(benchmark::State&, const Graph&)>& body) {
    for (const std::string& name : graphs) {
        if (name == "file" && session().file.empty()) continue;
        benchmark::RegisterBenchmark(detail::concat(suite, '/', name).c_str(),
                                     [=](benchmark::State& state) { body(state, graph_named(name)); })
            ->Iterations(1)
            ->UseManualTime()
            ->Unit(benchmark::kMillisecond);
    }
}

bool verify(benchmark::State& state, bool right, const std::string& what) {
    if (!right) {
        session().failed = true;
        state.SkipWithError(detail::concat("wrong result: ", what).c_str());
    }
    return right;
}

double memory_bandwidth() {
    static const double bandwidth = [] {
        Workspace workspace;
        constexpr Index rows = 1024;
        constexpr Index cols = Index{1} << 18;
        const detail::Scratch<float> gigabyte(workspace, rows, cols);
        detail::set_zero(gigabyte, workspace);
        return rows * cols * sizeof(float) / best_seconds(100, [&] {
                   workspace.for_each(rows, [&](Index i, Workspace&) {
                       detail::vectorized([row = gigabyte.row(i)]<int Bytes>(detail::Registers<Bytes>) MEANDER_KERNEL {
                           benchmark::DoNotOptimize(detail::dot<Bytes>(row, row + cols / 2, cols / 2));
                       });
                   });
               });
    }();
    return bandwidth;
}

double arithmetic_limit() {
    static const double limit = [] {
        constexpr Index pieces = 256;
        constexpr Index rounds = 50'000;
        constexpr int chains = 12;
        Workspace workspace;
        const auto work = []<int Bytes>(detail::Registers<Bytes>, Index piece, Index) MEANDER_KERNEL {
            using V = detail::Simd<float, Bytes>;
            const V factor = V::all(1 / static_cast<float>(piece + 2));
            std::array<V, chains> sums{};
            MEANDER_UNROLL
            for (int k = 0; k < chains; ++k) sums[k] = V::all(static_cast<float>(k));
            for (Index round = 0; round < rounds; ++round) {
                MEANDER_UNROLL
                for (V& sum : sums) sum = madd(sum, factor, factor);
            }
            MEANDER_UNROLL
            for (const V& sum : sums) benchmark::DoNotOptimize(sum.sum());
        };
        return 2.0 * pieces * rounds * chains * static_cast<double>(detail::register_width<float>()) /
               best_seconds(100, [&] { detail::for_wide_ranges(pieces, 1, workspace, work); });
    }();
    return limit;
}

double peak_gigabytes(FunctionRef<void()> work) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    std::ofstream("/proc/self/clear_refs") << 5;  // Resets the recorded peak.
    work();
    std::ifstream status("/proc/self/status");
    double kilobytes = 0;
    for (std::string word; status >> word;) {
        if (word == "VmHWM:") status >> kilobytes;
    }
    return kilobytes * 1024 / 1e9;
}

}  // namespace bench

int main(int argc, char** argv) try {
    benchmark::Initialize(&argc, argv);
    for (const std::string_view argument : std::span(argv + 1, argc - 1)) {
        constexpr std::string_view flag = "--graph=";
        meander::detail::require(argument.starts_with(flag), "unknown argument ", argument,
                                 "; use --graph=FILE or --help");
        bench::session().file = argument.substr(flag.size());
    }
    for (const auto registration : bench::session().registrations) registration();
    benchmark::RunSpecifiedBenchmarks();
    return bench::session().failed ? 1 : 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
