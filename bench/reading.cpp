/// Reading an edge list, beside the loop that most programs start with.
#include <fstream>
#include <random>

#include <meander/io/read_graph.hpp>

#include "support.hpp"

namespace {

using namespace meander;

void against_ifstream(benchmark::State& state, const Graph& graph) {
    const auto path =
        std::filesystem::temp_directory_path() / detail::concat("meander-bench-", std::random_device()(), ".txt");
    {
        std::vector<NodePair> pairs = graph.edges().pairs;
        Random(1).shuffle(pairs);
        std::ofstream file(path);
        for (const auto [u, v] : pairs) file << u << ' ' << v << '\n';
    }
    Graph ours;
    const double seconds = bench::measure(state, 3, [&] { ours = read_graph(path); });
    SparseMatrix theirs;
    const double baseline = bench::best_seconds(3, [&] {
        std::ifstream file(path);
        std::vector<Eigen::Triplet<double>> triplets;
        Node nodes = 0;
        for (Node u = 0, v = 0; file >> u >> v; nodes = std::max({nodes, u + 1, v + 1})) {
            triplets.emplace_back(u, v, 1);
            triplets.emplace_back(v, u, 1);
        }
        theirs.resize(nodes, nodes);
        theirs.setFromTriplets(triplets.begin(), triplets.end());
    });
    std::filesystem::remove(path);
    state.counters["x_ifstream"] = baseline / seconds;

    const auto number = [&](Node node) { return std::stoi(ours.names()[node]); };
    bool same = ours.adjacency().nonZeros() == theirs.nonZeros();
    for (const auto [u, v] : ours.edges().pairs) same = same && theirs.coeff(number(u), number(v)) == 1;
    bench::verify(state, same, "the graphs differ");
}

const bench::Suite reading([] { bench::add("read", {"10k", "1M"}, against_ifstream); });

}  // namespace
