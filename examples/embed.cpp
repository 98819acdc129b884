/// Embeds the karate club, or the edge list given as an argument, and prints the first vectors.
#include <algorithm>
#include <iostream>

#include <meander/embed/embed.hpp>
#include <meander/graph/families.hpp>
#include <meander/io/read_graph.hpp>

int main(int argc, char** argv) try {
    const meander::Graph graph = argc > 1 ? meander::read_graph(argv[1]) : meander::karate_club().graph;
    const auto embedding = meander::embed(graph, {.dimensions = 8});

    std::cout << "the first column has " << 100 * embedding.values[0] << "% of the variance" << '\n';
    for (meander::Index node = 0; node < std::min<meander::Index>(graph.size(), 5); ++node) {
        std::cout << "node " << graph.names()[node] << ": " << embedding.vectors.row(node) << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
