/// Communities of very unequal size, beside igraph's Leiden where that is installed.
#include <meander/community/hierarchy.hpp>
#include <meander/community/stability.hpp>
#include <meander/graph/planted.hpp>

#ifdef MEANDER_BENCH_IGRAPH
#include <igraph.h>
#endif

#include "support.hpp"

namespace {

using namespace meander;

#ifdef MEANDER_BENCH_IGRAPH
/// The seconds and the modularity of two iterations, its usual setting. Building its graph is not timed.
std::pair<double, double> igraph_leiden(const Graph& graph) {
    std::vector<igraph_integer_t> ends;
    for (const auto [u, v] : graph.edges().pairs) ends.insert(ends.end(), {u, v});
    std::vector<double> degrees(graph.size());
    for (const igraph_integer_t end : ends) ++degrees[end];
    igraph_vector_int_t edge_view;
    igraph_vector_t degree_view;
    igraph_t theirs;
    igraph_create(&theirs, igraph_vector_int_view(&edge_view, ends.data(), std::ssize(ends)), graph.size(), false);
    igraph_vector_int_t membership;
    igraph_vector_int_init(&membership, 0);
    double modularity = 0;
    const double seconds = bench::best_seconds(1, [&] {
        igraph_integer_t count = 0;
        igraph_community_leiden(&theirs, nullptr, igraph_vector_view(&degree_view, degrees.data(), graph.size()),
                                1 / static_cast<double>(ends.size()), 0.01, false, 2, &membership, &count, &modularity);
    });
    igraph_vector_int_destroy(&membership);
    igraph_destroy(&theirs);
    return {seconds, modularity};
}
#endif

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
    const auto [baseline, modularity] = igraph_leiden(planted.graph);
    state.counters["hierarchy_over_igraph"] = seconds / baseline;
    state.counters["flat_x_igraph"] = baseline / state.counters["flat_s"];
    state.counters["modularity_gain"] = flat.stability - modularity;
#endif
    bench::verify(state, state.counters["AMI"] >= 0.95, "the planted communities");
}

const bench::Suite community_suite([] {
    for (const auto& [name, nodes] : {std::pair{"10k", 10'000}, {"100k", 100'000}, {"1M", 1'000'000}})
        bench::add(concat("communities_", name), {"none"},
                   [nodes = nodes](benchmark::State& state, const Graph&) { unequal_communities(state, nodes); });
});

}  // namespace
