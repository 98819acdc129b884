/// An embedding as people look at it: as a chart, or as attributes for a graph viewer.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include <meander/embed/layout.hpp>
#include <meander/graph/labels.hpp>
#include <meander/graph/node_table.hpp>
#include <meander/io/svg.hpp>

namespace meander {

/// The largest classes get a colour each, and the other nodes are grey. The labels and the display names may be empty.
[[nodiscard]] inline Chart embedding_chart(std::span<const PlacedNode> placed, const NodeNames& names,
                                           const Labels& labels = {}, std::span<const std::string> display_names = {}) {
    const bool labelled = labels.size() > 0;
    const std::vector<Node> groups = labelled ? labels.groups() : std::vector<Node>(names.size(), -1);
    std::vector<Series> classes;
    for (const std::string& name : labels.classes) classes.push_back({.name = name, .dots = true});
    Series rest{.name = labelled ? "other" : "", .dots = true, .muted = labelled};
    for (const auto& [node, x, y] : placed) {
        const bool named = !display_names.empty() && !display_names[node].empty();
        (groups[node] < 0 ? rest : classes[groups[node]])
            .points.push_back(
                {x, y, named ? concat(display_names[node], " (", names.unique(node), ')') : names.unique(node)});
    }
    std::erase_if(classes, [](const Series& series) { return series.points.empty(); });
    std::sort(classes.begin(), classes.end(), [](const Series& a, const Series& b) {
        return std::pair(a.points.size(), b.name) > std::pair(b.points.size(), a.name);
    });
    for (; classes.size() > detail::chart_colors; classes.pop_back())
        rest.points.insert(rest.points.end(), classes.back().points.begin(), classes.back().points.end());
    if (!rest.points.empty()) classes.insert(classes.begin(), std::move(rest));
    return {.title = concat(placed.size(), " of ", names.size(), " nodes, each placed near its nearest neighbours"),
            .series = std::move(classes)};
}

/// The columns x0, x1, ..., and the coordinates x and y from place_all.
[[nodiscard]] inline NodeTable to_table(View<const float> vectors, std::span<const PlacedNode> places) {
    // Gephi and Cytoscape draw a node some ten units wide.
    constexpr float zoom = 100;
    require(std::ssize(places) == vectors.rows(), "there are ", places.size(), " places for ", vectors.rows(),
            " vectors");
    NodeTable table;
    const auto add = [&](std::string name, FunctionRef<float(Index)> value) {
        std::vector<float> values(vectors.rows());
        for (Index u = 0; u < vectors.rows(); ++u) values[u] = value(u);
        table.columns.push_back({std::move(name), std::move(values)});
    };
    for (Index j = 0; j < vectors.cols(); ++j) add(concat('x', j), [&](Index u) { return vectors(u, j); });
    add("x", [&](Index u) { return zoom * places[u].x; });
    add("y", [&](Index u) { return zoom * places[u].y; });
    return table;
}

}  // namespace meander
