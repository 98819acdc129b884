#include <meander/community/hierarchy.hpp>
#include <meander/community/stability.hpp>
#include <meander/eval/agreement.hpp>
#include <meander/graph/planted.hpp>
#include <meander/io/labels.hpp>
#include <meander/io/read_graph.hpp>

#ifdef MEANDER_BENCH_IGRAPH
#include "../igraph_baseline.hpp"
#endif
#include "tables.hpp"

namespace reproduce {

void community_tables(const Data& data) {
    using namespace meander;
    const auto row = [](std::string_view what, bool top, FunctionRef<PlantedGraph(std::uint64_t)> make) {
        constexpr int seeds = 5;
        double ours = 0;
        std::map<std::string, double> baselines;
        for (std::uint64_t seed = 0; seed < seeds; ++seed) {
            const PlantedGraph known = make(seed);
            const Communities found = communities(known.graph, {.scales = NaturalScales::none, .seed = seed});
            ours += agreement(top ? found.levels[0] : found.labels, known.groups).ami / seeds;
            baselines["modularity"] +=
                agreement(markov_stability(known.graph, {.seed = seed}).labels, known.groups).ami / seeds;
#ifdef MEANDER_BENCH_IGRAPH
            bench::Igraph theirs(known.graph);
            baselines["igraph's Leiden"] += agreement(theirs.leiden(), known.groups).ami / seeds;
            baselines["igraph's Infomap"] += agreement(theirs.infomap(), known.groups).ami / seeds;
#endif
        }
        show(detail::concat(what, ", AMI of the ", top ? "top level" : "leaves"), NAN, ours);
        for (const auto& [name, ami] : baselines) show("  of " + name, NAN, ami);
    };
    row("unequal blocks", false,
        [](std::uint64_t seed) { return unequal_blocks({10, 10, 20, 20, 40, 80, 150, 400}, 0.5, 0.01, seed); });
    row("ring of cliques", false, [](std::uint64_t) { return ring_of_cliques(30, 5); });
    for (const double mixing : {0.2, 0.4, 0.5})
        row(detail::concat("LFR at ", mixing), false,
            [&](std::uint64_t seed) { return lfr_graph({.mixing = mixing, .seed = seed}); });
    for (const bool top : {true, false}) {
        row("nested blocks", top, [&](std::uint64_t seed) {
            const NestedGraph nested = nested_blocks({4, 4, 40}, {0.004, 0.04, 0.3}, seed);
            return PlantedGraph{nested.graph, nested.levels[top ? 0 : 1]};
        });
    }
    row("karate club", false, [](std::uint64_t) { return karate_club(); });
    const auto real = [&](const std::string& edges, const std::string& labels, bool top, bool unweighted = false) {
        const Graph graph = read_graph(data.folder / edges, {.unweighted = unweighted});
        const std::vector<Node> groups = read_labels(data.folder / labels, graph.names()).groups();
        row(detail::concat(labels.substr(0, 24), unweighted ? ", unweighted" : ""), top,
            [&](std::uint64_t) { return PlantedGraph{graph, groups}; });
    };
    for (const bool unweighted : {false, true}) {
        real("airport/edges.txt", "airport/continents.txt", true, unweighted);
        real("airport/edges.txt", "airport/countries.txt", false, unweighted);
    }
    real("football/edges.txt", "football/labels.txt", false);
    real("email-eu-core/email-Eu-core.txt", "email-eu-core/email-Eu-core-department-labels.txt", false);
    real("polblogs/edges.txt", "polblogs/labels.txt", true);
}

}  // namespace reproduce
