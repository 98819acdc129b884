/// From a set of graphs to an explanation in one call: with a classifier that is given or trained here.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/explain/classify_graphs.hpp>
#include <meander/explain/explanation.hpp>
#include <meander/explain/learned_distance.hpp>
#include <meander/explain/pictures.hpp>
#include <meander/substructure/graph_model.hpp>

namespace meander {

struct SetExplainOptions {
    /// Without one, a classifier is trained on the set's classes.
    std::optional<GraphModel> model{};
    /// In place of the edit distance. Its coverage is not proved.
    std::optional<LearnedDistance> distance{};
    std::optional<Label> desired{};
    std::optional<bool> valence{};
    /// No edge labels, no valences unless asked for, counterfactuals in as many parts as their inputs, and a GCN if a
    /// classifier is trained. A learned `distance` implies it.
    bool published = false;
    bool examples = false;
    /// The position of a graph for recourse_svg. The search does not begin unless it is an input.
    std::optional<Index> shown{};
    /// Its seed, threads and progress are those below.
    ExplainOptions search{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    [[nodiscard]] OptionFields declared() const {
        return OptionFields{
                   {desired,
                    {.name = "desired",
                     .help = "The class to reach; the classifier's last by default",
                     .chosen = true}},
                   {valence,
                    {.name = "valence",
                     .help = "Give no node more bonds than its label has anywhere in the set, as for molecules",
                     .chosen = true,
                     .unused = {ExplainOptions::with_examples},
                     .neutral = "false"}},
                   {published,
                    {.name = "published",
                     .help = "The setting of GCFExplainer's paper: no edge labels, no constraints, and a GCN"}},
                   {examples, {.name = "examples", .help = "Choose the summary among the set's own graphs"}}} +
               search.declared();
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

[[nodiscard]] SetExplanation explain_set(const GraphSet& whole, const SetExplainOptions& options = {});

/// One graph of the set with its edits: the one to be `shown`, or else the one with the least distance.
[[nodiscard]] std::string recourse_svg(const GraphSet& set, const SetExplanation& result, const LabelNames& names = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/explain/detail/explain_set.ipp>
#endif
