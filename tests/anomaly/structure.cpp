#include <meander/anomaly/detect.hpp>
#include <meander/anomaly/model_file.hpp>
#include <meander/eval/holdout.hpp>
#include <meander/graph/block_model.hpp>

#include "support/attributed.hpp"

TEST_CASE("the structure alone shows cliques, dense blocks, stars and bridges, and says which") {
    EdgeList edges{block_model({.nodes = 1500, .edges = 7000, .blocks = 8, .mixing = 0.03}).graph.edges().pairs};
    const std::vector<Node> chosen = Random(1).permutation(1500);
    for (Node a = 0; a < 8; ++a) {
        for (Node b = 0; b < 8; ++b)
            edges.pairs.insert(edges.pairs.end(), {{chosen[a], chosen[b]}, {chosen[8 + a], chosen[16 + b]}});
    }
    for (Node k = 0; k < 30; ++k)
        edges.pairs.insert(edges.pairs.end(), {{chosen[24], 1500 + k}, {chosen[25], chosen[100 + k]}});
    std::erase_if(edges.pairs, [](NodePair pair) { return pair.source == pair.target; });
    const Anomalies found = anomalies(Graph(NodeNames::numbered(1530), edges));
    std::vector<Node> planted(1530);
    for (Node k = 0; k < 26; ++k) planted[chosen[k]] = 1;
    CHECK(roc_auc(found.scores, planted) > 0.98);
    for (const auto& [k, pattern] :
         {std::pair{0, "near-clique"}, {8, "dense block"}, {24, "star: 30 of"}, {25, "bridge"}}) {
        CAPTURE(found.reasons[chosen[k]]);
        CHECK(found.reasons[chosen[k]].starts_with(pattern));
    }
}

TEST_CASE("with labels, trees find a rule, and a wild measurement is an anomaly on either side") {
    const PlantedGraph planted = block_model({.nodes = 900, .edges = 3000, .blocks = 3});
    Eigen::MatrixXd rows = noisy_features(planted.groups, 3, 0).matrix()->toDense();
    std::vector<Node> truth;
    for (Node u = 0; u < 900; ++u) truth.push_back(std::abs(rows(u, 0) - 0.5) < 0.4 ? 1 : 0);
    const NodeSplit split = split_nodes(truth, 0.3);
    const WaveletModel model =
        train_wavelet_network(planted.graph, rows, detail::only_at(truth, split.train), {.width = 8, .epochs = 10})
            .model;
    const auto loaded = parse_model<WaveletModel>({"model", model_bytes(model)});
    const std::vector<double> scores = anomalies(loaded, planted.graph, rows).scores;
    CHECK(scores == anomalies(model, planted.graph, rows).scores);
    CHECK(roc_auc(scores, detail::only_at(truth, split.held_out)) > 0.98);

    rows(7, 1) = GENERATE(1e30, -1e30);
    const Anomalies found = anomalies(loaded, planted.graph, rows);
    CHECK(found.scores[7] == std::ranges::max(found.scores));
    CHECK(found.reasons[7].starts_with("feature 2 is "));
}
