#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <meander/community/pictures.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/io/table_format.hpp>

namespace meander {

MEANDER_API std::string hierarchy_svg(const Communities& found) {
    constexpr double left = 70;
    constexpr double width = 1100;
    constexpr double height = 70;
    const std::vector<Community>& tree = found.tree;
    std::vector<Node> order = all_nodes(std::ssize(tree));
    std::ranges::sort(order, {}, [&](Node c) { return std::tuple(tree[c].level, -tree[c].size, c); });
    // By parent + 1: where its next child starts.
    std::vector<double> next(tree.size() + 1, left);
    std::vector<std::size_t> colors(tree.size());
    const auto levels = static_cast<double>(found.levels.size());
    std::string svg =
        detail::svg_text(left, 30, "Communities, with their numbers, sizes and natural scales", "font-size='17'");
    for (int level = 0; level < levels; ++level)
        svg += detail::svg_text(10, 90 + height * level, detail::concat("level ", level + 1));
    for (std::size_t k = 0; k < order.size(); ++k) {
        const Node c = order[k];
        const auto [parent, level, size, scale] = tree[c];
        const double span = width * static_cast<double>(size) / static_cast<double>(found.labels.size());
        const double x = detail::rounded(next[c + 1] = std::exchange(next[parent + 1], next[parent + 1] + span), 0.1);
        const double y = 50 + height * level;
        colors[c] = parent < 0 ? k % detail::palette.size() : colors[parent];
        if (span < 0.2) continue;
        const std::string time = detail::is_nan(scale) ? "" : detail::concat("t ", detail::rounded(scale, 0.1));
        svg +=
            detail::concat("<rect x='", x, "' y='", y, "' width='", detail::rounded(span, 0.1), "' height='",
                           c < found.count ? height * (levels - level) : height, "' fill='", detail::palette[colors[c]],
                           "' fill-opacity='0.4' stroke='white' stroke-width='", span < 3 ? 0.2 : 1.5,
                           "'><title>community ", c, ": ", size, " nodes ", time, "</title></rect>\n");
        if (span < 38) continue;
        svg += detail::svg_text(x + 4, y + 18, detail::concat('#', c), "font-weight='bold' font-size='11'") +
               detail::svg_text(x + 4, y + 36, detail::concat(size), "font-size='11'") +
               detail::svg_text(x + 4, y + 54, time, "font-size='11'");
    }
    return detail::svg_page(left + width + 20, 70 + height * levels, svg);
}

MEANDER_API Chart scan_chart(const StabilityScan& scan) {
    Chart chart{.title = "Markov Stability: a scale is robust where partitions hardly vary",
                .x_label = "Markov time",
                .y_label = "variation of information; log(communities) / log(nodes)",
                .log_x = true,
                .series = {{"communities, log scale"}, {"variation among runs"}, {"variation across times"}}};
    const auto level = [&](Index k) {
        const Partition& partition = scan.partitions[k];
        return ChartPoint{partition.time,
                          std::log(partition.count) / std::log(std::max<Index>(std::ssize(partition.labels), 2))};
    };
    for (Index k = 0; k < std::ssize(scan.partitions); ++k) {
        chart.series[0].points.push_back(level(k));
        chart.series[1].points.push_back({scan.partitions[k].time, scan.among_runs[k]});
        chart.series[2].points.push_back({scan.partitions[k].time, scan.across_times[k]});
    }
    std::vector<Index> robust = scan.robust;
    std::ranges::sort(robust);
    for (const Index k : robust)
        chart.series.push_back({.name = detail::concat("robust: ", scan.partitions[k].count, " communities"),
                                .points = {level(k)},
                                .dots = true});
    return chart;
}

MEANDER_API Chart quality_chart(const Graph& graph, const Communities& found, const QualityOptions& options) {
    constexpr Index most = 8;
    Chart chart{.title = "PMI quality over time; a peak is a natural scale",
                .x_label = "Markov time",
                .y_label = "mean PMI of a pair",
                .log_x = true};
    std::vector<Node> largest = all_nodes(found.tree.empty() ? found.count : std::ssize(found.tree));
    if (!found.tree.empty()) std::ranges::sort(largest, {}, [&](Node c) { return std::pair(-found.tree[c].size, c); });
    Series peaks{.name = "natural scales", .dots = true, .muted = true};
    for (const Node c : std::span(largest).first(std::min(most, std::ssize(largest)))) {
        const std::vector<Node>& groups = found.tree.empty() ? found.labels : found.levels[found.tree[c].level];
        std::vector<Node> nodes = all_nodes(graph.size());
        std::erase_if(nodes, [&](Node u) { return groups[u] != c; });
        const QualityCurve curve = quality_over_time(graph, nodes, options);
        Series& series =
            chart.series.emplace_back(Series{.name = detail::concat('#', c, ", ", nodes.size(), " nodes")});
        for (std::size_t k = 0; k < curve.times.size(); ++k) {
            series.points.push_back({curve.times[k], curve.pmi[k] / std::pow(nodes.size(), 2)});
            if (curve.times[k] == curve.natural_scale) peaks.points.push_back(series.points.back());
        }
    }
    chart.series.push_back(std::move(peaks));
    return chart;
}

}  // namespace meander
