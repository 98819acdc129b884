/// Predicts links from edges and node features, with Gelato and with the multiscale predictor.
#include <iostream>

#include <meander/eval/links.hpp>
#include <meander/eval/split.hpp>
#include <meander/graph/block_model.hpp>
#include <meander/link/gelato_training.hpp>
#include <meander/link/multiscale.hpp>

int main() try {
    using namespace meander;
    const auto [graph, groups] = block_model({.nodes = 400, .edges = 1600, .blocks = 20});
    Eigen::MatrixXd topics = Eigen::MatrixXd::Zero(graph.size(), 20);
    for (Index node = 0; node < graph.size(); ++node) topics(node, groups[node]) = 1;
    const Features features = topics;

    const EdgeSplit split = split_edges(graph);
    const GelatoModel gelato = train_gelato(split.train, features, {.epochs = 10}).model;
    const MultiscaleModel multiscale = train_multiscale(split.train, features);
    for (const auto& [name, predictor] : {std::pair{"Gelato", gelato_predictor(gelato, split.train, features)},
                                          {"multiscale", multiscale_predictor(multiscale, split.train, features)}}) {
        const ScoredPair best = predictor.top({.top = 1}).at(0);
        std::cout << name << ": average precision "
                  << evaluate_links(predictor.scores(), split.train, split.test.pairs).average_precision
                  << ", likeliest link " << graph.describe({best.source, best.target}) << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
