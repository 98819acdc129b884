#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>

#include <meander/explain/json.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

template <std::ranges::range Items>
std::string json_list(const Items& items, const auto& format, std::string_view separator = ", ") {
    std::string text;
    for (const auto& item : items) text += concat(text.empty() ? "" : separator, format(item));
    return concat('[', text, ']');
}

inline std::string edit_json(const Edit& edit, bool edge_labels) {
    constexpr std::array<std::string_view, 6> names{"remove_edge", "remove_node", "relabel",
                                                    "add_node",    "add_edge",    "relabel_edge"};
    const std::string start = concat(R"({"op": ")", names[static_cast<std::size_t>(edit.kind)], '"');
    const std::string label = concat(R"(, "label": )", edit.label);
    if (edit.other >= 0)
        return concat(start, R"(, "edge": [)", edit.node, ", ", edit.other, ']',
                      edge_labels && edit.kind != Edit::Kind::remove_edge ? label : "", '}');
    return concat(start, R"(, "node": )", edit.node, edit.kind == Edit::Kind::remove_node ? "" : label, '}');
}

/// The members of a graph's object.
inline std::string graph_json(const LabelledGraph& graph, bool edge_labels) {
    const auto edge = [](NodePair pair) { return concat('[', pair.source, ", ", pair.target, ']'); };
    return concat(R"("labels": )", json_list(graph.labels(), std::identity()), R"(, "edges": )",
                  json_list(graph.edges(), edge),
                  edge_labels ? R"(, "edge_labels": )" + json_list(graph.edge_labels(), std::identity()) : "");
}

}  // namespace detail

MEANDER_API std::string to_json(const Explanation& result) {
    using detail::json_list;
    const double budget = result.choices.budget;
    const bool edge_labels = std::ranges::any_of(result.choices.edge_labels, std::identity());
    const auto graph_json = [=](const LabelledGraph& graph) {
        return detail::concat('{', detail::graph_json(graph, edge_labels), '}');
    };
    const auto edit_json = [=](const Edit& edit) { return detail::edit_json(edit, edge_labels); };
    const auto recourse_json = [&](const Recourse& each) {
        return detail::concat(
            R"({"graph": )", each.graph + 1, R"(, "counterfactual": )", each.counterfactual, R"(, "distance": )",
            each.distance, R"(, "covered": )", each.distance <= budget ? "true" : "false", R"(, "mapping": )",
            json_list(each.mapping, std::identity()), R"(, "edits": )", json_list(each.edits, edit_json), '}');
    };
    return detail::concat(R"({"coverage": )", result.coverage, R"(, "median_cost": )",
                          detail::is_nan(result.median_cost) ? "null" : detail::concat(result.median_cost),
                          R"(, "inputs": )", result.inputs.size(), R"(, "budget": )", budget,
                          ",\n\"counterfactuals\": ", json_list(result.counterfactuals, graph_json, ",\n"),
                          ",\n\"recourse\": ", json_list(result.recourse, recourse_json, ",\n"), "}\n");
}

MEANDER_API std::string to_json(std::span<const Edit> edits) {
    return detail::json_list(edits, [](const Edit& edit) { return detail::edit_json(edit, true); });
}

MEANDER_API std::string to_json(std::span<const LabelledGraph> graphs) {
    return detail::json_list(
        graphs, [](const LabelledGraph& graph) { return detail::concat('{', detail::graph_json(graph, true), '}'); });
}

MEANDER_API std::string to_json(std::span<const Substructure> found) {
    const bool edge_labels =
        std::ranges::any_of(found, [](const Substructure& each) { return each.graph.has_edge_labels(); });
    const auto each_json = [=](const Substructure& each) {
        return detail::concat(R"({"class": )", each.label, R"(, "weight": )", each.weight, R"(, "support": )",
                              each.support, R"(, "example": )", each.example + 1, R"(, "radius": )", each.radius, ", ",
                              detail::graph_json(each.graph, edge_labels), '}');
    };
    return detail::json_list(found, each_json, ",\n") + '\n';
}

}  // namespace meander
