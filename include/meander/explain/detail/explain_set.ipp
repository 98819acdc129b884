#pragma once

#include <algorithm>
#include <utility>

#include <meander/explain/classify_graphs.hpp>
#include <meander/explain/explain.hpp>
#include <meander/explain/explain_set.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/explain/pictures.hpp>
#include <meander/substructure/gcn_training.hpp>

namespace meander {
namespace detail {

inline GraphSet with_plain_edges(GraphSet set) {
    for (LabelledGraph& graph : set.graphs) graph = without_edge_labels(graph);
    set.lacks_edge_labels = true;
    return set;
}

}  // namespace detail

MEANDER_API SetExplanation explain_set(const GraphSet& whole, const SetExplainOptions& options) {
    detail::check_options(options, {{options.examples, ExplainOptions::with_examples}});
    const ProgressScope scope(options.progress);
    const bool published = options.published || options.distance;
    const GraphSet plain = published ? detail::with_plain_edges(whole) : GraphSet();
    const GraphSet& set = published ? plain : whole;
    SetExplanation result{.choices = detail::kept(options)};
    result.choices.published = published;
    if (!options.model && published) {
        detail::require(!set.classes.empty(), "the set has no classes to train on; give a classifier as `model`");
        const GcnTraining training = train_gcn(set, detail::run_as<GcnOptions>(options));
        result.choices.model = network_of(training.model);
        result.test_accuracy = training.test_accuracy;
    } else if (!options.model) {
        const GraphClassification training = classify_graphs(set, detail::run_as<ClassifyGraphsOptions>(options));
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
        throw InvalidInput(detail::concat("every graph has a node label that the model does not know, among ",
                                          detail::joined(unknown)));
    }

    if (options.shown) {
        detail::require(std::ranges::count(positions, *options.shown) > 0, "there is no graph ", *options.shown + 1,
                        " to draw, or it was left out");
        detail::require(classifier(set.graphs[*options.shown]) < 0.5, "graph ", *options.shown + 1,
                        " has the desired class, and needs no recourse");
    }
    ExplainOptions search = detail::run_as(options, options.search);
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

MEANDER_API std::string recourse_svg(const GraphSet& set, const SetExplanation& result, const LabelNames& names) {
    const Explanation& explanation = result.explanation;
    if (explanation.recourse.empty()) return summary_svg(explanation, explanation.choices.budget);
    const Recourse& chosen = *std::ranges::min_element(explanation.recourse, {}, [&](const Recourse& each) {
        return std::pair(each.graph != result.choices.shown, each.distance);
    });
    const LabelledGraph& graph = set.graphs[chosen.graph];
    return recourse_svg(result.choices.published ? without_edge_labels(graph) : graph, chosen, names,
                        detail::concat("Graph ", chosen.graph + 1));
}

}  // namespace meander
