/// What the readers of GraphML and GEXF share. It needs pugixml.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include <meander/io/detail/declared_graph.hpp>

namespace meander::detail {

/// Without the prefix of a namespace.
inline std::string_view local_name(pugi::xml_node element) {
    const std::string_view name = element.name();
    return name.substr(name.find(':') + 1);
}

inline std::optional<std::string_view> attribute_of(pugi::xml_node element, const char* name) {
    const pugi::xml_attribute attribute = element.attribute(name);
    return attribute.empty() ? std::nullopt : std::optional<std::string_view>(attribute.value());
}

/// The one graph in a file. pugixml expands no entities of a file's own, and fetches nothing.
class XmlGraph {
public:
    XmlGraph(const Source& source, std::string_view root_name) {
        if (const pugi::xml_parse_result result = document_.load_buffer(source.bytes.data(), source.bytes.size());
            !result) {
            const std::string_view before = std::string_view(source.bytes).substr(0, result.offset);
            throw FileError(concat(source.name, ", line ", 1 + std::ranges::count(before, '\n'),
                                   ": is not well-formed XML: ", result.description()));
        }
        if (local_name(root()) != root_name) source.fail("holds ", excerpt(root().name()), ", not ", root_name);
        for (const pugi::xml_node child : root().children()) {
            if (local_name(child) != "graph") continue;
            if (!graph_.empty()) source.fail("holds several graphs; save each in a file of its own");
            graph_ = child;
        }
        if (graph_.empty()) source.fail("holds no graph");
    }

    [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }
    [[nodiscard]] pugi::xml_node graph() const { return graph_; }

    /// The graph's elements of one name, also within groups of nodes.
    [[nodiscard]] std::vector<pugi::xml_node> all(std::string_view name) const {
        std::vector<pugi::xml_node> found;
        for (std::vector<pugi::xml_node> open{graph_}; !open.empty();) {
            const pugi::xml_node parent = open.back();
            open.pop_back();
            for (const pugi::xml_node child : parent.children()) {
                const std::string_view kind = local_name(child);
                if (kind == name) found.push_back(child);
                if (kind == "node" || kind == "nodes" || kind == "edges" || kind == "graph") open.push_back(child);
            }
        }
        return found;
    }

private:
    pugi::xml_document document_;
    pugi::xml_node graph_;
};

inline NodePair ends_of(pugi::xml_node edge, const DeclaredGraph& graph) {
    return {graph.node(edge.attribute("source").value()), graph.node(edge.attribute("target").value())};
}

}  // namespace meander::detail
