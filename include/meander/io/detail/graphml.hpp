/// GraphML (Brandes et al., 2001). This header needs pugixml, so meander.hpp leaves it out.
#pragma once

#include <meander/io/detail/xml_document.hpp>

namespace meander::detail {

/// An attribute of nodes or of edges: the first of some names that the file declares.
class GraphmlAttribute {
public:
    GraphmlAttribute(pugi::xml_node root, std::string_view owner, const std::vector<std::string>& names) {
        // A name in just this spelling comes before one in another case.
        for (const std::string& name : names) {
            if (find_keys(root, owner, name, false) || find_keys(root, owner, lowercase(name), true)) return;
        }
    }

    [[nodiscard]] std::optional<std::string_view> of(pugi::xml_node element) const {
        for (const pugi::xml_node data : element.children()) {
            if (local_name(data) == "data" && std::ranges::count(keys_, data.attribute("key").value()) > 0)
                return data.text().get();
        }
        return default_;
    }

private:
    /// NetworkX declares a name once for each type of its values.
    bool find_keys(pugi::xml_node root, std::string_view owner, const std::string& name, bool any_case) {
        for (const pugi::xml_node key : root.children()) {
            const std::string_view scope = attribute_of(key, "for").value_or("all");
            const std::string_view own = attribute_of(key, "attr.name").value_or(key.attribute("id").value());
            if (local_name(key) != "key" || (scope != owner && scope != "all") ||
                (any_case ? lowercase(own) : own) != name)
                continue;
            keys_.emplace_back(key.attribute("id").value());
            for (const pugi::xml_node child : key.children()) {
                if (local_name(child) == "default") default_ = child.text().get();
            }
        }
        return !keys_.empty();
    }

    std::vector<std::string_view> keys_;
    std::optional<std::string_view> default_;
};

[[nodiscard]] inline GraphFile parse_graphml(const Source& source, const ReadOptions& options) {
    const XmlGraph xml(source, "graphml");
    if (!xml.all("hyperedge").empty()) source.fail("has hyperedges, which a graph cannot hold");
    const GraphmlAttribute label(xml.root(), "node", {"name", "label"});
    const GraphmlAttribute weight(xml.root(), "edge",
                                  options.weight_column.empty() ? std::vector<std::string>{"weight", "edge weight"}
                                                                : std::vector{options.weight_column});
    DeclaredGraph graph(source, options, GraphFormat::graphml);
    // igraph numbers the nodes n0, n1, ..., and keeps their names in an attribute.
    bool ids_only_count = true;
    for (const pugi::xml_node element : xml.all("node")) {
        const Node node = graph.add_node(element.attribute("id").value());
        ids_only_count = ids_only_count && element.attribute("id").value() == concat('n', node);
        if (const auto text = label.of(element)) graph.set_label(node, *text);
    }
    for (const pugi::xml_node edge : xml.all("edge")) {
        // A nested graph may have its own default.
        pugi::xml_node owner = edge.parent();
        while (!owner.empty() && !attribute_of(owner, "edgedefault")) owner = owner.parent();
        graph.add_edge(ends_of(edge, graph), graph.weight(weight.of(edge)),
                       edge.attribute("directed").as_bool(attribute_of(owner, "edgedefault") == "directed"));
    }
    return std::move(graph).finish(ids_only_count);
}

}  // namespace meander::detail
