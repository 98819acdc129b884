/// Brings node features to one scale, whatever their units.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/features.hpp>

namespace meander::detail {

/// All columns of dense features. Among sparse ones, those whose values vary, and that nearly every node has, or
/// that a quarter have and are mostly too large for words. A looser rule would take in the commonest words of a corpus,
/// and amplify their noise.
std::vector<Node> measurement_columns(const Features& features);

/// In deviations.
inline constexpr double usual_range = 8;

/// Far from the mean, a standardised value grows by its logarithm, so that one node cannot drown the rest.
inline double damped(double z) {
    if (std::abs(z) <= usual_range) return z;
    return std::copysign(usual_range * (1 + std::log(std::abs(z) / usual_range)), z);
}

/// A column's quantiles stand at these normal scores: -2.4, -2.1, ... 2.4.
inline constexpr Index quantile_count = 17;

constexpr double normal_score(double quantile) {
    return 0.3 * (quantile - static_cast<double>(quantile_count - 1) / 2);
}

/// The normal score of a value's rank. Beyond the last quantile it grows by a logarithm.
inline double rank_score(double value, const double* quantiles) {
    Index below = 0;
    Index up_to = 0;
    for (Index q = 0; q < quantile_count; ++q) {
        below += quantiles[q] < value ? 1 : 0;
        up_to += quantiles[q] <= value ? 1 : 0;
    }
    if (below < up_to) return normal_score(static_cast<double>(below + up_to - 1) / 2);
    if (below > 0 && below < quantile_count) {
        const double past = (value / 2 - quantiles[below - 1] / 2) / (quantiles[below] / 2 - quantiles[below - 1] / 2);
        return normal_score(static_cast<double>(below - 1) + past);
    }
    const Index end = std::max<Index>(below - 1, 0);
    const double range = quantiles[quantile_count - 1] - quantiles[0];
    const double excess = range > 0 ? std::min(std::abs(value - quantiles[end]) / range, 1e4) : 1;
    return normal_score(static_cast<double>(end)) * (1 + std::log1p(excess));
}

/// Measurements are standardised. Other columns, such as words or categories, only get a factor, and so stay sparse.
struct FeatureScaling {
    /// One for each measurement.
    std::vector<double> shifts{};
    /// One for each column.
    std::vector<double> factors{};
    /// The columns that are measurements, ascending.
    std::vector<Node> measurements{};
    /// Of the columns, if they had any.
    NodeNames names{};

    /// For models that learn from labels, quantile_count for each measurement. Without them, it is only standardised.
    std::vector<double> quantiles{};
    /// For each named column, what a blank gets. Models before format 3 have none.
    std::vector<double> medians{};

    /// With the columns in the order of `names`, and their blanks as in training.
    [[nodiscard]] Features arranged(const Features& given) const;

    [[nodiscard]] bool sparse() const { return measurements.size() < factors.size(); }

    [[nodiscard]] static FeatureScaling of(const Features& features);

    /// The same, but a model's inputs follow the measurements' ranks, so that skewed ones serve as well as any.
    [[nodiscard]] static FeatureScaling by_rank(const Features& features);

    /// No column is a measurement.
    [[nodiscard]] static FeatureScaling by_magnitude(const Features& features);

    /// The same, with each column counting by its inverse document frequency.
    [[nodiscard]] static FeatureScaling by_rarity(const Features& features);

    /// For cosines. A column far larger than most, such as one of timestamps, would make all rows point one way. It is
    /// brought to the size of the other entries, and centred if it is a measurement.
    [[nodiscard]] FeatureScaling taming_outsized(const Features& features) const;

    /// With the columns in the order of `names`.
    [[nodiscard]] Features scaled(const Features& given) const;

    void require_width(const Features& features) const;

    /// Calls visit(column, value, whether it is a measurement) for a node's measurements and its other entries, in
    /// order. Measurements are in `deviations`, or else as a model takes them.
    void for_each_entry(const Features& features, Index node, std::invocable<Node, double, bool> auto&& visit,
                        bool deviations = false) const {
        const std::span<const Node> columns = features.columns(node);
        const std::span<const double> values = features.values(node);
        std::size_t e = 0;
        const auto others_before = [&](Index end) {
            for (; e < columns.size() && columns[e] < end; ++e)
                visit(columns[e], values[e] * factors[columns[e]], false);
        };
        for (std::size_t k = 0; k < measurements.size(); ++k) {
            const Node j = measurements[k];
            others_before(j);
            const double value = e < columns.size() && columns[e] == j ? values[e++] : 0;
            visit(j,
                  deviations || quantiles.empty() ? damped((value - shifts[k]) * factors[j])
                                                  : rank_score(value, &quantiles[k * quantile_count]),
                  true);
        }
        others_before(features.width());
    }

    template <Real Scalar>
    [[nodiscard]] Matrix<Scalar> dense(const Features& features, Workspace& workspace) const {
        require_width(features);
        Matrix<Scalar> rows = allocate_matrix<Scalar>(features.size(), features.width());
        for_rows(rows.rows(), rows.cols(), workspace, [&](Index i) {
            rows.row(i).setZero();
            for_each_entry(features, i, [&](Node j, double value, bool) { rows(i, j) = static_cast<Scalar>(value); });
        });
        return rows;
    }

    /// Standardises all columns of a block in place, by a sample of its rows. `Features` would take thrice its memory.
    [[nodiscard]] static FeatureScaling standardize(View<float> rows, Workspace& workspace);
};

void require_valid(const FeatureScaling& scaling);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/features/detail/scaling.ipp>
#endif
