#pragma once

#include <algorithm>
#include <iterator>

#include <meander/explain/detail/alignment_tracker.hpp>
#include <meander/explain/detail/summarize.hpp>
#include <meander/explain/explain.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

/// The result borrows the problem.
inline MakeTracker trackers_for(Measure measure, const Problem& problem) {
    if (measure) {
        return [measure = std::move(measure)](LabelledGraph graph, std::vector<Node> chosen) {
            return std::make_unique<MeasuringTracker>(std::move(graph), std::move(chosen), measure);
        };
    }
    return [prepared = std::vector<PreparedGraph>(problem.inputs.begin(), problem.inputs.end()), &problem](
               LabelledGraph graph, std::vector<Node> chosen) {
        return std::make_unique<AlignmentTracker>(std::move(graph), std::move(chosen), prepared, problem.sketches,
                                                  problem.options.budget);
    };
}

MEANDER_API Explanation explain(std::span<const LabelledGraph> graphs, Classify classify,
                                FunctionRef<Measure(std::span<const LabelledGraph> inputs)> measure_from,
                                int most_rounds, ExplainOptions options, bool own_graphs_only) {
    check_options(options, {{own_graphs_only, ExplainOptions::with_examples}});
    const ProgressScope scope(options.progress);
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
    problem.track = trackers_for(measure_from(problem.inputs), problem);
    conclude(problem, (own_graphs_only ? summary_of_examples : search_summary)(problem, std::move(examples), workspace),
             result, workspace);
    return result;
}

}  // namespace meander::detail
