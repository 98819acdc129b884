/// Labels all nodes from a few, by a diffusion network.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include <meander/classify/detail/erased_walk.hpp>
#include <meander/core/config.hpp>
#include <meander/embed/multiscale.hpp>
#include <meander/graph/labels.hpp>

namespace meander {

struct ClassifyOptions {
    Diffusion diffusion = Diffusion::linear;
    std::optional<int> hops{};
    Index channels = 32;
    /// Labelled nodes that only say when to stop. Without them a fifth of the labels do.
    std::vector<Node> validation{};
    int epochs = 1000;
    int patience = 50;
    double learning_rate = 0.01;
    std::optional<double> dropout{};
    double weight_decay = 2e-3;
    /// Dropout is then approximated, and each labelled node takes 8 bytes for each feature and hop.
    std::optional<bool> precompute{};
    std::optional<bool> refit{};
    std::optional<bool> weigh{};
    std::optional<bool> trees{};
    /// Trained before, in place of labels.
    std::optional<DiffusionModel> model{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static constexpr Situation on_gcn = "on a GCN";
    static constexpr Situation with_validation = "where the `validation` nodes are given";
    static constexpr Situation without_weighing = "without `weigh`";

    [[nodiscard]] OptionFields declared() const {
        using detail::with_model;
        return {
            {diffusion,
             {.name = "diffusion",
              .help = "How the hops are mixed: learned (linear, mlp) or fixed; or a GCN",
              .unused = {with_model}}},
            {hops,
             {.name = "hops",
              .help = "The longest walk: 20, or 6 from 2000 labels on without features",
              .range = {1, 1000},
              .chosen = true,
              .unused = {with_model, on_gcn}}},
            {channels,
             {.name = "channels",
              .help = "Of the projected features. Time is proportional to these and to the hops",
              .range = {1},
              .unused = {with_model}}},
            {epochs, {.name = "epochs", .help = "At most this many", .range = {1}, .unused = {with_model}}},
            {patience,
             {.name = "patience",
              .help = "Epochs without a lower validation loss before it stops",
              .range = {1},
              .unused = {with_model}}},
            {learning_rate,
             {.name = "learning_rate", .help = "Adam's step size", .range = Range::positive(), .unused = {with_model}}},
            {dropout,
             {.name = "dropout",
              .help = "0.04 times the root of the number of features, from 0.1 to 0.6; or 0.6 without features",
              .range = Range::below_one(),
              .chosen = true,
              .unused = {with_model}}},
            {weight_decay, {.name = "weight_decay", .help = "The L2 penalty", .range = {0}, .unused = {with_model}}},
            {precompute,
             {.name = "precompute",
              .help = "Spread the features once, and not their projection in every epoch, as for up to 128 features",
              .chosen = true,
              .unused = {with_model, on_gcn},
              .neutral = "false"}},
            {refit,
             {.name = "refit",
              .help = "After stopping on a fifth of the labels, train again with all, as up to 2500 labels",
              .chosen = true,
              .unused = {with_model, with_validation},
              .neutral = "false"}},
            {weigh,
             {.name = "weigh",
              .help =
                  "Weigh the network against boosted trees and label spreading, as where a hundred labels are held out",
              .chosen = true,
              .unused = {with_model}}},
            {trees,
             {.name = "trees",
              .help = "Whether the trees take part in that, as with features and up to 32 classes",
              .chosen = true,
              .unused = {with_model, detail::without_features, without_weighing},
              .neutral = "false"}}};
    }
};

struct Classification {
    /// Each node's likeliest class, as a position in model.classes. That of a labelled node is predicted too.
    std::vector<Node> labels{};
    /// nodes x classes
    Matrix<float> probabilities{};
    /// From hop 0. For the MLP, its mean slope along each; none for the GCN.
    std::vector<double> hop_weights{};
    /// NaN if there were too few labels to hold any out.
    double validation_accuracy = NAN;
    int epochs = 0;
    DiffusionModel model{};
    ClassifyOptions choices{};
};

namespace detail {

Classification apply_model(const DiffusionModel& model, const ErasedWalk& walk, const Features& features, int threads);

/// Applies the options' model, or trains one.
Classification classify_on(const ErasedWalk& walk, const Features& features, FunctionRef<Matrix<float>(Index)> embed,
                           const Labels& labels, const ClassifyOptions& options);

}  // namespace detail

/// On any walk, such as one along meta-paths. Without features, the walk's embedding stands in for them, and the
/// answer is combined with that of label spreading.
template <DiscreteWalk W>
[[nodiscard]] Classification classify(const W& walk, const Features& features, const Labels& labels,
                                      const ClassifyOptions& options = {}) {
    detail::require_stochastic(walk);
    const auto embed = [&](Index dimensions) {
        return multiscale_embedding(walk,
                                    detail::run_as<MultiscaleEmbeddingOptions>(options, {.dimensions = dimensions}))
            .vectors;
    };
    const Diffusion diffusion = options.model ? options.model->network.diffusion : options.diffusion;
    return detail::classify_on({walk, diffusion, options.threads}, features, embed, labels, options);
}

/// Without features, nothing is known about a component without labels, so its nodes get the classes' base rates.
[[nodiscard]] Classification classify(const Graph& graph, const Features& features, const Labels& labels,
                                      const ClassifyOptions& options = {});

/// With a model that was trained before, on this graph or another.
template <DiscreteWalk W>
[[nodiscard]] Classification classify(const DiffusionModel& model, const W& walk, const Features& features,
                                      int threads = 0) {
    detail::require_stochastic(walk);
    return detail::apply_model(model, {walk, model.network.diffusion, threads}, features, threads);
}

[[nodiscard]] Classification classify(const DiffusionModel& model, const Graph& graph, const Features& features,
                                      int threads = 0);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/classify/detail/classify.ipp>
#endif
