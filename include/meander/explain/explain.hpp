/// Global counterfactual explanation: a few graphs that the classifier accepts, such that many of those it rejects are
/// a few edits from one of them. GCFExplainer (Kosan, Huang, Medya, Ranu and Singh, WSDM 2023), then a local search.
#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include <meander/core/finite.hpp>
#include <meander/explain/concepts.hpp>
#include <meander/explain/detail/alignment_tracker.hpp>
#include <meander/explain/detail/summarize.hpp>

namespace meander {
namespace detail {

/// A lock that is taken unless T may be called concurrently.
template <class T>
std::unique_lock<std::mutex> lock_for(std::mutex& mutex) {
    return Concurrent<T> ? std::unique_lock<std::mutex>() : std::unique_lock(mutex);
}

template <GraphClassifier C>
Classify checked_classifier(C& classifier) {
    return [&classifier, mutex = std::make_shared<std::mutex>()](std::span<const LabelledGraph> graphs) {
        const auto lock = lock_for<C>(*mutex);
        std::vector<double> probabilities;
        if constexpr (BatchClassifier<C>) {
            probabilities = classifier.batch(graphs);
        } else {
            for (const LabelledGraph& graph : graphs) probabilities.push_back(classifier(graph));
        }
        require(probabilities.size() == graphs.size(), "the classifier gave ", probabilities.size(), " answers for ",
                graphs.size(), " graphs");
        for (const double probability : probabilities)
            require(probability >= 0 && probability <= 1, "the classifier gave ", probability,
                    ", which is no probability");
        return probabilities;
    };
}

/// The result borrows the distance and the problem.
template <GraphDistance D>
MakeTracker trackers_for(const D& distance, const Problem& problem) {
    const std::span<const LabelledGraph> inputs = problem.inputs;
    if constexpr (std::same_as<D, EditDistance>) {
        return [prepared = std::vector<PreparedGraph>(inputs.begin(), inputs.end()), &problem](
                   LabelledGraph graph, std::vector<Node> chosen) {
            return std::make_unique<AlignmentTracker>(std::move(graph), std::move(chosen), prepared, problem.sketches,
                                                      problem.options.budget);
        };
    } else {
        Measure unchecked = [&distance, inputs](const LabelledGraph& graph, std::span<const Node> chosen,
                                                std::span<double> distances) {
            for (std::size_t k = 0; k < chosen.size(); ++k) distances[k] = distance(inputs[chosen[k]], graph);
        };
        if constexpr (requires { distance.against(inputs); }) unchecked = distance.against(inputs);
        Measure measure = [unchecked = std::move(unchecked), mutex = std::make_shared<std::mutex>()](
                              const LabelledGraph& graph, std::span<const Node> chosen, std::span<double> distances) {
            const auto lock = lock_for<D>(*mutex);
            unchecked(graph, chosen, distances);
            for (const double each : distances)
                require(each >= 0 && detail::is_finite(each), "the distance function gave ", each);
        };
        return [measure = std::move(measure)](LabelledGraph graph, std::vector<Node> chosen) {
            return std::make_unique<MeasuringTracker>(std::move(graph), std::move(chosen), measure);
        };
    }
}

/// With `own_graphs_only`, the summary is chosen among the given graphs.
inline Explanation explain(std::span<const LabelledGraph> graphs, Classify classify,
                           FunctionRef<MakeTracker(const Problem&)> trackers, int most_rounds, ExplainOptions options,
                           bool own_graphs_only) {
    require(options.size >= 1 && options.size <= 1000, "the summary's size must be from 1 to 1000, not ", options.size);
    require(options.budget > 0 && detail::is_finite(options.budget), "the budget must be positive, not ",
            options.budget);
    require(options.rounds.value_or(0) >= 0 && options.walk.steps.value_or(0) >= 0,
            "rounds and steps cannot be negative");
    require(
        options.walk.teleport > 0 && options.walk.teleport < 1 && options.walk.alpha >= 0 && options.walk.alpha <= 1,
        "teleport must be between 0 and 1, and alpha from 0 to 1");
    for (std::size_t g = 0; g < graphs.size(); ++g) require(graphs[g].size() > 0, "graph ", g, " has no nodes");
    Workspace workspace(options.threads);
    Problem problem{
        .options = options,
        .classify = std::move(classify),
        .labels = options.labels.empty() ? labels_in(graphs) : distinct(options.labels),
        .edge_labels = options.edge_labels.empty() ? edge_labels_in(graphs) : distinct(options.edge_labels)};
    std::vector<Label> on_nodes;
    std::vector<Label> on_edges;
    for (const LabelledGraph& graph : graphs) {
        std::ranges::copy(graph.labels(), std::back_inserter(on_nodes));
        std::ranges::copy(graph.edge_labels(), std::back_inserter(on_edges));
    }
    problem.likely_labels = by_frequency(problem.labels, on_nodes);
    problem.likely_edge_labels = by_frequency(problem.edge_labels, on_edges);
    std::vector<double> probabilities(graphs.size());
    workspace.for_ranges(std::ssize(graphs), 64, [&](Index begin, Index end) {
        std::ranges::copy(problem.classify(graphs.subspan(begin, end - begin)), probabilities.begin() + begin);
    });
    Explanation result;
    std::vector<LabelledGraph> examples;
    for (Index g = 0; g < std::ssize(graphs); ++g) {
        if (!accepted(probabilities[g])) {
            result.inputs.push_back(g);
            problem.inputs.push_back(graphs[g]);
            problem.sketches.push_back(sketch_of(graphs[g]));
        } else if (problem.allows(graphs[g])) {
            examples.push_back(graphs[g]);
        }
    }
    if (!own_graphs_only) {
        settle(options.walk.steps,
               std::clamp<Index>((options.rounds == 0 ? 25 : 5) * std::ssize(result.inputs), 2000, 50'000));
        settle(options.rounds, static_cast<int>(std::clamp<Index>(std::ssize(result.inputs) / 15, 24, most_rounds)));
    }
    result.choices = kept(options);
    result.choices.edge_labels = problem.edge_labels;
    if (result.inputs.empty()) return result;
    problem.track = trackers(problem);
    conclude(problem, (own_graphs_only ? summary_of_examples : search_summary)(problem, std::move(examples), workspace),
             result, workspace);
    return result;
}

template <GraphClassifier C, GraphDistance D>
Explanation explain(std::span<const LabelledGraph> graphs, C& classifier, const D& distance,
                    const ExplainOptions& options, bool own_graphs_only) {
    const auto trackers = [&](const Problem& problem) { return trackers_for(distance, problem); };
    return explain(graphs, checked_classifier(classifier), trackers, std::same_as<D, EditDistance> ? 128 : 32, options,
                   own_graphs_only);
}

}  // namespace detail

/// The inputs are the graphs with a probability below 0.5. What the classifier throws reaches the caller.
template <GraphClassifier C, GraphDistance D = EditDistance>
[[nodiscard]] Explanation explain(std::span<const LabelledGraph> graphs, C&& classifier,
                                  const ExplainOptions& options = {}, const D& distance = {}) {
    return detail::explain(graphs, classifier, distance, options, false);
}

/// The baseline, and the choice when only real graphs will do: the summary is chosen greedily among the given graphs
/// that the classifier accepts. It measures each of them against each input.
template <GraphClassifier C, GraphDistance D = EditDistance>
[[nodiscard]] Explanation explain_by_examples(std::span<const LabelledGraph> graphs, C&& classifier,
                                              const ExplainOptions& options = {}, const D& distance = {}) {
    return detail::explain(graphs, classifier, distance, options, true);
}

/// The way from any graph to the nearest of the counterfactuals.
template <GraphDistance D = EditDistance>
[[nodiscard]] Recourse recourse(const LabelledGraph& graph, std::span<const LabelledGraph> counterfactuals,
                                const D& distance = {}) {
    require(!counterfactuals.empty(), "there is no counterfactual to give recourse to");
    Recourse best{.distance = detail::unknown_distance};
    for (Index k = 0; k < std::ssize(counterfactuals); ++k) {
        const double found = distance(graph, counterfactuals[k]);
        require(found >= 0 && detail::is_finite(found), "the distance function gave ", found);
        if (found < best.distance) best = {.counterfactual = k, .distance = found};
    }
    EditDistance aligner;
    if constexpr (std::same_as<D, EditDistance>) aligner = distance;
    best.mapping = aligner.align(graph, counterfactuals[best.counterfactual]).mapping;
    best.edits = edit_script(graph, counterfactuals[best.counterfactual], best.mapping);
    return best;
}

}  // namespace meander
