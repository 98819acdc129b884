#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include <meander/graph/transform.hpp>
#include <meander/similarity/polarization.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/similarity/similarity.hpp>
#include <meander/walk/continuous.hpp>
#include <meander/walk/signed.hpp>

namespace meander {
namespace detail {

/// The Pearson correlation of each pair of columns. It centres them in place.
inline void correlate_columns(View<double> a, View<double> b, double* correlations, Workspace& workspace) {
    const std::vector<double> uniform(a.rows(), 1 / static_cast<double>(a.rows()));
    const auto center = [&](View<double> block) {
        const std::vector<double> means = weighted_column_sums<double>(uniform, block, workspace);
        for (Index i = 0; i < block.rows(); ++i) axpy(-1.0, means.data(), block.row(i), block.cols());
        return column_dots<double>(block, block, workspace);
    };
    const std::vector<double> a_squares = center(a);
    const std::vector<double> b_squares = center(b);
    const std::vector<double> products = column_dots<double>(a, b, workspace);
    // A walk that has mixed to within its own rounding error says nothing.
    constexpr double rounding = 1e-13;
    for (Index j = 0; j < a.cols(); ++j) {
        const bool defined = std::min(a_squares[j], b_squares[j]) > rounding * rounding;
        correlations[j] = defined ? std::clamp(products[j] / std::sqrt(a_squares[j] * b_squares[j]), -1.0, 1.0) : 0;
    }
}

}  // namespace detail

MEANDER_API Polarization polarization(const Graph& graph, const PolarizationOptions& options) {
    detail::require(graph.size() > 0, "an empty graph has no polarization");
    detail::check_options(options, {{!options.nodes.is_all(), PolarizationOptions::with_nodes}});
    const ProgressScope scope(options.progress);
    const auto with_signs = transition(continuous_walk(signed_walk(graph)), {.time = options.time});
    const auto without = transition(continuous_walk(signed_walk(without_signs(graph))), {.time = options.time});

    Polarization result{.nodes = options.nodes.among(graph.size()), .choices = detail::kept(options)};
    if (options.nodes.is_all()) {
        constexpr Index affordable_visits = 4'000'000'000;
        const bool affordable = graph.size() * (graph.adjacency().nonZeros() + 4 * graph.size()) <= affordable_visits;
        result.nodes = Random(options.seed).permutation(graph.size());
        result.nodes.resize(std::min(
            graph.size(), detail::settle(result.choices.sample, affordable ? std::max<Index>(graph.size(), 2) : 256)));
        std::sort(result.nodes.begin(), result.nodes.end());
    }
    const Index count = std::ssize(result.nodes);
    // Without a negative edge the two walks are one, at any time.
    result.values.assign(count, graph.size() > 1 ? 1 : 0);
    if (graph.negative_edge()) {
        constexpr Index width = 8;
        Workspace workspace(options.threads);
        detail::for_each_with_progress(
            detail::ceil_div(count, width), workspace, options.progress, "polarization",
            [&](Index block, Workspace& local) {
                const auto nodes =
                    std::span<const Node>(result.nodes).subspan(block * width, std::min(width, count - block * width));
                const detail::Scratch<double> a(local, graph.size(), std::ssize(nodes));
                const detail::Scratch<double> b(local, graph.size(), std::ssize(nodes));
                detail::columns_of(with_signs, nodes, a, local);
                detail::columns_of(without, nodes, b, local);
                detail::correlate_columns(a, b, &result.values[block * width], local);
            });
    }

    const auto measured = static_cast<double>(std::max<Index>(count, 1));
    result.mean = std::accumulate(result.values.begin(), result.values.end(), 0.0) / measured;
    if (options.nodes.is_all() && count < graph.size()) {
        double variance = 0;
        for (const double value : result.values) variance += std::pow(value - result.mean, 2) / (measured - 1);
        result.margin = 1.96 * std::sqrt(variance / measured * (1 - measured / static_cast<double>(graph.size())));
    }
    return result;
}

}  // namespace meander
