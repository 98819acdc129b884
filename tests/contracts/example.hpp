/// One small input for each kind of task.
#pragma once

#include <meander/meander.hpp>

#include "support/attributed.hpp"
#include "support/labelled.hpp"

struct Example {
    PlantedGraph planted = block_model({.nodes = 400, .edges = 2400, .blocks = 4, .mixing = 0.1});
    Graph graph = planted.graph;
    Features features = noisy_features(planted.groups, 8, 2);
    Labels labels = Labels::from_groups(planted.groups);
    Graph feuds = polarized_graph({.nodes = 120, .edges = 600, .blocks = 2, .mixing = 0.3}, 0.9).graph;
    Graph ratings = rated(graph);
    GraphSet molecules = random_molecules();

private:
    static Graph rated(const Graph& links) {
        GraphBuilder builder("user", "item");
        for (const auto [u, v] : links.edges().pairs) builder.add_edge(u % 100, v % 80);
        return builder.build();
    }

    static GraphSet random_molecules() {
        Random random(1);
        GraphSet set;
        for (int k = 0; k < 20; ++k) {
            set.graphs.push_back(random_labelled(7 + k % 4, 1, 3, random));
            set.classes.push_back(k % 4 / 2);
        }
        return set;
    }
};

using Numbers = std::vector<double>;

template <class Values>
Numbers numbers_in(const Values& values) {
    return {values.data(), values.data() + values.size()};
}

inline Numbers numbers_in(const std::vector<ScoredPair>& pairs) {
    Numbers numbers;
    for (const auto [source, target, score] : pairs)
        numbers.insert(numbers.end(), {static_cast<double>(source), static_cast<double>(target), score});
    return numbers;
}

inline Numbers numbers_in(const LinkPredictor& predictor, int threads = 0) {
    return numbers_in(predictor.top({.top = 20, .threads = threads}));
}
