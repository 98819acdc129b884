#pragma once

#include <algorithm>

#include <meander/anomaly/labels.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/io/detail/row_reader.hpp>
#include <meander/table/detail/column_names.hpp>

namespace meander {
namespace detail {

/// For each class: 0 if it is normal, 1 if it is anomalous, and -1 if it is "unknown".
inline std::vector<Node> anomaly_meanings(const NodeNames& classes, std::span<const std::string> normal) {
    constexpr std::string_view normal_words =
        " normal false no benign legit legitimate licit genuine ham clean good ok inlier human ";
    constexpr std::string_view anomalous_words =
        " anomaly anomalous abnormal true yes fraud fraudulent illicit malicious fake spam bad attack outlier bot ";
    for (const std::string& name : normal)
        require(classes.contains(name), "no node has the `normal` label '", name, "'");
    std::vector<Node> meanings;
    std::vector<std::string> unsure;
    for (const std::string& name : classes) {
        const std::string word = lowercase(name);
        const double number = to_number(word).value_or(-1);
        const bool is_normal =
            normal.empty() ? number == 0 || among(word, normal_words) : std::ranges::count(normal, name) > 0;
        meanings.push_back(is_normal ? 0 : word == "unknown" ? -1 : 1);
        if (meanings.back() == 1 && normal.empty() && !(number > 0) && !among(word, anomalous_words))
            unsure.push_back(name);
    }
    require(!meanings.empty(), "no node has a label");
    require(std::ranges::count(meanings, 0) > 0, "no node is labelled as normal; there are labels such as '",
            classes[0], "', so name the `normal` ones, or another `label_column`");
    // The only label that is not normal needs no known word.
    require(unsure.empty() || std::ranges::count(meanings, 1) == 1, "the label '", unsure.empty() ? "" : unsure[0],
            "' may be normal or anomalous; name all the `normal` ones");
    return meanings;
}

}  // namespace detail

MEANDER_API std::vector<Node> anomaly_classes(const Labels& labels, std::span<const std::string> normal) {
    const std::vector<Node> meanings = detail::anomaly_meanings(labels.classes, normal);
    std::vector<Node> classes(labels.size(), -1);
    for (Node u = 0; u < labels.size(); ++u) {
        Node first = 0;
        for (const Node label : labels.of_node[u]) {
            if (meanings[label] < 0) continue;
            if (classes[u] < 0) first = label;
            classes[u] = meanings[first];
            detail::require(meanings[label] == classes[u], "a node is both normal and anomalous, with the labels '",
                            labels.classes[first], "' and '", labels.classes[label],
                            "'; if they are in different columns, name one with `label_column`");
        }
    }
    return classes;
}

}  // namespace meander
