/// Anomalies with labels: the Beta wavelet network of Tang, Li, Gao and Li (ICML 2022). Two layers encode each node's
/// features, a bank of filters spreads the codes over the graph, and two more layers judge the bands.
///
/// Unlike theirs, the first layer also sees the four surprises of the detector without labels. From many features
/// alone, it learns the labelled anomalies by heart.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <meander/anomaly/labels.hpp>
#include <meander/anomaly/wavelet_model.hpp>
#include <meander/core/config.hpp>

namespace meander {

struct WaveletOptions {
    /// With only {beta_wavelet(0, 2)}, it is an ordinary low-pass network.
    std::vector<Filter> filters = beta_wavelets(2);
    Index width = 64;
    int epochs = 200;
    int patience = 50;
    double learning_rate = 0.01;
    std::optional<bool> trees{};
    std::optional<bool> project{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static constexpr Situation without_labels = "without `labels`";
    static constexpr Option project_option{
        .name = "project",
        .help = "Project the features to 256 random directions, as where they are very many and sparse",
        .chosen = true,
        .unused = {detail::with_model, detail::without_features}};

    [[nodiscard]] OptionFields declared() const { return training_fields() + OptionFields{{project, project_option}}; }

    /// Those that AnomalyOptions takes over.
    [[nodiscard]] OptionFields training_fields() const {
        constexpr std::array<Situation, 3> unused{without_labels};
        return {
            {width, {.name = "width", .help = "Units in each of the network's layers", .range = {1}, .unused = unused}},
            {epochs, {.name = "epochs", .help = "At most this many", .range = {1}, .unused = unused}},
            {patience,
             {.name = "patience",
              .help = "Epochs without a better AUC on a held-out fifth of the labels before it stops",
              .range = {1},
              .unused = unused}},
            {learning_rate,
             {.name = "learning_rate", .help = "Adam's step size", .range = Range::positive(), .unused = unused}},
            {trees,
             {.name = "trees",
              .help = "Weigh the network against boosted trees, as where each kind has a hundred labels",
              .chosen = true,
              .unused = unused,
              .neutral = "false"}}};
    }
};

struct WaveletTraining {
    WaveletModel model{};
    /// NaN if there were too few anomalies to hold one out.
    double validation_auc = NAN;
    int epochs = 0;
    WaveletOptions choices{};
};

/// A node's class is 0 if it is normal, above 0 if it is anomalous, and negative if that is not known.
[[nodiscard]] WaveletTraining train_wavelet_network(const Graph& graph, const Features& given,
                                                    std::span<const Node> known, const WaveletOptions& options = {});

/// With labels as anomaly_classes reads them.
[[nodiscard]] inline WaveletTraining train_wavelet_network(const Graph& graph, const Features& features,
                                                           const Labels& known, const WaveletOptions& options = {}) {
    return train_wavelet_network(graph, features, anomaly_classes(known), options);
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/anomaly/detail/wavelet_network.ipp>
#endif
