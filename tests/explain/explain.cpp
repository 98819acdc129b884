#include <stdexcept>

#include <meander/explain/explain.hpp>
#include <meander/explain/model_file.hpp>
#include <meander/explain/pictures.hpp>
#include <meander/graph/planted.hpp>
#include <meander/substructure/detail/gcn_batch.hpp>
#include <meander/substructure/gcn_training.hpp>

#include "support/gradients.hpp"
#include "support/labelled.hpp"

namespace {

/// Two neighbours with the label 2.
bool has_motif(const LabelledGraph& graph) {
    return std::ranges::any_of(
        graph.edges(), [&](NodePair edge) { return graph.label(edge.source) == 2 && graph.label(edge.target) == 2; });
}

GraphSet planted_set(int count) {
    Random random(1);
    GraphSet set;
    while (std::ssize(set.graphs) < count) {
        set.graphs.push_back(random_labelled(7 + random.below(3), 1, 3, random));
        set.classes.push_back(has_motif(set.graphs.back()) ? 5 : -5);
    }
    return set;
}

ExplainOptions quick_search(Index size = 3) {
    return {.size = size, .budget = 0.15, .walk = {.steps = 300}, .rounds = 3};
}

void check_proofs(const std::vector<LabelledGraph>& graphs, const Explanation& result, double budget) {
    REQUIRE(result.recourse.size() == result.inputs.size());
    double covered = 0;
    for (const Recourse& each : result.recourse) {
        const LabelledGraph reached = apply_edits(graphs[each.graph], each.edits);
        CHECK((has_motif(reached) && !has_motif(graphs[each.graph])));
        CHECK(detail::isomorphic(reached, result.counterfactuals[each.counterfactual]));
        CHECK(each.distance ==
              static_cast<double>(each.edits.size()) / (reached.elements() + graphs[each.graph].elements()));
        covered += each.distance <= budget ? 1 : 0;
    }
    CHECK(result.coverage == covered / static_cast<double>(result.inputs.size()));
}

}  // namespace

TEST_CASE("the summary shows a planted motif, proves its coverage, and beats the set's own graphs") {
    const std::vector<LabelledGraph> graphs = planted_set(80).graphs;
    ExplainOptions options = quick_search();
    options.threads = 1;
    const Explanation result = explain(graphs, has_motif, options);
    const Explanation baseline =
        explain_by_examples(graphs, has_motif, {.size = options.size, .budget = options.budget});
    check_proofs(graphs, result, options.budget);
    check_proofs(graphs, baseline, options.budget);
    CHECK(result.counterfactuals.size() == 3);
    CHECK(result.coverage > baseline.coverage);
    options.threads = 3;
    CHECK(explain(graphs, has_motif, options).counterfactuals == result.counterfactuals);

    const LabelledGraph stranger({0, 1, 0, 1}, {{0, 1}, {2, 3}});
    const Recourse way = recourse(stranger, result.counterfactuals);
    CHECK(has_motif(apply_edits(stranger, way.edits)));
    CHECK(recourse_svg(stranger, way, {{2, "<N>"}}).find("&lt;N&gt;") != std::string::npos);
    CHECK(summary_svg(result, options.budget).find("Counterfactual 2 covers") != std::string::npos);
}

TEST_CASE("the walk alone finds counterfactuals, with any part left out") {
    const std::vector<LabelledGraph> graphs = planted_set(30).graphs;
    for (const auto part : {&CounterfactualWalkOptions::reinforcement, &CounterfactualWalkOptions::importance,
                            &CounterfactualWalkOptions::dynamic_teleport}) {
        ExplainOptions options = quick_search();
        options.rounds = 0;
        options.walk.*part = false;
        const Explanation result = explain(graphs, has_motif, options);
        check_proofs(graphs, result, options.budget);
        CHECK(result.coverage > 0);
    }
}

TEST_CASE("constraints, batches and a distance of one's own are honoured") {
    struct Batched {
        std::size_t largest = 0;
        std::vector<double> batch(std::span<const LabelledGraph> graphs) {
            largest = std::max(largest, graphs.size());
            std::vector<double> answers(graphs.size());
            std::ranges::transform(graphs, answers.begin(), has_motif);
            return answers;
        }
    } batched;
    const std::vector<LabelledGraph> paths{{{0, 1, 2, 1}, {{0, 1}, {1, 2}, {2, 3}}},
                                           {{2, 0, 0, 1, 1, 0}, {{0, 1}, {1, 2}, {2, 3}, {4, 5}}}};
    ExplainOptions options = quick_search();
    options.allow_move = ValenceRule(paths);
    options.allow_graph = [](const LabelledGraph& graph) { return graph.size() >= 5; };
    const auto by_size = [](const LabelledGraph& a, const LabelledGraph& b) {
        return std::abs(a.size() - b.size()) * 0.1;
    };
    const Explanation result = explain(paths, batched, options, by_size);
    CHECK((result.coverage == 1 && batched.largest > 2 && result.counterfactuals.size() < 3));
    for (const LabelledGraph& graph : result.counterfactuals) {
        CHECK((has_motif(graph) && graph.size() >= 5));
        for (Node u = 0; u < graph.size(); ++u) CHECK(graph.degree(u) <= 2);
    }
}

TEST_CASE("explanations of nothing, and classifiers that fail") {
    const std::vector<LabelledGraph> graphs = planted_set(6).graphs;
    const auto always = [](double probability) { return [=](const LabelledGraph&) { return probability; }; };
    CHECK(explain(graphs, always(1), quick_search()).inputs.empty());
    const Explanation hopeless = explain(graphs, always(0), quick_search());
    CHECK((hopeless.inputs.size() == 6 && hopeless.counterfactuals.empty() && hopeless.coverage == 0 &&
           std::isnan(hopeless.median_cost)));
    CHECK_ERROR(InvalidInput, "nan", explain(graphs, always(NAN), quick_search()));
    auto fragile = [calls = 0](const LabelledGraph&) mutable {
        return ++calls < 100 ? 0.0 : throw std::domain_error("broken");
    };
    CHECK_THROWS_AS(explain(graphs, fragile, quick_search()), std::domain_error);
    CHECK_ERROR(Cancelled, "", explain(graphs, always(0), {.progress = [](const Progress&) { return false; }}));
    CHECK_ERROR(InvalidInput, "size", explain(graphs, has_motif, quick_search(0)));
}

TEST_CASE("the graph classifier's gradient, training and file") {
    const GraphSet set = planted_set(200);
    Workspace workspace(1);
    Random random(1);
    GcnModel<double> small = detail::untrained_gcn<double>(set, 3, 5, random);
    detail::GcnBatch<double> batch(set, all_nodes(6), small);
    check_gradients(detail::parameters_of(small), [&] { return batch.backpropagate(small, workspace); });

    GcnTraining training = train_gcn(set, {.width = 12, .epochs = 40});
    const auto loaded = parse_model<GcnModel<float>>({"model", model_bytes(training.model)});
    const GcnClassifier classifier(loaded, 5);
    double right = 0;
    for (const LabelledGraph& graph : set.graphs) right += (classifier(graph) >= 0.5) == has_motif(graph) ? 1 : 0;
    CHECK(right >= 180);
    const std::vector<Label> classes = classify_graphs(network_of(loaded), set.graphs).labels;
    for (Index k = 0; k < 200; ++k) CHECK((classes[k] == 5) == (classifier(set.graphs[k]) >= 0.5));
    CHECK_NEAR(GcnClassifier(training.model, -5)(set.graphs[0]), 1 - classifier(set.graphs[0]), 1e-9);
    CHECK_ERROR(InvalidInput, "node label 8", classifier(LabelledGraph({8}, {})));
    CHECK_ERROR(InvalidInput, "no class 1", GcnClassifier(loaded, 1));
    CHECK_ERROR(FileError, "no learned distance", parse_learned_distance({"model", model_bytes(loaded)}));
    detail::TensorFile deeper = detail::parse_safetensors({"model", model_bytes(loaded)});
    deeper.tensors["lin1.bias"] = detail::Tensor::of({1}, std::array{0.5F}.data());
    CHECK_ERROR(FileError, "'lin1.bias'", parse_model<GcnModel<float>>({"model", detail::to_safetensors(deeper)}));
    CHECK_ERROR(InvalidInput, "two classes", train_gcn({{set.graphs[0]}, {1}}));
}

TEST_CASE("a GCN learns from a few graphs without labels") {
    GraphSet set;
    for (int g = 0; g < 40; ++g) {
        const Graph graph = unequal_blocks({12}, g % 2 == 0 ? 0.2 : 0.7, 0, g).graph;
        set.graphs.emplace_back(std::vector<Label>(12), graph.edges().pairs);
        set.classes.push_back(g % 2);
    }
    const GcnClassifier classifier(train_gcn(set, {.width = 12, .epochs = 40, .seed = GENERATE(0U, 1U, 2U)}).model, 1);
    int right = 0;
    for (int g = 0; g < 40; ++g) right += (classifier(set.graphs[g]) >= 0.5) == (g % 2 == 1) ? 1 : 0;
    CHECK(right >= 36);
}
