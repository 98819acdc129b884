#include <meander/explain/classify_graphs.hpp>
#include <meander/explain/explain_set.hpp>
#include <meander/explain/json.hpp>
#include <meander/explain/model_file.hpp>

#include "support/labelled.hpp"

namespace {

/// Chains of atoms 0 and 1. In class 10 one bond has the label 1, in class 20 the label 2, and in class 30 neither.
GraphSet bonded_chains(int count) {
    Random random(1);
    GraphSet set;
    for (int g = 0; g < count; ++g) {
        std::vector<Label> atoms(6 + random.below(4));
        for (Label& atom : atoms) atom = random.below(2);
        std::vector<NodePair> bonds;
        for (Node u = 1; u < std::ssize(atoms); ++u) bonds.push_back({u - 1, u});
        std::vector<Label> kinds(bonds.size());
        kinds[random.below(kinds.size())] = (g + 1) % 3;
        set.graphs.emplace_back(atoms, bonds, kinds);
        set.classes.push_back(10 + 10 * (g % 3));
    }
    return set;
}

}  // namespace

TEST_CASE("the smallest ring through each node") {
    // A triangle and a hexagon that share an edge, a tail, and a ring of seven.
    const LabelledGraph graph(std::vector<Label>(15), {{0, 1},
                                                       {1, 2},
                                                       {2, 0},
                                                       {2, 3},
                                                       {3, 4},
                                                       {4, 5},
                                                       {5, 6},
                                                       {6, 1},
                                                       {6, 7},
                                                       {8, 9},
                                                       {9, 10},
                                                       {10, 11},
                                                       {11, 12},
                                                       {12, 13},
                                                       {13, 14},
                                                       {14, 8}});
    CHECK(detail::smallest_rings(graph) == std::vector{3, 3, 3, 6, 6, 6, 6, 0, 0, 0, 0, 0, 0, 0, 0});
}

TEST_CASE("graphs are classified by their bonds, under any numbering, and the bond is shown") {
    const GraphSet set = bonded_chains(150);
    const GraphClassification found = classify_graphs(set, {.folds = 5});
    CHECK(found.accuracy > 0.95);
    CHECK(found.probabilities.rowwise().maxCoeff().mean() > 0.8);
    Random random(2);
    const LabelledGraph shuffled = renumbered(set.graphs[0], random.permutation(set.graphs[0].size()));
    CHECK_NEAR(found.model.probabilities(shuffled)[0], found.model.probabilities(set.graphs[0])[0], 1e-6);
    const std::vector<Substructure> parts = substructures(found.model, set.graphs, {.top = 1});
    REQUIRE(parts.size() == 3);
    for (const Label bond : {1, 2}) {
        CHECK(parts[bond - 1].label == 10 * bond);
        CHECK(std::ranges::count(parts[bond - 1].graph.edge_labels(), bond) == 1);
    }
}

TEST_CASE("a model refuses a set that is labelled otherwise than its own, but not one new label") {
    const GraphModel model = classify_graphs(bonded_chains(60)).model;
    const auto judge = [&](std::vector<Label> atoms, const std::vector<Label>& bonds, GraphSet set = {}) {
        set.graphs.emplace_back(std::move(atoms), std::vector<NodePair>{{0, 1}, {1, 2}, {2, 3}}, bonds);
        return classify_graphs(model, set).labels[0];
    };
    CHECK(judge({0, 1, 0, 7}, {0, 2, 0}) == 20);
    CHECK_ERROR(InvalidInput, "node labels are new", judge({7, 7, 7, 0}, {0, 2, 0}));
    CHECK_ERROR(InvalidInput, "edge labels are new", judge({0, 1, 0, 1}, {7, 2, 7}));
    CHECK_ERROR(InvalidInput, "from node labels", judge({0, 0, 0, 0}, {0, 2, 0}, {.lacks_node_labels = true}));
    CHECK_ERROR(InvalidInput, "from edge labels", judge({0, 1, 0, 1}, {}, {.lacks_edge_labels = true}));
    CHECK_ERROR(InvalidInput, "from edge labels", explain_set(bonded_chains(9), {.model = model, .published = true}));
}

TEST_CASE("cross-validation cannot learn random classes, which the whole model does") {
    GraphSet set;
    Random random(3);
    for (int g = 0; g < 200; ++g) {
        set.graphs.push_back(random_labelled(12, 2, 4, random));
        set.classes.push_back(random.below(2));
    }
    const GraphClassification found = classify_graphs(set, {.folds = 4});
    CHECK(found.accuracy < 0.62);
    CHECK(found.probabilities.rowwise().maxCoeff().mean() < 0.62);
    CHECK(accuracy(classify_graphs(found.model, set.graphs), set.classes) > 0.95);
    CHECK_ERROR(InvalidInput, "`folds`", classify_graphs(set, {.folds = 201}));
}

TEST_CASE("graphs without labels are classified by their structure") {
    GraphSet set;
    Random random(4);
    for (int g = 0; g < 80; ++g) {
        set.graphs.push_back(random_labelled(10 + random.below(10), 8 * (g % 2), 1, random));
        set.classes.push_back(g % 2);
    }
    CHECK(classify_graphs(set, {.folds = 4}).accuracy > 0.95);
}

TEST_CASE("counterfactuals change bonds, keep to valences, and are connected") {
    GraphSet set = bonded_chains(60);
    for (int g = 0; g < 60; g += 6) {
        std::vector<Label> atoms = set.graphs[g].labels();
        atoms.push_back(1);
        set.graphs[g] = {atoms, set.graphs[g].edges(), set.graphs[g].edge_labels()};
    }
    const SetExplanation result =
        explain_set(set, {.desired = 20, .search = {.size = 3, .walk = {.steps = 200}, .rounds = 2}});
    CHECK(result.test_accuracy > 0.8);
    CHECK(result.explanation.coverage > 0.3);
    for (const LabelledGraph& graph : result.explanation.counterfactuals) {
        CHECK(detail::is_connected(graph));
        for (Node u = 0; u < graph.size(); ++u) {
            CHECK(graph.degree(u) <= 2);
            CHECK((graph.degree(u) < 2 || graph.label_towards(u, 0) == 0 || graph.label_towards(u, 1) == 0));
        }
    }
    for (const Recourse& each : result.explanation.recourse)
        CHECK(detail::isomorphic(apply_edits(set.graphs[each.graph], each.edits),
                                 result.explanation.counterfactuals[each.counterfactual]));
    CHECK(to_json(result.explanation).find(R"("op": "relabel_edge")") != std::string::npos);
}

TEST_CASE("the published setting trains a network, and only it lets a counterfactual fall apart") {
    const GraphSet set = bonded_chains(30);
    const bool published = GENERATE(false, true);
    const SetExplanation result =
        explain_set(set, {.published = published, .search = {.walk = {.steps = 20}, .rounds = 0}});
    CHECK((result.choices.model.value_or(GraphModel()).network() != nullptr) == published);
    CHECK(result.explanation.choices.connected == !published);
}

TEST_CASE("a saved classifier of graphs keeps the numbers of its classes") {
    const GraphModel model = classify_graphs(bonded_chains(30)).model;
    CHECK(parse_graph_model({"file", model_bytes(model)}).classes() == std::vector<Label>{10, 20, 30});
}
