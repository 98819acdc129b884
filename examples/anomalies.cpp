/// Plants anomalies of three sizes in a graph, and finds them without labels.
#include <iostream>

#include <meander/anomaly/detect.hpp>
#include <meander/eval/holdout.hpp>
#include <meander/graph/injected.hpp>
#include <meander/graph/planted.hpp>

int main() try {
    using namespace meander;
    const auto [graph, groups] = unequal_blocks(std::vector(10, 100), 0.06, 0.0005);
    Random random(1);
    Matrix<double> features(graph.size(), 10);
    for (Index u = 0; u < features.rows(); ++u) {
        for (Index j = 0; j < features.cols(); ++j) features(u, j) = random.normal() + (j == groups[u] ? 5 : 0);
    }
    const InjectedGraph data = inject_anomalies(graph, features, {.groups = {{20, 1}, {2, 8}, {1, 30}}});

    const Anomalies found = anomalies(data.graph, data.features);
    std::cout << "AUC " << roc_auc(found.scores, data.sizes) << '\n';
    for (const auto& [nodes, score, scale] : found.groups)
        std::cout << nodes.size() << " nodes at the scale " << scale << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
