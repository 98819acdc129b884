/// Global counterfactual explanation: a few graphs that the classifier accepts, such that many of those it rejects are
/// a few edits from one of them. GCFExplainer (Kosan, Huang, Medya, Ranu and Singh, WSDM 2023), then a local search.
#pragma once

#include <concepts>
#include <limits>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/explain/concepts.hpp>
#include <meander/explain/edit_distance.hpp>
#include <meander/explain/explanation.hpp>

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

/// Empty for the edit distance, whose alignments are tracked from move to move instead. The result borrows both
/// arguments.
template <GraphDistance D>
Measure checked_measure([[maybe_unused]] const D& distance, [[maybe_unused]] std::span<const LabelledGraph> inputs) {
    if constexpr (std::same_as<D, EditDistance>) {
        return {};
    } else {
        Measure unchecked = [&distance, inputs](const LabelledGraph& graph, std::span<const Node> chosen,
                                                std::span<double> distances) {
            for (std::size_t k = 0; k < chosen.size(); ++k) distances[k] = distance(inputs[chosen[k]], graph);
        };
        if constexpr (requires { distance.against(inputs); }) unchecked = distance.against(inputs);
        return [unchecked = std::move(unchecked), mutex = std::make_shared<std::mutex>()](
                   const LabelledGraph& graph, std::span<const Node> chosen, std::span<double> distances) {
            const auto lock = lock_for<D>(*mutex);
            unchecked(graph, chosen, distances);
            for (const double each : distances)
                require(each >= 0 && detail::is_finite(each), "the distance function gave ", each);
        };
    }
}

/// With `own_graphs_only`, the summary is chosen among the given graphs.
Explanation explain(std::span<const LabelledGraph> graphs, Classify classify,
                    FunctionRef<Measure(std::span<const LabelledGraph> inputs)> measure_from, int most_rounds,
                    ExplainOptions options, bool own_graphs_only);

template <GraphClassifier C, GraphDistance D>
Explanation explain(std::span<const LabelledGraph> graphs, C& classifier, const D& distance,
                    const ExplainOptions& options, bool own_graphs_only) {
    // Rounds cost more where each move must be measured anew.
    constexpr int most_rounds = std::same_as<D, EditDistance> ? 128 : 32;
    const auto measure_from = [&](std::span<const LabelledGraph> inputs) { return checked_measure(distance, inputs); };
    return explain(graphs, checked_classifier(classifier), measure_from, most_rounds, options, own_graphs_only);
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
    detail::require(!counterfactuals.empty(), "there is no counterfactual to give recourse to");
    Recourse best{.distance = std::numeric_limits<double>::max()};
    for (Index k = 0; k < std::ssize(counterfactuals); ++k) {
        const double found = distance(graph, counterfactuals[k]);
        detail::require(found >= 0 && detail::is_finite(found), "the distance function gave ", found);
        if (found < best.distance) best = {.counterfactual = k, .distance = found};
    }
    EditDistance aligner;
    if constexpr (std::same_as<D, EditDistance>) aligner = distance;
    best.mapping = aligner.align(graph, counterfactuals[best.counterfactual]).mapping;
    best.edits = edit_script(graph, counterfactuals[best.counterfactual], best.mapping);
    return best;
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/explain/detail/explain.ipp>
#endif
