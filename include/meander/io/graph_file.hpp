/// What the graph readers take and return.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <meander/core/options.hpp>
#include <meander/graph/graph.hpp>
#include <meander/io/table.hpp>

namespace meander {

enum class GraphFormat : std::uint8_t {
    edge_list,
    matrix_market,
    adjacency_list,
    sif,
    metis,
    dimacs,
    pajek,
    gml,
    graphml,
    gexf
};

constexpr std::array<std::string_view, 10> names_of(GraphFormat) {
    return {"edgelist", "mtx", "adjlist", "sif", "metis", "dimacs", "pajek", "gml", "graphml", "gexf"};
}

/// What is not set is taken from the file. Where that leaves a doubt, the file is refused.
struct ReadOptions {
    /// Undirected, unless the format declares a direction.
    std::optional<Direction> direction{};
    /// Give every edge the weight 1, whatever the file says.
    bool unweighted = false;
    /// Each a name in the header, or a position from 1. In GML, GraphML and GEXF, the weight is an attribute's name.
    std::string weight_column{};
    std::string source_column{};
    std::string target_column{};
    /// Whether sources and targets are named separately, as users and items are.
    std::optional<bool> bipartite{};
    std::optional<GraphFormat> format{};
    TableOptions table{};
    int threads = 0;
};

/// How a file was understood.
struct GraphLayout {
    GraphFormat format = GraphFormat::edge_list;
    /// Of an edge list, from 0. The weights' is -1 if there are none.
    Index source_column = 0;
    Index target_column = 1;
    Index weight_column = -1;
    std::vector<std::string> header{};
    /// The names of the two sides, if it has them.
    std::optional<std::array<std::string, 2>> sides{};
    bool weighted = false;

    /// For people.
    [[nodiscard]] std::string describe() const {
        const auto named = [&](Index column) {
            return concat(column + 1, column < std::ssize(header) ? concat(" (", header[column], ')') : "");
        };
        std::string text;
        if (format != GraphFormat::edge_list) {
            text = concat(name_of(format), ", ");
        } else if (!header.empty() || source_column != 0 || target_column != 1) {
            text = concat("nodes in columns ", named(source_column), " and ", named(target_column), ", ");
        }
        if (sides) text += concat("two sides named ", (*sides)[0], " and ", (*sides)[1], ", ");
        return text + (weight_column >= 0 ? "weights in column " + named(weight_column)
                       : weighted         ? "weighted"
                                          : "unweighted");
    }
};

/// A graph, and how its file was understood.
struct GraphFile {
    Graph graph;
    GraphLayout layout;
    /// Edges listed.
    Index rows = 0;
    /// Those whose weight of zero makes them no edge.
    Index zero_rows = 0;
    /// For each node, a label that the file gives it beside its name. Empty if there are none.
    std::vector<std::string> display_names{};

    /// Rows that repeat an earlier pair, in either direction unless the graph is directed.
    [[nodiscard]] Index merged_rows() const { return std::max<Index>(0, rows - zero_rows - graph.edge_count()); }
};

}  // namespace meander
