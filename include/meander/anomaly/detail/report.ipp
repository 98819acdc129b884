#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include <meander/anomaly/detail/surprises.hpp>
#include <meander/anomaly/energy.hpp>
#include <meander/anomaly/report.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API NodeTable to_table(const Anomalies& found) {
    std::vector<float> scales;
    for (const Node group : found.group_of)
        scales.push_back(static_cast<float>(group < 0 ? 1 : found.groups[group].scale));
    return {{{"score", std::vector<float>(found.scores.begin(), found.scores.end())},
             {"scale", std::move(scales)},
             {"group", found.group_of},
             {"reason", found.reasons}}};
}

MEANDER_API AnomalyAucs evaluate_anomalies(const Anomalies& found, const Graph& graph, const Features& features,
                                           std::vector<Node> test, std::span<const Node> given) {
    if (!features.empty()) features.require_rows(graph.size());
    detail::require(std::ssize(test) == graph.size(), "there are test classes for ", test.size(), " of ", graph.size(),
                    " nodes");
    for (std::size_t u = 0; u < std::min(given.size(), test.size()); ++u) test[u] = given[u] < 0 ? test[u] : -1;
    detail::require(std::ranges::count(test, 0) > 0 && std::ranges::max(test) > 0,
                    "`test` needs a normal and an anomalous node that are not in `labels`");
    std::vector<double> degrees;
    std::vector<double> norms;
    for (Node u = 0; u < graph.size(); ++u) {
        degrees.push_back(static_cast<double>(graph.neighbors(u).size()));
        norms.push_back(
            features.empty() ? 0 : detail::squared_length(features.values(u).data(), std::ssize(features.values(u))));
    }
    return {roc_auc(found.scores, test), roc_auc(degrees, test), roc_auc(norms, test)};
}

MEANDER_API Chart energy_chart(const Anomalies& found, const Graph& graph, const Features& features,
                               const AnomalyOptions& options) {
    constexpr Index bands = 10;
    const Matrix<float> signal = detail::feature_signal(
        features, detail::run_as<detail::SurpriseOptions>(options, {.project = options.project}));
    const std::vector<double> rank = ranks(found.scores);
    const auto group_size = [&](Node u) {
        return found.group_of[u] < 0 ? 0 : found.groups[found.group_of[u]].nodes.size();
    };
    Chart chart{.title = "Energy of the features by band: what differs from its neighbours lies to the right",
                .x_label = "frequency",
                .y_label = "share of the energy"};
    const auto add = [&](const std::string& name, FunctionRef<bool(Node)> chosen) {
        Matrix<float> part = signal;
        for (Node u = 0; u < part.rows(); ++u) std::fill_n(view(part).row(u), chosen(u) ? 0 : part.cols(), 0.0F);
        if (detail::squared_length(part.data(), part.size()) == 0) return;
        Series& series = chart.series.emplace_back(Series{.name = name, .muted = chart.series.empty()});
        for (const double share :
             spectral_energy(graph, part,
                             {.bands = bands, .steps = 16, .threads = options.threads, .progress = options.progress})
                 .shares)
            series.points.push_back({static_cast<double>(2 * series.points.size() + 1) / bands, share});
    };
    add("all nodes", [](Node) { return true; });
    add("top 5%, alone",
        [&](Node u) { return group_size(u) == 0 && rank[u] > 0.95 * static_cast<double>(rank.size()); });
    add("groups of up to 10", [&](Node u) { return group_size(u) > 0 && group_size(u) <= 10; });
    add("larger groups", [&](Node u) { return group_size(u) > 10; });
    return chart;
}

}  // namespace meander
