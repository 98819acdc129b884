#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <meander/embed/pictures.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API Chart embedding_chart(std::span<const PlacedNode> placed, const NodeNames& names, const Labels& labels,
                                  std::span<const std::string> display_names) {
    const bool labelled = labels.size() > 0;
    const std::vector<Node> groups = labelled ? labels.groups() : std::vector<Node>(names.size(), -1);
    std::vector<Series> classes;
    for (const std::string& name : labels.classes) classes.push_back({.name = name, .dots = true});
    Series rest{.name = labelled ? "other" : "", .dots = true, .muted = labelled};
    for (const auto& [node, x, y] : placed) {
        const bool named = !display_names.empty() && !display_names[node].empty();
        (groups[node] < 0 ? rest : classes[groups[node]])
            .points.push_back(
                {x, y,
                 named ? detail::concat(display_names[node], " (", names.unique(node), ')') : names.unique(node)});
    }
    std::erase_if(classes, [](const Series& series) { return series.points.empty(); });
    std::sort(classes.begin(), classes.end(), [](const Series& a, const Series& b) {
        return std::pair(a.points.size(), b.name) > std::pair(b.points.size(), a.name);
    });
    for (; classes.size() > detail::chart_colors; classes.pop_back())
        rest.points.insert(rest.points.end(), classes.back().points.begin(), classes.back().points.end());
    if (!rest.points.empty()) classes.insert(classes.begin(), std::move(rest));
    return {
        .title = detail::concat(placed.size(), " of ", names.size(), " nodes, each placed near its nearest neighbours"),
        .series = std::move(classes)};
}

MEANDER_API NodeTable to_table(View<const float> vectors, std::span<const PlacedNode> places) {
    // Gephi and Cytoscape draw a node some ten units wide.
    constexpr float zoom = 100;
    detail::require(std::ssize(places) == vectors.rows(), "there are ", places.size(), " places for ", vectors.rows(),
                    " vectors");
    NodeTable table;
    const auto add = [&](std::string name, FunctionRef<float(Index)> value) {
        std::vector<float> values(vectors.rows());
        for (Index u = 0; u < vectors.rows(); ++u) values[u] = value(u);
        table.columns.push_back({std::move(name), std::move(values)});
    };
    for (Index j = 0; j < vectors.cols(); ++j) add(detail::concat('x', j), [&](Index u) { return vectors(u, j); });
    add("x", [&](Index u) { return zoom * places[u].x; });
    add("y", [&](Index u) { return zoom * places[u].y; });
    return table;
}

}  // namespace meander
