/// What an explanation needs of a classifier and of a distance.
#pragma once

#include <concepts>
#include <functional>
#include <span>
#include <vector>

#include <meander/graph/labelled_graph.hpp>

namespace meander {

/// Gives the probability of the desired class for one graph. Generic lambdas are called in this way.
template <class C>
concept SingleClassifier = requires(C& classifier, const LabelledGraph& graph) {
    { classifier(graph) } -> std::convertible_to<double>;
};

/// Has a member `batch` that gives it for each of several, which is then always used.
template <class C>
concept BatchClassifier = requires(C& classifier, std::span<const LabelledGraph> graphs) {
    { classifier.batch(graphs) } -> std::convertible_to<std::vector<double>>;
};

/// Isomorphic graphs must get the same answer.
template <class C>
concept GraphClassifier = SingleClassifier<C> || BatchClassifier<C>;

/// Gives the distance from an input to a candidate, on the scale of the budget. One that gains from knowing the inputs
/// has a member `against(inputs)`, which returns a callable (candidate, positions of inputs, span for their distances).
template <class D>
concept GraphDistance = requires(const D& distance, const LabelledGraph& graph) {
    { distance(graph, graph) } -> std::convertible_to<double>;
};

/// Classifiers and distances are called by one thread at a time, unless they say `static constexpr bool concurrent =
/// true`.
template <class T>
concept Concurrent = std::remove_cvref_t<T>::concurrent;

namespace detail {

using Measure =
    std::function<void(const LabelledGraph& graph, std::span<const Node> inputs, std::span<double> distances)>;
using Classify = std::function<std::vector<double>(std::span<const LabelledGraph>)>;

}  // namespace detail
}  // namespace meander
