/// The stages of an explanation, once the classifier and the distance are type-erased.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <meander/explain/detail/counterfactual_walk.hpp>
#include <meander/explain/detail/local_search.hpp>
#include <meander/explain/edit_distance.hpp>

namespace meander::detail {

inline Trackers measured_against_all(const Problem& problem, std::vector<LabelledGraph> graphs, bool hasty,
                                     Workspace& workspace) {
    Trackers trackers(graphs.size());
    for_each_with_progress(
        std::ssize(graphs), workspace, problem.options.progress, "measuring candidates", [&](Index k, Workspace&) {
            trackers[k] = problem.track_all(std::move(graphs[k]));
            trackers[k]->survey([&](Node) { return problem.options.budget; }, 2, problem.options.seed + k, hasty);
        });
    return trackers;
}

/// `examples` are graphs that the classifier accepts already. The local search may start from them too, which helps
/// when the classifier's answers give a walk no slope to climb.
inline Trackers search_summary(const Problem& problem, std::vector<LabelledGraph> examples, Workspace& workspace) {
    const ExplainOptions& options = problem.options;
    const Index inputs = std::ssize(problem.inputs);
    constexpr double fading = 0.7;
    CounterfactualWalk walk(problem);
    walk.run(*options.walk.steps, workspace);
    std::vector<LabelledGraph> graphs = shortlist(walk.table().candidates(), 16 * options.size, inputs, fading);
    if (options.rounds != 0) {
        Random(options.seed, -3).shuffle(examples);
        std::vector<Candidate> rated(std::min<std::size_t>(examples.size(), 512));
        workspace.for_each(std::ssize(rated), [&](Index k, Workspace&) {
            rated[k] = candidate_at(*problem.track_similar(examples[k], options.seed + k), options.budget);
        });
        std::ranges::move(shortlist(std::move(rated), 4 * options.size, inputs, fading), std::back_inserter(graphs));
    }
    Trackers pool = measured_against_all(problem, std::move(graphs), true, workspace);
    Trackers summary = take_greedily(pool, options.size, {.budget = options.budget, .closeness = 1e-6});
    improve_summary(problem, summary, std::move(pool), *options.rounds, workspace);
    return summary;
}

/// Greedy by coverage alone, with ties going to the first. Only the inputs that each example covers are kept in memory.
inline Trackers summary_of_examples(const Problem& problem, std::vector<LabelledGraph> examples, Workspace& workspace) {
    const ExplainOptions& options = problem.options;
    std::vector<Candidate> candidates(examples.size());
    for_each_with_progress(std::ssize(examples), workspace, options.progress, "measuring examples",
                           [&](Index k, Workspace&) {
                               const std::unique_ptr<Tracker> tracker = problem.track_all(std::move(examples[k]));
                               tracker->survey([&](Node) { return options.budget; }, 2, options.seed + k, false);
                               candidates[k] = candidate_at(*tracker, options.budget);
                           });
    return measured_against_all(problem, shortlist(std::move(candidates), options.size, std::ssize(problem.inputs), 0),
                                false, workspace);
}

/// Gives each input its distance to the nearest graph of the summary, as well as that can be found.
inline void settle_distances(const Problem& problem, Trackers& summary, Workspace& workspace) {
    std::vector<double> nearest(problem.inputs.size(), unknown_distance);
    for (const int effort : {1, 8, 48}) {
        for_each_with_progress(
            std::ssize(summary), workspace, problem.options.progress, "aligning", [&](Index t, Workspace&) {
                // Later passes skip the pairs that an earlier one has found far behind.
                const auto ceiling = [&](Node input) {
                    const double own = summary[t]->distances()[input];
                    return effort > 1 && own > nearest[input] * (effort < 16 ? 1.5 : 1.15) ? -1 : nearest[input];
                };
                summary[t]->survey(ceiling, effort, problem.options.seed + t + effort, false);
            });
        for (const auto& tracker : summary)
            std::ranges::transform(nearest, tracker->distances(), nearest.begin(), std::ranges::min);
    }
}

/// Fills in all but the inputs.
inline void conclude(const Problem& problem, Trackers found, Explanation& result, Workspace& workspace) {
    const ExplainOptions& options = problem.options;
    settle_distances(problem, found, workspace);
    const Trackers summary = take_greedily(found, options.size, {.budget = options.budget, .closeness = 1e-6});
    if (summary.empty()) return;
    for (const auto& tracker : summary) result.counterfactuals.push_back(tracker->graph());
    result.recourse.resize(problem.inputs.size());
    workspace.for_each(std::ssize(problem.inputs), [&](Index i, Workspace&) {
        const auto nearest =
            std::ranges::min_element(summary, {}, [i](const auto& each) { return each->distances()[i]; });
        const Tracker& tracker = **nearest;
        std::optional<std::vector<Node>> mapping = tracker.proof(static_cast<Node>(i));
        if (!mapping)
            mapping =
                EditDistance{.rounds = 100, .seed = options.seed}.align(problem.inputs[i], tracker.graph()).mapping;
        result.recourse[i] = {.graph = result.inputs[i],
                              .counterfactual = nearest - summary.begin(),
                              .distance = tracker.distances()[i],
                              .mapping = *mapping,
                              .edits = edit_script(problem.inputs[i], tracker.graph(), *mapping)};
    });
    std::vector<double> costs;
    for (const Recourse& recourse : result.recourse) costs.push_back(recourse.distance);
    std::ranges::sort(costs);
    result.coverage = static_cast<double>(std::ranges::upper_bound(costs, options.budget) - costs.begin()) /
                      static_cast<double>(costs.size());
    result.median_cost = (costs[(costs.size() - 1) / 2] + costs[costs.size() / 2]) / 2;
}

}  // namespace meander::detail
