#include <meander/anomaly/detect.hpp>
#include <meander/community/hierarchy.hpp>
#include <meander/eval/agreement.hpp>
#include <meander/eval/holdout.hpp>
#include <meander/explain/explain.hpp>
#include <meander/explain/model_file.hpp>
#include <meander/features/read_features.hpp>
#include <meander/io/labels.hpp>
#include <meander/io/read_graph.hpp>
#include <meander/io/tu.hpp>

#include "support/data.hpp"

TEST_CASE("GCFExplainer's models give their authors' values, and their baseline") {
    for (const auto& [name, coverage] :
         {std::pair{"NCI1", 0.1654}, {"Mutagenicity", 0.2896}, {"AIDS", 0.0041}, {"PROTEINS", 0.0847}}) {
        const std::filesystem::path folder = data_file("tu") / name;
        const GraphSet set = read_tu(folder);
        const GcnClassifier classifier(load_gcn(folder / "explain/classifier.safetensors"), 1);
        const LearnedDistance distance = load_learned_distance(folder / "explain/distance.safetensors");
        std::ifstream file(folder / "explain/expected.txt");
        file.ignore(1000, '\n');
        std::vector<LabelledGraph> kept;
        Index id = 0;
        for (double probability = 0, edits = 0; file >> id >> probability >> edits;) {
            const LabelledGraph& graph = kept.emplace_back(set.graphs[id - 1]);
            CHECK_NEAR(classifier(graph), probability, 1e-4);
            CHECK_NEAR(distance(kept[0], graph) * (kept[0].elements() + graph.elements()), edits, 1e-2);
        }
        CHECK_NEAR(explain_by_examples(kept, classifier, {}, distance).coverage, coverage, 1e-4);
    }
}

TEST_CASE("one hierarchy of airports has the continents and the countries") {
    const Graph graph = read_graph(data_file("airport/edges.txt"));
    const Communities found = communities(graph, {.scales = NaturalScales::none});
    CHECK(agreement(found.levels[0], read_labels(data_file("airport/continents.txt"), graph.names()).groups()).ami >=
          0.72);
    CHECK(agreement(found.labels, read_labels(data_file("airport/countries.txt"), graph.names()).groups()).ami >= 0.75);
}

TEST_CASE("the anomalies of inj_cora") {
    const AttributedGraph data =
        read_features(data_file("inj_cora/features.mtx"), read_graph(data_file("inj_cora/edges.txt")));
    CHECK(roc_auc(anomalies(data.graph, data.features).scores,
                  read_labels(data_file("inj_cora/labels.txt"), data.graph.names()).groups()) >= 0.88);
}
