#pragma once

#include <numbers>
#include <utility>

#include <meander/core/distinct.hpp>
#include <meander/core/random.hpp>
#include <meander/features/detail/arrange.hpp>
#include <meander/features/detail/scaling.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/linalg/detail/model_checks.hpp>

namespace meander::detail {

/// For each column, a factor that brings its largest magnitude to 1; or 1, where that is between 0.05 and 2
/// already.
inline std::vector<double> magnitude_factors(const Features& features) {
    std::vector<double> factors(features.width());
    for (Index e = 0; e < features.matrix()->nonZeros(); ++e) {
        double& largest = factors[features.matrix()->innerIndexPtr()[e]];
        largest = std::max(largest, std::abs(features.matrix()->valuePtr()[e]));
    }
    for (double& factor : factors) factor = factor > 2 || (factor < 0.05 && factor > 1e-300) ? 1 / factor : 1;
    return factors;
}

struct Spread {
    double mean = 0;
    /// Zero for a column that varies by rounding alone.
    double deviation = 0;
};

/// Of each column times its factor, over the values within four deviations of the mean in `before`.
inline std::vector<Spread> column_spreads(const Features& features, std::span<const double> factors,
                                          std::span<const Spread> before) {
    const auto averages = [&](const auto& term) {
        std::vector<double> sums(features.width());
        std::vector<double> counts(sums);
        std::vector<double> zeros(features.width(), static_cast<double>(features.size()));
        const auto add = [&](Index j, double value, double times) {
            if (std::abs(value - before[j].mean) > 4 * before[j].deviation) return;
            counts[j] += times;
            sums[j] += times * term(j, value);
        };
        for (Index i = 0; i < features.size(); ++i) {
            for (SparseMatrix::InnerIterator entry(*features.matrix(), i); entry; ++entry) {
                --zeros[entry.col()];
                add(entry.col(), entry.value() * factors[entry.col()], 1);
            }
        }
        for (Index j = 0; j < features.width(); ++j) {
            add(j, 0, zeros[j]);
            sums[j] /= std::max(counts[j], 1.0);
        }
        return sums;
    };
    const std::vector<double> means = averages([](Index, double value) { return value; });
    const std::vector<double> variances =
        averages([&](Index j, double value) { return std::pow(value - means[j], 2); });
    std::vector<Spread> spreads;
    for (Index j = 0; j < features.width(); ++j) {
        const double deviation = std::sqrt(variances[j]);
        spreads.push_back({means[j], deviation > 1e-9 * std::abs(means[j]) ? deviation : 0});
    }
    return spreads;
}

/// Leaves out the few extreme values beside which all others would look alike. The factors bring the columns to at
/// most 2, which keeps the squares from overflowing.
inline std::vector<Spread> usual_spreads(const Features& features, std::span<const double> factors) {
    constexpr int most_trimmings = 6;
    std::vector<Spread> spreads = column_spreads(features, factors, std::vector(factors.size(), Spread{0, 1}));
    for (int round = 0, narrowed = 1; round < most_trimmings && narrowed > 0; ++round) {
        const std::vector<Spread> trimmed = column_spreads(features, factors, spreads);
        narrowed = 0;
        for (std::size_t j = 0; j < spreads.size(); ++j) {
            if (trimmed[j].deviation == 0 || trimmed[j].deviation > spreads[j].deviation / 2) continue;
            spreads[j] = trimmed[j];
            ++narrowed;
        }
    }
    return spreads;
}

MEANDER_API std::vector<Node> measurement_columns(const Features& features) {
    std::vector<Node> columns = all_nodes(features.width());
    if (4 * features.matrix()->nonZeros() >= features.size() * features.width()) return columns;
    std::vector<Index> counts(features.width());
    std::vector<Index> large(features.width());
    std::vector<double> last(features.width());
    std::vector<bool> varies(features.width());
    for (Index i = 0; i < features.size(); ++i) {
        for (SparseMatrix::InnerIterator entry(*features.matrix(), i); entry; ++entry) {
            if (counts[entry.col()]++ > 0 && entry.value() != last[entry.col()]) varies[entry.col()] = true;
            last[entry.col()] = entry.value();
            large[entry.col()] += std::abs(entry.value()) > 4 ? 1 : 0;
        }
    }
    std::erase_if(columns, [&](Node j) {
        const bool common = 10 * counts[j] >= 9 * features.size();
        const bool unlike_words = 4 * counts[j] >= features.size() && 2 * large[j] > counts[j];
        return !varies[j] || (!common && !unlike_words);
    });
    return columns;
}

/// Those of each of the columns in turn, in a sample of the rows.
inline std::vector<double> column_quantiles(const Features& features, std::span<const Node> columns) {
    std::vector<Node> rows = Random(0).permutation(features.size());
    rows.resize(std::min<Index>(features.size(), 8192));
    const Features sample = features.rows(rows);
    std::vector<double> quantiles;
    std::vector<double> sorted(rows.size());
    for (const Node j : columns) {
        for (Index i = 0; i < sample.size(); ++i) sorted[i] = sample.matrix()->coeff(i, j);
        std::ranges::sort(sorted);
        for (Index q = 0; q < quantile_count; ++q) {
            const double share = std::erfc(-normal_score(static_cast<double>(q)) / std::numbers::sqrt2) / 2;
            // In a small table too, the most extreme cell sets nothing.
            const Index margin = sample.size() > 4 ? 1 : 0;
            quantiles.push_back(sorted[std::clamp(static_cast<Index>(share * static_cast<double>(sample.size())),
                                                  margin, sample.size() - 1 - margin)]);
        }
    }
    return quantiles;
}

MEANDER_API FeatureScaling FeatureScaling::of(const Features& features) {
    require(features.size() * features.width() > 0, "there are no features");
    // Each column gets a row of weights, with their gradients and moments.
    require_memory(1024 * static_cast<double>(features.width()), concat("a model of ", features.width(), " features"),
                   "use fewer");
    FeatureScaling scaling{.factors = magnitude_factors(features),
                           .measurements = measurement_columns(features),
                           .names = features.column_names()};
    if (scaling.measurements.empty()) return scaling;
    const std::vector<Spread> spreads = usual_spreads(features, scaling.factors);
    for (const Node j : scaling.measurements) {
        const auto [mean, deviation] = spreads[j];
        scaling.shifts.push_back(mean / scaling.factors[j]);
        scaling.factors[j] = deviation > 0 ? scaling.factors[j] / deviation : 0;
    }
    return scaling;
}

MEANDER_API FeatureScaling FeatureScaling::by_rank(const Features& features) {
    FeatureScaling scaling = of(features);
    scaling.quantiles = column_quantiles(features, scaling.measurements);
    scaling.medians = column_medians(features);
    return scaling;
}

MEANDER_API FeatureScaling FeatureScaling::by_magnitude(const Features& features) {
    FeatureScaling scaling;
    scaling.factors = magnitude_factors(features);
    scaling.names = features.column_names();
    scaling.medians = column_medians(features);
    return scaling;
}

MEANDER_API FeatureScaling FeatureScaling::by_rarity(const Features& features) {
    FeatureScaling scaling = by_magnitude(features);
    std::vector<double> counts(features.width());
    for (Index e = 0; e < features.matrix()->nonZeros(); ++e) ++counts[features.matrix()->innerIndexPtr()[e]];
    for (Index j = 0; j < features.width(); ++j)
        scaling.factors[j] *= std::log(1 + static_cast<double>(features.size()) / std::max(counts[j], 1.0));
    return scaling;
}

MEANDER_API FeatureScaling FeatureScaling::taming_outsized(const Features& features) const {
    const SparseMatrix& rows = *features.matrix();
    const std::vector<double> inverses = magnitude_factors(features);
    std::vector<double> sorted = inverses;
    std::ranges::sort(sorted);
    const auto outsized = [&](Index j) { return 1000 * inverses[j] < std::min(1.0, sorted[sorted.size() / 2]); };
    double squares = 0;
    double count = 0;
    for (Index e = 0; e < rows.nonZeros(); ++e) {
        if (outsized(rows.innerIndexPtr()[e])) continue;
        squares += std::pow(rows.valuePtr()[e] * factors[rows.innerIndexPtr()[e]], 2);
        ++count;
    }
    if (count == static_cast<double>(rows.nonZeros())) return *this;
    const double usual = count > 0 ? std::sqrt(squares / count) : 1;
    FeatureScaling tamed = *this;
    for (Index j = 0; j < features.width(); ++j) tamed.factors[j] = outsized(j) ? usual * inverses[j] : factors[j];
    const std::vector<Spread> spreads = usual_spreads(features, inverses);
    for (const Node j : measurement_columns(features)) {
        if (!outsized(j)) continue;
        tamed.measurements.push_back(j);
        tamed.shifts.push_back(spreads[j].mean / inverses[j]);
        tamed.factors[j] = spreads[j].deviation > 0 ? tamed.factors[j] / spreads[j].deviation : 0;
    }
    return tamed;
}

MEANDER_API Features FeatureScaling::arranged(const Features& given) const {
    return detail::arranged(given, names, medians);
}

MEANDER_API Features FeatureScaling::scaled(const Features& given) const {
    Features features = arranged(given);
    require_width(features);
    if (measurements.empty() && std::ranges::count(factors, 1.0) == features.width()) return features;
    SparseMatrix rows(features.size(), features.width());
    rows.reserve(features.matrix()->nonZeros());
    for (Index i = 0; i < features.size(); ++i) {
        rows.startVec(i);
        for_each_entry(features, i, [&](Node j, double value, bool) { rows.insertBack(i, j) = value; });
    }
    rows.finalize();
    return Features(std::move(rows)).with_column_names(features.column_names());
}

MEANDER_API void FeatureScaling::require_width(const Features& features) const {
    require(features.width() == std::ssize(factors), "the model takes ", factors.size(), " features, but there are ",
            features.width());
}

MEANDER_API FeatureScaling FeatureScaling::standardize(View<float> rows, Workspace& workspace) {
    constexpr Index most_rows = 65'536;
    std::vector<Node> nodes = Random(0).permutation(rows.rows());
    nodes.resize(std::min(rows.rows(), most_rows));
    std::ranges::sort(nodes);
    Matrix<float> sample(std::ssize(nodes), rows.cols());
    gather_rows(rows, nodes, view(sample));
    FeatureScaling scaling = of(sample);
    for_rows(rows.rows(), rows.cols(), workspace, [&](Index i) {
        for (Index k = 0; const Node j : scaling.measurements)
            rows(i, j) = static_cast<float>(damped((rows(i, j) - scaling.shifts[k++]) * scaling.factors[j]));
    });
    return scaling;
}

MEANDER_API void require_valid(const FeatureScaling& scaling) {
    const Index width = std::ssize(scaling.factors);
    const Index measured = std::ssize(scaling.measurements);
    require_length(scaling.factors, scaling.names.size() > 0 ? scaling.names.size() : width, "feature factors");
    require_length(scaling.medians, scaling.medians.empty() ? 0 : width, "medians");
    require_length(scaling.shifts, measured, "feature shifts");
    require_length(scaling.quantiles, scaling.quantiles.empty() ? 0 : quantile_count * measured, "quantiles");
    require_positions(scaling.measurements, width, "measurements");
    require_model(distinct(scaling.measurements) == scaling.measurements, "its measurements are out of order");
}

}  // namespace meander::detail
