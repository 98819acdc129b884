/// Classifies whole graphs, such as molecules: trains, cross-validates, or applies a model.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <meander/explain/detail/subtree_training.hpp>
#include <meander/explain/graph_model.hpp>
#include <meander/graph/node_table.hpp>

namespace meander {

struct ClassifyGraphsOptions {
    /// With these, each graph's verdict comes from a model that did not see it, by stratified cross-validation.
    std::optional<Index> folds{};
    /// The weight of the training error against the weights' size. Lower it for noisy classes.
    double c = 1.5;
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
};

struct GraphClassification {
    /// Each graph's likeliest class.
    std::vector<Label> labels{};
    /// A row for each graph, and a column for each of the model's classes.
    Matrix<float> probabilities{};
    /// On graphs that were not trained on: by the `folds`, or else by five. NaN for a model that was given.
    double accuracy = NAN;
    /// Trained on all graphs.
    GraphModel model{};
};

/// The share of the graphs whose verdict is their class. Unlike that of a node, a class may be negative.
[[nodiscard]] inline double accuracy(const GraphClassification& found, std::span<const Label> classes) {
    require(classes.size() == found.labels.size() && !classes.empty(), "there are ", classes.size(), " classes for ",
            found.labels.size(), " graphs");
    double right = 0;
    for (std::size_t g = 0; g < classes.size(); ++g) right += found.labels[g] == classes[g] ? 1 : 0;
    return right / static_cast<double>(classes.size());
}

/// With a model that was trained before, or elsewhere.
[[nodiscard]] inline GraphClassification classify_graphs(const GraphModel& model, std::span<const LabelledGraph> graphs,
                                                         int threads = 0) {
    require(!model.classes().empty(), "the model is not trained");
    GraphClassification found{.labels = std::vector<Label>(graphs.size()),
                              .probabilities = Matrix<float>(std::ssize(graphs), std::ssize(model.classes())),
                              .model = model};
    Workspace(threads).for_ranges(std::ssize(graphs), 64, [&](Index begin, Index end) {
        for (Index g = begin; g < end; ++g) {
            for (const Label label : graphs[g].labels())
                require(model.takes(label), "graph ", g + 1, " has the node label ", label,
                        ", which the model does not know");
            std::ranges::transform(model.probabilities(graphs[g]), view(found.probabilities).row(g),
                                   [](double each) { return static_cast<float>(each); });
            found.labels[g] = model.classes()[detail::likeliest(view(found.probabilities), g)];
        }
    });
    return found;
}

/// The same, after checking that the set is labelled as the model's training set was.
template <std::same_as<GraphSet> Set>
[[nodiscard]] GraphClassification classify_graphs(const GraphModel& model, const Set& set, int threads = 0) {
    model.require_suits(set);
    return classify_graphs(model, set.graphs, threads);
}

template <std::same_as<GraphSet> Set>
[[nodiscard]] GraphClassification classify_graphs(const Set& set, const ClassifyGraphsOptions& options = {}) {
    const Index size = std::ssize(set.graphs);
    require(!set.classes.empty(), "the set has no classes to train on; give a classifier as `model`");
    require(std::ssize(set.classes) == size, "there are ", set.classes.size(), " classes for ", size, " graphs");
    require(distinct(set.classes).size() > 1, "training needs graphs of at least two classes");
    require(options.c > 0, "c must be positive, not ", options.c);
    require(options.folds.value_or(2) >= 2 && options.folds.value_or(2) <= size, "`folds` must be from 2 to the ", size,
            " graphs, not ", options.folds.value_or(0));
    Workspace workspace(options.threads);
    detail::SubtreeTrainer trainer(set, options.c, workspace);
    auto [weights, inner_accuracy] = trainer.fit(all_nodes(size), options.seed, options.progress, workspace);

    Matrix<float> held_out(options.folds ? size : 0, weights.cols());
    Random random(options.seed, -1);
    const auto folds =
        detail::stratified_folds(all_nodes(held_out.rows()), trainer.classes(), options.folds.value_or(0), random);
    detail::for_each_with_progress(
        std::ssize(folds), workspace, options.progress, "cross-validating", [&](Index f, Workspace& local) {
            const Matrix<float> own = trainer.fit(detail::all_but(folds, f), options.seed, {}, local).weights;
            for (const Node g : folds[f]) trainer.margins(own, g, view(held_out).row(g));
        });

    SubtreeModel linear = std::move(trainer).model(std::move(weights));
    linear.edge_labels = std::ranges::any_of(set.graphs, &LabelledGraph::has_edge_labels);
    linear.node_labels = labels_in(set.graphs).size() > 1;
    const GraphModel model = std::move(linear);
    if (!options.folds) {
        GraphClassification found = classify_graphs(model, set.graphs, options.threads);
        found.accuracy = inner_accuracy;
        return found;
    }
    GraphClassification found{.labels = std::vector<Label>(size), .probabilities = std::move(held_out), .model = model};
    for (Index g = 0; g < size; ++g) {
        detail::softmax(std::span(view(found.probabilities).row(g), found.probabilities.cols()));
        found.labels[g] = model.classes()[detail::likeliest(view(found.probabilities), g)];
    }
    found.accuracy = accuracy(found, set.classes);
    return found;
}

/// The columns label and probability. With `each_class`, a column p_CLASS follows for each.
[[nodiscard]] inline NodeTable to_table(const GraphClassification& found, bool each_class = false) {
    const View<const float> probabilities = found.probabilities;
    const auto column = [&](const auto& class_of) {
        std::vector<float> values;
        for (Index g = 0; g < probabilities.rows(); ++g) values.push_back(probabilities(g, class_of(g)));
        return values;
    };
    NodeTable table{{{"label", found.labels},
                     {"probability", column([&](Index g) { return detail::likeliest(probabilities, g); })}},
                    {},
                    "graph"};
    for (Index c = 0; each_class && c < probabilities.cols(); ++c)
        table.columns.push_back({concat("p_", found.model.classes()[c]), column([c](Index) { return c; })});
    return table;
}

}  // namespace meander
