/// An explanation as JSON. docs/explain.md describes it.
#pragma once

#include <array>
#include <functional>
#include <string>

#include <meander/explain/explanation.hpp>

namespace meander {
namespace detail {

template <std::ranges::range Items>
std::string json_list(const Items& items, const auto& format, std::string_view separator = ", ") {
    std::string text;
    for (const auto& item : items) text += concat(text.empty() ? "" : separator, format(item));
    return concat('[', text, ']');
}

inline std::string edit_json(const Edit& edit) {
    constexpr std::array<std::string_view, 5> names{"remove_edge", "remove_node", "relabel", "add_node", "add_edge"};
    const std::string start = concat(R"({"op": ")", names[static_cast<std::size_t>(edit.kind)], '"');
    if (edit.other >= 0) return concat(start, R"(, "edge": [)", edit.node, ", ", edit.other, "]}");
    return concat(start, R"(, "node": )", edit.node,
                  edit.kind == Edit::Kind::remove_node ? "" : concat(R"(, "label": )", edit.label), '}');
}

}  // namespace detail

/// Graphs count from 1, as in the TU format. All of it is numbers, and a line for each graph is easier to read than a
/// library's layout.
[[nodiscard]] inline std::string to_json(const Explanation& result) {
    using detail::json_list;
    const double budget = result.choices.budget;
    const auto graph_json = [](const LabelledGraph& graph) {
        const auto edge = [](NodePair pair) { return concat('[', pair.source, ", ", pair.target, ']'); };
        return concat(R"({"labels": )", json_list(graph.labels(), std::identity()), R"(, "edges": )",
                      json_list(graph.edges(), edge), '}');
    };
    const auto recourse_json = [&](const Recourse& each) {
        return concat(
            R"({"graph": )", each.graph + 1, R"(, "counterfactual": )", each.counterfactual, R"(, "distance": )",
            each.distance, R"(, "covered": )", each.distance <= budget ? "true" : "false", R"(, "mapping": )",
            json_list(each.mapping, std::identity()), R"(, "edits": )", json_list(each.edits, detail::edit_json), '}');
    };
    return concat(R"({"coverage": )", result.coverage, R"(, "median_cost": )",
                  std::isnan(result.median_cost) ? "null" : concat(result.median_cost), R"(, "inputs": )",
                  result.inputs.size(), R"(, "budget": )", budget,
                  ",\n\"counterfactuals\": ", json_list(result.counterfactuals, graph_json, ",\n"),
                  ",\n\"recourse\": ", json_list(result.recourse, recourse_json, ",\n"), "}\n");
}

}  // namespace meander
