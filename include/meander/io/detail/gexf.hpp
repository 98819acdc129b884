/// GEXF, Gephi's format. This header needs pugixml, so meander.hpp leaves it out.
#pragma once

#include <meander/io/detail/xml_document.hpp>

namespace meander::detail {

/// An edge's own weight, or the value of the attribute that is asked for, or called "weight".
class GexfWeights {
public:
    GexfWeights(const Source& source, const XmlGraph& xml, const ReadOptions& options)
        : source_(source), name_(options.weight_column.empty() ? "weight" : lowercase(options.weight_column)) {
        for (const pugi::xml_node group : xml.all("attributes")) {
            for (const pugi::xml_node attribute : group.children()) {
                if (attribute_of(group, "class") == "edge" && lowercase(attribute.attribute("title").value()) == name_)
                    declared_ = attribute;
            }
        }
    }

    [[nodiscard]] std::optional<std::string_view> of(pugi::xml_node edge) const {
        std::optional<std::string_view> found = name_ == "weight" ? attribute_of(edge, "weight") : std::nullopt;
        if (found) return found;
        // An attribute that was never declared goes by its name.
        const std::string_view id = attribute_of(declared_, "id").value_or(name_);
        for (const pugi::xml_node value : edge.child("attvalues").children()) {
            if (attribute_of(value, "for") != id) continue;
            if (found) source_.fail("has weights that change over time; set `unweighted`");
            found = value.attribute("value").value();
        }
        return found || declared_.child("default").empty() ? found : declared_.child_value("default");
    }

private:
    const Source& source_;
    std::string name_;
    pugi::xml_node declared_;
};

[[nodiscard]] inline GraphFile parse_gexf(const Source& source, const ReadOptions& options) {
    const XmlGraph xml(source, "gexf");
    DeclaredGraph graph(source, options, GraphFormat::gexf);
    for (const pugi::xml_node element : xml.all("node")) {
        const Node node = graph.add_node(element.attribute("id").value());
        if (const auto label = attribute_of(element, "label")) graph.set_label(node, *label);
    }
    const GexfWeights weights(source, xml, options);
    const std::string_view usual = attribute_of(xml.graph(), "defaultedgetype").value_or("undirected");
    for (const pugi::xml_node edge : xml.all("edge")) {
        graph.add_edge(ends_of(edge, graph), options.unweighted ? std::nullopt : graph.weight(weights.of(edge)),
                       attribute_of(edge, "type").value_or(usual) == "directed");
    }
    return std::move(graph).finish(true);
}

}  // namespace meander::detail
