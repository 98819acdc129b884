/// The four counts on which a node with features is judged, and the words for them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include <meander/anomaly/groups.hpp>
#include <meander/anomaly/wavelet_model.hpp>
#include <meander/anomaly/wavelets.hpp>
#include <meander/core/progress.hpp>
#include <meander/eval/holdout.hpp>
#include <meander/features/detail/scaling.hpp>
#include <meander/learn/detail/cross_entropy.hpp>
#include <meander/learn/detail/layers.hpp>
#include <meander/walk/standard.hpp>

namespace meander::detail {

/// See AnomalyOptions.
struct SurpriseOptions {
    int order = usual_wavelet_order;
    std::optional<bool> project{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
};

inline constexpr Index projected_directions = 256;

inline SurpriseOptions resolved(SurpriseOptions options, const Features& features) {
    settle(options.project, features.width() > projected_directions &&
                                features.size() * features.width() > 50'000'000 &&
                                std::ssize(measurement_columns(features)) < features.width());
    return options;
}

/// The features as the detector sees them: scaled and centred, and perhaps projected.
[[nodiscard]] inline Matrix<float> feature_signal(const Features& features, const SurpriseOptions& options = {}) {
    constexpr Index directions = detail::projected_directions;
    const FeatureScaling scaling = FeatureScaling::of(features);
    Workspace workspace(options.threads);
    Matrix<float> signal;
    if (!*detail::resolved(options, features).project) {
        signal = scaling.dense<float>(features, workspace);
    } else {
        const Scratch<float> projection(workspace, features.width(), directions);
        set_random(projection, options.seed, workspace);
        signal.setZero(features.size(), directions);
        for_rows(signal.rows(), directions, workspace, [&](Index i) {
            scaling.for_each_entry(features, i, [&](Node j, double value, bool) {
                detail::axpy(static_cast<float>(value), projection.row(j), view(signal).row(i), directions);
            });
        });
    }
    const std::vector<double> sums = column_sums<float>(signal, workspace);
    for_rows(signal.rows(), signal.cols(), workspace, [&](Index i) {
        for (Index j = 0; j < signal.cols(); ++j)
            signal(i, j) -= static_cast<float>(sums[j] / static_cast<double>(signal.rows()));
    });
    return signal;
}

inline double median(std::vector<double> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

/// Logarithms of energies, as deviations from their median in units of the mean deviation.
inline std::vector<double> standing_out(std::vector<double> energies) {
    const double typical = median(energies) + 1e-30;
    double spread = 1e-30;
    for (double& energy : energies) spread += std::abs(energy = std::log((energy / typical + 1e-3) / (1 + 1e-3)));
    for (double& energy : energies) energy *= static_cast<double>(energies.size()) / spread;
    return energies;
}

/// Sums over the signal's columns, for each node.
struct LocalEnergies {
    std::vector<double> own;
    /// Of the mean of the neighbours, and its product with the node's own.
    std::vector<double> around;
    std::vector<double> agreement;
    std::vector<std::vector<double>> bands;

    LocalEnergies(const StandardWalk& walk, View<const float> signal, const SurpriseOptions& options,
                  Workspace& workspace)
        : own(walk.size()), around(own), agreement(own), bands(options.order + 1, own) {
        constexpr Index block = 32;
        const FilterBank bank(walk, beta_wavelets(options.order));
        const std::vector<Node> nodes = all_nodes(walk.size());
        for (Index first = 0; first < signal.cols(); first += block) {
            report(options.progress, "filtering", static_cast<double>(first) / static_cast<double>(signal.cols()));
            const View<const float> part = signal.middle_cols(first, std::min(block, signal.cols() - first));
            const Index width = part.cols();
            const Scratch<float> mean(workspace, walk.size(), width);
            const Scratch<float> filtered(workspace, walk.size(), bank.bands() * width);
            walk.apply(part, mean, workspace);
            bank.analyze(part, nodes, filtered, workspace);
            for_rows(walk.size(), filtered.cols(), workspace, [&](Index u) {
                own[u] += dot(part.row(u), part.row(u), width);
                around[u] += dot(mean.row(u), mean.row(u), width);
                agreement[u] += dot(part.row(u), mean.row(u), width);
                for (Index b = 0; b < bank.bands(); ++b)
                    bands[b][u] += dot(&filtered(u, b * width), &filtered(u, b * width), width);
            });
        }
    }
};

/// The triangles on a node's edges, counted for more the more its neighbours' features vary.
inline std::vector<double> unlikely_cohesion(const Graph& graph, const StandardWalk& walk,
                                             const LocalEnergies& energies, Workspace& workspace) {
    std::vector<double> variance(graph.size());
    walk.apply({energies.own.data(), graph.size(), 1}, View<double>(variance.data(), graph.size(), 1), workspace);
    for (Node u = 0; u < graph.size(); ++u) variance[u] = std::max(0.0, variance[u] - energies.around[u]) + 1e-30;
    const double typical = median(variance);
    std::vector<double> cohesion(graph.size());
    for_each_edge_support(graph, [&](Node u, Node v, int common) {
        for (const Node end : {u, v}) cohesion[end] += common / static_cast<double>(graph.neighbors(end).size());
    });
    for (Node u = 0; u < graph.size(); ++u)
        cohesion[u] = std::log1p(cohesion[u]) * variance[u] / (typical + variance[u]);
    return cohesion;
}

/// -log(rank / nodes), from the highest count.
inline void set_surprises(const std::vector<double>& counts, Matrix<double>& surprises, Index column) {
    const std::vector<double> rank = ranks(counts);
    const auto size = static_cast<double>(counts.size());
    for (Index u = 0; u < surprises.rows(); ++u) surprises(u, column) = std::log(size / (size + 1 - rank[u]));
}

/// A row for each node, with its surprise on each count, in nats. Saved wavelet networks depend on these definitions.
inline Matrix<double> surprises(const Graph& graph, const Features& features, const SurpriseOptions& options) {
    features.require_rows(graph.size());
    const StandardWalk walk(graph);
    Workspace workspace(options.threads);
    const LocalEnergies energies(walk, feature_signal(features, options), options, workspace);
    std::vector<double> discord(graph.size());
    for (Node u = 0; u < graph.size(); ++u)
        discord[u] = -energies.agreement[u] / std::sqrt(energies.own[u] * energies.around[u] + 1e-30);
    // The lowest band is what a node shares with its surroundings.
    std::vector<double> loudest = standing_out(energies.bands[1]);
    for (int band = 2; band <= options.order; ++band)
        std::ranges::transform(loudest, standing_out(energies.bands[band]), loudest.begin(), std::ranges::max);

    const std::array<std::vector<double>, anomaly_counts> counts{energies.own, discord, loudest,
                                                                 unlikely_cohesion(graph, walk, energies, workspace)};
    Matrix<double> result(graph.size(), anomaly_counts);
    for (Index c = 0; c < anomaly_counts; ++c) set_surprises(counts[c], result, c);
    return result;
}

inline std::string rarity(double surprise, Index nodes) {
    return concat(" (rank ", std::llround(static_cast<double>(nodes) * std::exp(-surprise)), " of ", nodes, ')');
}

/// A node's measurement that is furthest from the mean, and by how many deviations, damped as by the scaling.
inline std::pair<Node, double> furthest_measurement(const Features& features, const FeatureScaling& scaling,
                                                    Index node) {
    std::pair<Node, double> furthest{-1, 0};
    scaling.for_each_entry(
        features, node,
        [&](Node j, double value, bool measured) {
            if (measured && std::abs(value) > std::abs(furthest.second)) furthest = {j, value};
        },
        true);
    return furthest;
}

inline std::vector<std::string> feature_reasons(const Features& features, const FeatureScaling& scaling,
                                                const Matrix<double>& surprises) {
    constexpr std::array<std::string_view, anomaly_counts> patterns{
        "rare features", "features unlike its neighbours'", "features that change sharply around it",
        "tightly knit to neighbours that are unlike each other"};
    std::vector<std::string> reasons;
    for (Index u = 0; u < features.size(); ++u) {
        const Node count = likeliest(view(surprises), u);
        const auto [column, damped_deviations] = furthest_measurement(features, scaling, u);
        if (std::abs(damped_deviations) < (count == 0 ? 3 : usual_range)) {
            reasons.push_back(concat(patterns[count], rarity(surprises(u, count), features.size())));
            continue;
        }
        const double value = features.matrix()->coeff(u, column);
        const double mean =
            scaling.shifts[std::ranges::lower_bound(scaling.measurements, column) - scaling.measurements.begin()];
        reasons.push_back(concat(scaling.names.size() > 0 ? scaling.names[column] : concat("feature ", column + 1),
                                 " is ", static_cast<float>(value), ": ",
                                 static_cast<float>(std::round(std::abs(value - mean) * scaling.factors[column])),
                                 " deviations ", value > mean ? "above" : "below", " the mean"));
    }
    return reasons;
}

}  // namespace meander::detail
