/// Classifies whole graphs, such as molecules: trains, cross-validates, or applies a model.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
#include <meander/graph/node_table.hpp>
#include <meander/substructure/graph_model.hpp>

namespace meander {

struct ClassifyGraphsOptions {
    std::optional<Index> folds{};
    double c = 1.5;
    /// Trained before, or elsewhere, instead of now.
    std::optional<GraphModel> model{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    [[nodiscard]] OptionFields declared() const {
        return {{folds,
                 {.name = "folds",
                  .help = "Cross-validate: judge each graph by a model that did not see it",
                  .range = {2},
                  .unused = {detail::with_model}}},
                {c,
                 {.name = "c",
                  .help = "The weight of the training error against the weights' size. Lower it for noisy classes",
                  .range = Range::positive(),
                  .unused = {detail::with_model}}}};
    }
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
[[nodiscard]] double accuracy(const GraphClassification& found, std::span<const Label> classes);

/// With a model that was trained before, or elsewhere.
[[nodiscard]] GraphClassification classify_graphs(const GraphModel& model, std::span<const LabelledGraph> graphs,
                                                  int threads = 0);

/// The same, after checking that the set is labelled as the model's training set was.
[[nodiscard]] GraphClassification classify_graphs(const GraphModel& model, const GraphSet& set, int threads = 0);

[[nodiscard]] GraphClassification classify_graphs(const GraphSet& set, const ClassifyGraphsOptions& options = {});

/// The columns label and probability. With `each_class`, a column p_CLASS follows for each.
[[nodiscard]] NodeTable to_table(const GraphClassification& found, bool each_class = false);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/explain/detail/classify_graphs.ipp>
#endif
