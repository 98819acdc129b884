/// Embeds a graph by PMI, classifies and clusters its nodes, and places a new one.
#include <iostream>

#include <meander/embed/factorize_pmi.hpp>
#include <meander/embed/fold_in.hpp>
#include <meander/eval/agreement.hpp>
#include <meander/eval/classification.hpp>
#include <meander/eval/kmeans.hpp>
#include <meander/graph/block_model.hpp>
#include <meander/similarity/ranking.hpp>
#include <meander/walk/standard.hpp>

int main() try {
    using namespace meander;
    const auto [graph, groups] = block_model({.blocks = 10});
    const auto similarity = [](const Graph& any) { return pmi(standard_walk(any), {.time = 4}); };
    const Embedding<float> embedding = factorize(similarity(graph), {.dimensions = 16});

    std::cout << "Micro-F1 " << evaluate_classification(embedding.vectors, Labels::from_groups(groups)).micro << '\n';
    std::cout << "AMI " << agreement(kmeans(embedding.vectors, {.clusters = 10}).groups, groups).ami << '\n';

    const Graph grown = with_node(graph, "newcomer", {{"1"}, {"2"}});
    const Embedding<float> extended = fold_in(embedding, graph.names(), similarity(grown), grown.names());
    for (const ScoredPair& pair :
         nearest_neighbors(extended.vectors, {.top = 3, .nodes = {grown.names().at("newcomer")}})) {
        std::cout << "the newcomer is like " << grown.names()[pair.target] << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
