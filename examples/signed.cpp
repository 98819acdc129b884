/// Measures the polarization of a graph of two factions, and predicts its next conflicts.
#include <iostream>

#include <meander/graph/polarized.hpp>
#include <meander/link/signed.hpp>
#include <meander/similarity/polarization.hpp>

int main() try {
    using namespace meander;
    const Graph graph = polarized_graph({.nodes = 200, .edges = 2000, .blocks = 2, .mixing = 0.5}).graph;
    std::cout << "polarization " << polarization(graph, {.time = 3}).mean << '\n';

    for (const auto [source, target, probability] : signed_predictors(graph).negative.top({.top = 5})) {
        std::cout << "conflict " << graph.describe({source, target}) << ' ' << probability << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
