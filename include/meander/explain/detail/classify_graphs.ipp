#pragma once

#include <algorithm>
#include <utility>

#include <meander/explain/classify_graphs.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/substructure/detail/subtree_training.hpp>

namespace meander {

MEANDER_API double accuracy(const GraphClassification& found, std::span<const Label> classes) {
    detail::require(classes.size() == found.labels.size() && !classes.empty(), "there are ", classes.size(),
                    " classes for ", found.labels.size(), " graphs");
    double right = 0;
    for (std::size_t g = 0; g < classes.size(); ++g) right += found.labels[g] == classes[g] ? 1 : 0;
    return right / static_cast<double>(classes.size());
}

MEANDER_API GraphClassification classify_graphs(const GraphModel& model, std::span<const LabelledGraph> graphs,
                                                int threads) {
    GraphClassification found{.probabilities = model.probabilities(graphs, threads), .model = model};
    found.labels = model.likeliest(found.probabilities);
    return found;
}

MEANDER_API GraphClassification classify_graphs(const GraphModel& model, const GraphSet& set, int threads) {
    model.require_suits(set);
    return classify_graphs(model, set.graphs, threads);
}

MEANDER_API GraphClassification classify_graphs(const GraphSet& set, const ClassifyGraphsOptions& options) {
    detail::check_options(options, {{options.model.has_value(), detail::with_model}});
    const ProgressScope scope(options.progress);
    if (options.model) return classify_graphs(*options.model, set, options.threads);
    const Index size = std::ssize(set.graphs);
    detail::require(!set.classes.empty(), "the set has no classes to train on; give a classifier as `model`");
    detail::require(std::ssize(set.classes) == size, "there are ", set.classes.size(), " classes for ", size,
                    " graphs");
    detail::require(distinct(set.classes).size() > 1, "training needs graphs of at least two classes");
    detail::require(options.folds.value_or(2) <= size, "`folds` must be from 2 to the ", size, " graphs, not ",
                    options.folds.value_or(0));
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
    GraphClassification found{.probabilities = std::move(held_out), .model = model};
    for (Index g = 0; g < size; ++g)
        detail::softmax(std::span(view(found.probabilities).row(g), found.probabilities.cols()));
    found.labels = model.likeliest(found.probabilities);
    found.accuracy = accuracy(found, set.classes);
    return found;
}

MEANDER_API NodeTable to_table(const GraphClassification& found, bool each_class) {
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
        table.columns.push_back({detail::concat("p_", found.model.classes()[c]), column([c](Index) { return c; })});
    return table;
}

}  // namespace meander
