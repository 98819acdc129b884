#include <meander/explain/explain_set.hpp>
#include <meander/explain/model_file.hpp>
#include <meander/io/tu.hpp>
#include <meander/substructure/gcn_training.hpp>

#include "tables.hpp"

namespace reproduce {
namespace {

using namespace meander;

struct Published {
    const char* name;
    double baseline;
    double coverage;
    double cost;
    double accuracy;
};
constexpr std::array<Published, 4> collections{{{"NCI1", 16.54, 27.85, 0.1281, 0.78},
                                                {"Mutagenicity", 28.96, 37.08, 0.1135, 0.80},
                                                {"AIDS", 0.41, 14.66, 0.1516, 0.98},
                                                {"PROTEINS", 8.47, 10.93, 0.1856, 0.73}}};

/// The authors' models, and the graphs whose labels they know.
struct Setting {
    GcnClassifier classifier;
    LearnedDistance learned;
    GraphSet set{};

    explicit Setting(const std::filesystem::path& folder)
        : classifier(load_gcn(folder / "explain/classifier.safetensors"), 1),
          learned(load_learned_distance(folder / "explain/distance.safetensors")) {
        const GraphSet all = read_tu(folder);
        for (std::size_t g = 0; g < all.graphs.size(); ++g) {
            if (!std::ranges::includes(learned.node_labels, distinct(all.graphs[g].labels()))) continue;
            set.graphs.push_back(without_edge_labels(all.graphs[g]));
            set.classes.push_back(all.classes[g]);
        }
    }
};

}  // namespace

void explanations(const Data& data) {
    for (const auto& [name, baseline, coverage, cost, accuracy] : collections) {
        if (!data.wants(name)) continue;
        const auto [classifier, learned, set] = Setting(data.folder / "tu" / name);
        const auto row = [title = name](std::string_view what, double their_coverage, double their_cost,
                                        const Explanation& ours) {
            show(detail::concat(title, ", coverage: ", what), their_coverage, 100 * ours.coverage);
            show(detail::concat(title, ", median cost: ", what), their_cost, ours.median_cost);
        };
        row("own graphs, learned distance", baseline, NAN, explain_by_examples(set.graphs, classifier, {}, learned));
        row("learned distance", coverage, cost, explain(set.graphs, classifier, {}, learned));
        row("own graphs, proved", NAN, NAN, explain_by_examples(set.graphs, classifier));
        row("proved", NAN, NAN, explain(set.graphs, classifier));
        double mean = 0;
        for (const std::uint64_t seed : {0, 1, 2}) mean += train_gcn(set, {.seed = seed}).test_accuracy / 3;
        show(detail::concat(name, ", test accuracy of a GCN trained here"), accuracy, mean);
    }
}

void graph_classes(const Data& data) {
    for (const char* name : {"MUTAG", "NCI1", "Mutagenicity", "PROTEINS", "AIDS"}) {
        if (!data.wants(name)) continue;
        const GraphSet set = read_tu(data.folder / "tu" / name);
        show(detail::concat(name, ", ten-fold accuracy"), NAN, classify_graphs(set, {.folds = 10}).accuracy);
        show(detail::concat(name, ", coverage"), NAN, 100 * explain_set(set).explanation.coverage);
        show(detail::concat(name, ", coverage by its own graphs"), NAN,
             100 * explain_set(set, {.examples = true}).explanation.coverage);
    }
}

void ablations(const Data& data) {
    for (const Published& collection : collections) {
        if (!data.wants(collection.name)) continue;
        const Setting setting(data.folder / "tu" / collection.name);
        for (const auto& [what, walk] : {std::pair{"the whole walk", CounterfactualWalkOptions{}},
                                         {"no reinforcement", {.reinforcement = false}},
                                         {"no importance", {.importance = false}},
                                         {"no dynamic teleportation", {.dynamic_teleport = false}}}) {
            show(detail::concat(collection.name, ", proved coverage without local search: ", what), NAN,
                 100 * explain(setting.set.graphs, setting.classifier, {.walk = walk, .rounds = 0}).coverage);
        }
    }
}

}  // namespace reproduce
