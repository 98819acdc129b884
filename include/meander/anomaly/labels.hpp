#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <meander/graph/labels.hpp>
#include <meander/io/detail/row_reader.hpp>

namespace meander {

/// For each node, 0 if it is normal, 1 if it is anomalous, and -1 if that is not known. Unless `normal` names another,
/// the normal label is 0, "normal", "false" or "no". "unknown" is no label, and nor is -1 beside 0 and 1.
[[nodiscard]] inline std::vector<Node> anomaly_classes(const Labels& labels, std::string_view normal = {}) {
    const auto has = [&](double number) {
        return std::ranges::any_of(labels.classes,
                                   [=](const std::string& name) { return detail::to_number(name) == number; });
    };
    const bool minus_one_is_unknown = normal.empty() && has(0) && has(1);
    std::vector<Node> meanings;
    for (const std::string& name : labels.classes) {
        const std::string word = lowercase(name);
        const bool usual = detail::to_number(word) == 0 || word == "normal" || word == "false" || word == "no";
        const bool unknown = word == "unknown" || (minus_one_is_unknown && detail::to_number(word) == -1);
        meanings.push_back((normal.empty() ? usual : name == normal) ? 0 : unknown ? -1 : 1);
    }
    require(!meanings.empty(), "no node has a label");
    require(std::ranges::count(meanings, 0) > 0, "no node is labelled as normal; there are labels such as '",
            labels.classes[0], "', so name the normal one (--normal) or another column (--label-column)");
    std::vector<Node> classes(labels.size(), -1);
    for (Node u = 0; u < labels.size(); ++u) {
        Node first = 0;
        for (const Node label : labels.of_node[u]) {
            if (meanings[label] < 0) continue;
            if (classes[u] < 0) first = label;
            classes[u] = meanings[first];
            require(meanings[label] == classes[u], "a node is both normal and anomalous, with the labels '",
                    labels.classes[first], "' and '", labels.classes[label],
                    "'; if they are in different columns, name one (--label-column)");
        }
    }
    return classes;
}

}  // namespace meander
