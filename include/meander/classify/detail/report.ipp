#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <meander/classify/report.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/eval/holdout.hpp>

namespace meander {

MEANDER_API NodeTable to_table(const Classification& result, const Labels& given, bool each_class) {
    std::vector<std::string> labels;
    std::vector<float> probabilities;
    for (Index u = 0; u < std::ssize(result.labels); ++u) {
        const bool known = u < given.size() && !given.of_node[u].empty();
        labels.push_back(known ? given.classes[given.of_node[u][0]] : result.model.classes[result.labels[u]]);
        probabilities.push_back(known ? 1 : result.probabilities(u, result.labels[u]));
    }
    NodeTable table{{{"label", std::move(labels)}, {"probability", std::move(probabilities)}}};
    for (Index c = 0; each_class && c < result.probabilities.cols(); ++c) {
        const auto column = result.probabilities.col(c);
        table.columns.push_back({"p_" + result.model.classes[c], std::vector<float>(column.begin(), column.end())});
    }
    return table;
}

MEANDER_API double test_accuracy(const Classification& result, const Labels& test, const Labels& given) {
    const NodeNames& classes = result.model.classes;
    detail::require(test.size() == std::ssize(result.labels), "there are test labels for ", test.size(), " of ",
                    result.labels.size(), " nodes");
    // Past the end if it is none of them. pandas writes 3 as 3.0 in a column with a gap.
    const auto position_of = [&](const std::string& label) {
        const auto respelt = [&](const std::string& name) { return name == label + ".0" || name + ".0" == label; };
        return classes.find(label).value_or(
            static_cast<Node>(std::ranges::find_if(classes, respelt) - classes.begin()));
    };
    std::vector<Node> truth(test.size(), -1);
    bool any_learned = false;
    for (const Node u : test.labelled_nodes()) {
        if (u < given.size() && !given.of_node[u].empty()) continue;
        truth[u] = position_of(test.classes[test.of_node[u][0]]);
        any_learned = any_learned || truth[u] < classes.size();
    }
    detail::require(std::ranges::max(truth) >= 0,
                    "every node of `test` is also in `labels`, so there is none to test on");
    detail::require(any_learned, "`test` has none of the classes that were learned: it has '", test.classes[0],
                    "', and those are like '", classes[0], "'");
    return accuracy(result.labels, truth);
}

MEANDER_API Chart hop_chart(const Classification& result) {
    const std::vector<double>& weights = result.hop_weights;
    Series line{.name = ""};
    for (const double weight : weights) line.points.push_back({static_cast<double>(line.points.size()), weight});
    return {.title = weights.empty() ? "A GCN has no hop weights" : "How much each hop counts",
            .x_label = "steps of the walk",
            .y_label = "weight",
            .series = {{.name = "", .points = {{0, 0}, {static_cast<double>(weights.size()) - 1, 0}}, .muted = true},
                       line}};
}

}  // namespace meander
