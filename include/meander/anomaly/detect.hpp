/// Anomalies at all scales (after Arriola, Kosan, Huang and Singh), with labels or without.
///
/// Without them, a node is judged on four counts: how unusual its features are; how unlike its neighbours' they are;
/// its energy in the wavelet band where it stands out most; and how tightly it is knit to neighbours that are unlike
/// each other. Each becomes the surprise of its rank, and these are added (Fisher, 1925), so no count needs a weight.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <meander/anomaly/groups.hpp>
#include <meander/anomaly/wavelet_network.hpp>
#include <meander/core/config.hpp>

namespace meander {

struct AnomalyOptions {
    int order = detail::usual_wavelet_order;
    std::optional<bool> project{};
    /// For labels, as anomaly_classes takes them.
    std::vector<std::string> normal{};
    /// For labels. Its `project`, seed, threads and progress are those here.
    WaveletOptions network{};
    /// Trained before, in place of labels.
    std::optional<WaveletModel> model{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static constexpr Situation with_labels = "with `labels`";

    [[nodiscard]] OptionFields declared() const {
        return OptionFields{{order,
                             {.name = "order",
                              .help = "Of the wavelets. More bands are narrower, and reach further",
                              .range = {1, 16},
                              .unused = {detail::with_model, with_labels, detail::without_features}}},
                            {project, WaveletOptions::project_option}} +
               network.training_fields();
    }
};

struct Anomalies {
    /// For each node; higher is more anomalous.
    std::vector<double> scores{};
    /// Of three or more nodes, with the highest score first.
    std::vector<AnomalousGroup> groups{};
    /// Each node's position in `groups`, or -1.
    std::vector<Node> group_of{};
    /// For each node, the count on which it stands out most, and how far.
    std::vector<std::string> reasons{};
    /// What was learned from labels; its AUC on the held-out ones, or NaN if there were too few; and its best epoch.
    std::optional<WaveletModel> model{};
    double validation_auc = NAN;
    int epochs = 0;
    AnomalyOptions choices{};
};

/// A score is the log odds of being anomalous, were both classes equally common. No model can vouch for a measurement
/// far beyond those of the normal nodes that it saw, so such a node scores at least the logarithm of the excess.
[[nodiscard]] Anomalies anomalies(const WaveletModel& model, const Graph& graph, const Features& given,
                                  int threads = 0);

/// Applies the options' `model`, or learns one from the labels. With neither, a score is the sum of four surprises in
/// nats, and is 4 on average; without features it is the greatest surprise of the structure's patterns.
[[nodiscard]] Anomalies anomalies(const Graph& graph, const Features& features, const Labels& labels,
                                  const AnomalyOptions& options);

[[nodiscard]] inline Anomalies anomalies(const Graph& graph, const Features& features = {},
                                         const AnomalyOptions& options = {}) {
    return anomalies(graph, features, Labels(), options);
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/anomaly/detail/detect.ipp>
#endif
