/// Writes a graph with attributes of its nodes as GraphML or GEXF, for Gephi, Cytoscape and NetworkX.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/graph/graph.hpp>
#include <meander/graph/node_table.hpp>
#include <meander/io/detail/xml.hpp>

#include <meander/io/output_file.hpp>

namespace meander::detail {

class GraphXmlWriter {
public:
    /// `display_names` may be empty.
    GraphXmlWriter(const Graph& graph, const NodeTable& table, std::span<const std::string> display_names)
        : graph_(graph), table_(table), display_names_(display_names), rows_(graph.size(), -1) {
        for (Index row = 0; row < table.rows(graph.size()); ++row) rows_[table.node(row)] = row;
        for (Node u = 0; u < graph.size(); ++u) ids_.push_back(xml_text(graph.names().unique(u)));
        require(distinct(ids_).size() == ids_.size(),
                "some names differ only in bytes that XML cannot hold; write a table");
        for (const Column& column : table.columns)
            attributes_.push_back({xml_text(column.name), column.values.index()});
        if (graph.names().two_sided()) attributes_.push_back({"side", text_type});
        if (!display_names.empty()) attributes_.push_back({"name", text_type});
    }

    void write_graphml(OutputFile& file, Workspace& workspace) const {
        constexpr std::array types{"int", "double", "double", "string"};
        file.write(concat(declaration, "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"));
        for (std::size_t k = 0; k < attributes_.size(); ++k) {
            file.write(concat("<key id=\"d", k, R"(" for="node" attr.name=")", attributes_[k].name, "\" attr.type=\"",
                              types.at(attributes_[k].type), "\"/>\n"));
        }
        if (graph_.weighted())
            file.write(R"(<key id="weight" for="edge" attr.name="weight" attr.type="double"/>)"
                       "\n");
        file.write(concat("<graph edgedefault=\"", direction(), "\">\n"));
        file.write_rows(graph_.size(), workspace, [&](Index u, std::string& text) {
            text += concat("<node id=\"", ids_[u], "\">");
            for (std::size_t k = 0; k < attributes_.size(); ++k) {
                if (const auto shown = value(u, k)) text += concat("<data key=\"d", k, "\">", *shown, "</data>");
            }
            text += "</node>\n";
        });
        write_edges(file, workspace, [&](Index, double weight) {
            return graph_.weighted() ? concat("><data key=\"weight\">", weight, "</data></edge>") : "/>";
        });
        file.write("</graph>\n</graphml>\n");
    }

    void write_gexf(OutputFile& file, Workspace& workspace) const {
        constexpr std::array types{"integer", "double", "double", "string"};
        file.write(concat(
            declaration,
            R"(<gexf xmlns="http://www.gexf.net/1.2draft" xmlns:viz="http://www.gexf.net/1.2draft/viz" version="1.2">)",
            "\n<graph mode=\"static\" defaultedgetype=\"", direction(), "\">\n<attributes class=\"node\">\n"));
        for (std::size_t k = 0; k < attributes_.size(); ++k) {
            file.write(concat("<attribute id=\"", k, "\" title=\"", attributes_[k].name, "\" type=\"",
                              types.at(attributes_[k].type), "\"/>\n"));
        }
        file.write("</attributes>\n<nodes>\n");
        file.write_rows(graph_.size(), workspace, [&](Index u, std::string& text) {
            const bool named = !display_names_.empty() && !display_names_[u].empty();
            std::string label = named ? xml_text(display_names_[u]) : ids_[u];
            // Readers let a node's own label hide an attribute of that name.
            for (std::size_t k = 0; k < attributes_.size(); ++k) {
                if (attributes_[k].name == "label") label = value(u, k).value_or("");
            }
            text += concat("<node id=\"", ids_[u], "\" label=\"", label, "\"><attvalues>");
            std::array<std::optional<std::string>, 2> position;
            for (std::size_t k = 0; k < attributes_.size(); ++k) {
                const auto shown = value(u, k);
                if (shown) text += concat("<attvalue for=\"", k, "\" value=\"", *shown, "\"/>");
                if (attributes_[k].name == "x" || attributes_[k].name == "y")
                    position[attributes_[k].name == "x" ? 0 : 1] = shown;
            }
            text += "</attvalues>";
            if (position[0] && position[1])
                text += concat("<viz:position x=\"", *position[0], "\" y=\"", *position[1], R"(" z="0"/>)");
            text += "</node>\n";
        });
        file.write("</nodes>\n<edges>\n");
        write_edges(file, workspace, [&](Index entry, double weight) {
            return concat(" id=\"", entry, graph_.weighted() ? concat("\" weight=\"", weight) : "", "\"/>");
        });
        file.write("</edges>\n</graph>\n</gexf>\n");
    }

private:
    static constexpr std::string_view declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    static constexpr std::size_t text_type = 3;

    struct Attribute {
        std::string name;
        /// A position in Column::Values.
        std::size_t type;
    };

    [[nodiscard]] std::string_view direction() const { return graph_.directed() ? "directed" : "undirected"; }

    [[nodiscard]] std::optional<std::string> value(Index u, std::size_t attribute) const {
        if (attribute >= table_.columns.size()) {
            const bool side = attribute == table_.columns.size() && graph_.names().two_sided();
            return xml_text(side ? graph_.names().side_name(u) : display_names_[u]);
        }
        if (rows_[u] < 0) return std::nullopt;
        return std::visit([&](const auto& values) { return xml_text(concat(values[rows_[u]])); },
                          table_.columns[attribute].values);
    }

    /// `ending` closes an edge's element, given its position in the matrix and its weight.
    void write_edges(OutputFile& file, Workspace& workspace, FunctionRef<std::string(Index, double)> ending) const {
        file.write_rows(graph_.size(), workspace, [&](Index u, std::string& text) {
            for (Index k = 0; k < std::ssize(graph_.neighbors(u)); ++k) {
                const Node v = graph_.neighbors(u)[k];
                if (!graph_.directed() && v < u) continue;
                text += concat("<edge source=\"", ids_[u], "\" target=\"", ids_[v], '"',
                               ending(graph_.adjacency().outerIndexPtr()[u] + k, graph_.weights(u)[k]), '\n');
            }
        });
    }

    const Graph& graph_;
    const NodeTable& table_;
    std::span<const std::string> display_names_;
    /// Each node's row in the table, or -1.
    std::vector<Index> rows_;
    std::vector<std::string> ids_;
    std::vector<Attribute> attributes_;
};

}  // namespace meander::detail
