/// Communities of very unequal size, beside igraph's Leiden where that is installed.
#include <meander/community/hierarchy.hpp>
#include <meander/community/stability.hpp>
#include <meander/eval/agreement.hpp>
#include <meander/graph/planted.hpp>

#ifdef MEANDER_BENCH_IGRAPH
#include "igraph_baseline.hpp"
#endif

#include "support.hpp"

namespace {

using namespace meander;

void unequal_communities(benchmark::State& state, Node nodes) {
    const PlantedGraph planted = lfr_graph({.nodes = nodes,
                                            .mean_degree = 20,
                                            .largest_degree = 200,
                                            .smallest_community = 20,
                                            .largest_community = nodes / 20});
    Communities found;
    [[maybe_unused]] double seconds = 0;
    state.counters["peak_GB"] =
        bench::peak_gigabytes([&] { seconds = bench::measure(state, 1, [&] { found = communities(planted.graph); }); });
    state.counters["AMI"] = agreement(found.labels, planted.groups).ami;
    Partition flat;
    state.counters["flat_s"] = bench::best_seconds(1, [&] { flat = markov_stability(planted.graph); });
#ifdef MEANDER_BENCH_IGRAPH
    bench::Igraph theirs(planted.graph);
    double modularity = 0;
    const double baseline = bench::best_seconds(1, [&] { theirs.leiden(&modularity); });
    state.counters["hierarchy_over_igraph"] = seconds / baseline;
    state.counters["flat_x_igraph"] = baseline / state.counters["flat_s"];
    state.counters["modularity_gain"] = flat.stability - modularity;
#endif
    bench::verify(state, state.counters["AMI"] >= 0.95, "the planted communities");
}

const bench::Suite community_suite([] {
    for (const auto& [name, nodes] : {std::pair{"10k", 10'000}, {"100k", 100'000}, {"1M", 1'000'000}})
        bench::add(detail::concat("communities_", name), {"none"},
                   [size = nodes](benchmark::State& state, const Graph&) { unequal_communities(state, size); });
});

}  // namespace
