/// From a set of graphs to an explanation in one call: with a classifier that is given or trained here.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <meander/explain/explain.hpp>
#include <meander/explain/gcn_training.hpp>
#include <meander/explain/learned_distance.hpp>
#include <meander/explain/pictures.hpp>

namespace meander {

struct SetExplainOptions {
    /// Without one, a classifier is trained on the set's classes.
    std::optional<GraphModel> model{};
    /// In place of the edit distance. Its coverage is not proved.
    std::optional<LearnedDistance> distance{};
    /// The class to reach; by default the classifier's last.
    std::optional<Label> desired{};
    /// Keep to a ValenceRule. Unless given, if it suits the set.
    std::optional<bool> valence{};
    /// The setting of GCFExplainer's paper: no edge labels, no valences unless asked for, counterfactuals in as many
    /// parts as their inputs, and a GCN if a classifier is trained. A learned `distance` implies it.
    bool published = false;
    /// As explain_by_examples.
    bool examples = false;
    /// The position of a graph for recourse_svg. The search does not begin unless it is an input.
    std::optional<Index> shown{};
    /// Its seed, threads and progress are those below.
    ExplainOptions search{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static void each_choice(auto& self, const auto& visit) {
        visit("desired", self.desired);
        visit("valence", self.valence);
        ExplainOptions::each_choice(self.search, visit);
    }
};

struct SetExplanation {
    /// Its positions are those of the whole set.
    Explanation explanation{};
    /// The graphs with a node label that a model does not know.
    std::vector<Index> left_out{};
    /// Of a classifier that was trained here, on held-out graphs. Otherwise NaN.
    double test_accuracy = NAN;
    /// They hold the classifier.
    SetExplainOptions choices{};
};

namespace detail {

inline GraphSet with_plain_edges(GraphSet set) {
    for (LabelledGraph& graph : set.graphs) graph = without_edge_labels(graph);
    set.lacks_edge_labels = true;
    return set;
}

}  // namespace detail

template <std::same_as<GraphSet> Set>
[[nodiscard]] SetExplanation explain_set(const Set& whole, const SetExplainOptions& options = {}) {
    const bool published = options.published || options.distance;
    const Set plain = published ? detail::with_plain_edges(whole) : Set();
    const Set& set = published ? plain : whole;
    const ExplainOptions& given = options.search;
    detail::refuse(options.examples && given.walk.steps, "steps", "with `examples`");
    detail::refuse(options.examples && given.rounds, "rounds", "with `examples`");
    detail::refuse(options.examples && options.valence.value_or(false), "valence", "with `examples`");
    SetExplanation result{.choices = detail::kept(options)};
    result.choices.published = published;
    if (!options.model && published) {
        require(!set.classes.empty(), "the set has no classes to train on; give a classifier as `model`");
        const GcnTraining training = train_gcn(set, run_as<GcnOptions>(options));
        result.choices.model = network_of(training.model);
        result.test_accuracy = training.test_accuracy;
    } else if (!options.model) {
        const GraphClassification training = classify_graphs(set, run_as<ClassifyGraphsOptions>(options));
        result.choices.model = training.model;
        result.test_accuracy = training.accuracy;
    }
    const GraphModel& model = *result.choices.model;
    if (options.model) model.require_suits(set);
    const ClassProbability classifier(model, detail::settle(result.choices.desired, model.classes().back()));

    const auto known = [&](Label label) {
        return model.takes(label) &&
               (!options.distance || std::ranges::count(options.distance->node_labels, label) > 0);
    };
    std::vector<LabelledGraph> graphs;
    std::vector<Index> positions;
    for (Index g = 0; g < std::ssize(set.graphs); ++g) {
        const bool usable = std::ranges::all_of(set.graphs[g].labels(), known);
        (usable ? positions : result.left_out).push_back(g);
        if (usable) graphs.push_back(set.graphs[g]);
    }
    if (graphs.empty()) {
        std::vector<Label> unknown = labels_in(set.graphs);
        std::erase_if(unknown, known);
        throw InvalidInput(
            concat("every graph has a node label that the model does not know, among ", joined(unknown)));
    }

    if (options.shown) {
        require(std::ranges::count(positions, *options.shown) > 0, "there is no graph ", *options.shown + 1,
                " to draw, or it was left out");
        require(classifier(set.graphs[*options.shown]) < 0.5, "graph ", *options.shown + 1,
                " has the desired class, and needs no recourse");
    }
    ExplainOptions search = run_as(options, given);
    if (detail::settle(result.choices.valence, !published && !options.examples && ValenceRule::suits(graphs)))
        search.valences.emplace(graphs);
    search.connected = search.connected || (!published && !options.examples);
    const auto by = [&](const auto& distance) {
        return options.examples ? explain_by_examples(graphs, classifier, search, distance)
                                : explain(graphs, classifier, search, distance);
    };
    result.explanation = options.distance ? by(*options.distance) : by(EditDistance());
    for (Index& input : result.explanation.inputs) input = positions[input];
    for (Recourse& each : result.explanation.recourse) each.graph = positions[each.graph];
    result.choices.search.walk = result.explanation.choices.walk;
    result.choices.search.rounds = result.explanation.choices.rounds;
    return result;
}

/// One graph of the set with its edits: the one to be `shown`, or else the one with the least distance.
[[nodiscard]] inline std::string recourse_svg(const GraphSet& set, const SetExplanation& result,
                                              const LabelNames& names = {}) {
    const Explanation& explanation = result.explanation;
    if (explanation.recourse.empty()) return summary_svg(explanation, explanation.choices.budget);
    const Recourse& chosen = *std::ranges::min_element(explanation.recourse, {}, [&](const Recourse& each) {
        return std::pair(each.graph != result.choices.shown, each.distance);
    });
    const LabelledGraph& graph = set.graphs[chosen.graph];
    return recourse_svg(result.choices.published ? without_edge_labels(graph) : graph, chosen, names,
                        concat("Graph ", chosen.graph + 1));
}

}  // namespace meander
