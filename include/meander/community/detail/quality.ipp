#pragma once

#include <algorithm>
#include <numeric>
#include <utility>

#include <meander/community/detail/pmi_split.hpp>
#include <meander/community/quality.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/similarity/similarity.hpp>

namespace meander {
namespace detail {

inline std::vector<double> quarter_octaves(double longest) {
    require(longest >= 1 && longest <= 10'000, "the longest time must be from 1 to 10000, not ", longest);
    std::vector<double> times;
    for (int k = -8; std::exp2(k / 4.0) <= longest; ++k) times.push_back(std::exp2(k / 4.0));
    return times;
}

/// The Poisson weights that the quality at a time needs.
inline std::vector<double> leading_step_weights(double time) {
    std::vector<double> weights = step_weights(MarkovTime<double>{.time = time});
    weights.resize(std::min(weights.size(), static_cast<std::size_t>(time + 6 * std::sqrt(time) + 10)));
    return weights;
}

MEANDER_API PmiQualities::PmiQualities(const StandardWalk& walk, std::span<const Node> nodes, Index sample,
                                       Random random, Workspace& workspace)
    : walk_(walk), workspace_(workspace), size_(static_cast<double>(nodes.size())), rows_(nodes.begin(), nodes.end()) {
    random.shuffle(rows_);
    rows_.resize(std::min(std::ssize(rows_), 16 * sample));
    power_.resize(walk.size(), std::min(sample, std::ssize(rows_)));
    spare_.resizeLike(power_);
    set_units(std::span(rows_).first(power_.cols()), view(power_), workspace);
}

MEANDER_API double PmiQualities::at(double time) {
    const std::vector<double> weights = leading_step_weights(time);
    while (seen_.size() < weights.size()) {
        gather_rows(view(power_), rows_, view(seen_.emplace_back(std::ssize(rows_), power_.cols())));
        walk_.apply(power_, view(spare_), workspace_);
        power_.swap(spare_);
    }
    Matrix<double> reached = Matrix<double>::Zero(std::ssize(rows_), power_.cols());
    for (std::size_t k = 0; k < weights.size(); ++k) axpy(weights[k], seen_[k].data(), reached.data(), reached.size());
    double own = 0;
    double others = 0;
    for (Index i = 0; i < reached.rows(); ++i) {
        for (Index j = 0; j < reached.cols(); ++j) {
            const double share = walk_.stationary()[rows_[j]];
            (i == j ? own : others) +=
                std::log(share > 0 ? std::max(reached(i, j) / share, least_pmi_ratio) : least_pmi_ratio);
        }
    }
    const double pairs_per_row = (size_ - 1) / static_cast<double>(std::max<Index>(reached.rows() - 1, 1));
    return (own + others * pairs_per_row) * size_ / static_cast<double>(reached.cols());
}

inline double peak_time(std::span<const double> times, std::span<const double> qualities) {
    const auto peak = std::ranges::max_element(qualities);
    const bool inner = peak != qualities.begin() && *peak > qualities.back() + 1e-6 * (1 + std::abs(*peak));
    return inner ? times[peak - qualities.begin()] : NAN;
}

MEANDER_API double natural_scale(PmiQualities qualities, double longest_time) {
    const std::vector<double> times = quarter_octaves(longest_time);
    std::vector<double> found;
    while (found.size() < times.size() && (found.empty() || found.end() - std::ranges::max_element(found) <= 2))
        found.push_back(qualities.at(times[found.size()]));
    return peak_time(times, found);
}

}  // namespace detail

MEANDER_API QualityCurve quality_over_time(const Graph& graph, std::span<const Node> nodes,
                                           const QualityOptions& options) {
    detail::require(!nodes.empty(), "the set has no nodes");
    detail::require(options.sample >= 1, "the sample must be positive, not ", options.sample);
    detail::require_nodes(nodes, graph.size());
    const StandardWalk walk(graph);
    Workspace workspace(options.threads);
    QualityCurve curve{.times = detail::quarter_octaves(options.longest_time)};

    Matrix<double> inside = Matrix<double>::Zero(graph.size(), 1);
    double share = 0;
    for (const Node node : nodes) {
        detail::require(std::exchange(inside(node, 0), 1) == 0, "node '", graph.names()[node], "' is in the set twice");
        share += walk.stationary()[node];
    }
    std::vector<double> staying(detail::leading_step_weights(curve.times.back()).size());
    Matrix<double> next = inside;
    for (double& flow : staying) {
        for (const Node node : nodes) flow += walk.stationary()[node] * inside(node, 0);
        walk.apply(inside, view(next), workspace);
        inside.swap(next);
    }
    detail::PmiQualities pmi(walk, nodes, options.sample, Random(options.seed), workspace);
    for (const double time : curve.times) {
        detail::report(options.progress, "walking", time / curve.times.back());
        const std::vector<double> weights = detail::leading_step_weights(time);
        curve.autocovariance.push_back(
            std::inner_product(weights.begin(), weights.end(), staying.begin(), -share * share));
        curve.pmi.push_back(pmi.at(time));
    }
    // Where nothing leaves, any peak is the sample's.
    if (staying[1] < share * (1 - 1e-12)) curve.natural_scale = detail::peak_time(curve.times, curve.pmi);
    return curve;
}

}  // namespace meander
