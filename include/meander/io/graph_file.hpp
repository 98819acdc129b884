/// What the graph readers take and return.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
#include <meander/graph/graph.hpp>
#include <meander/io/table_options.hpp>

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
    bool unweighted = false;
    std::string weight_column{};
    std::string source_column{};
    std::string target_column{};
    std::optional<bool> bipartite{};
    std::optional<GraphFormat> format{};
    std::string type_column{};
    std::string timestamp_column{};
    bool timestamps = true;
    bool triples = false;
    bool literal_ids = false;
    TableOptions table{};
    int threads = 0;

    [[nodiscard]] OptionFields declared() const {
        return {
            {format, {.name = "format", .help = "If neither the file's opening nor its extension tells"}},
            {bipartite,
             {.name = "bipartite", .help = "Sources and targets are named separately, as users and items are"}},
            {source_column, {.name = "source_column", .help = "The column of sources, by name or from 1"}},
            {target_column, {.name = "target_column", .help = "The column of targets"}},
            {weight_column, {.name = "weight_column", .help = "The column or the attribute of weights"}},
            {unweighted, {.name = "unweighted", .help = "Give every edge the weight 1"}},
            {type_column, {.name = "type_column", .help = "The column of the edges' types"}},
            {timestamp_column, {.name = "timestamp_column", .help = "The column of their times: numbers or dates"}},
            {timestamps, {.name = "timestamps", .help = "Keep the edges' times, where a column has them"}},
            {triples, {.name = "triples", .help = "Rows are directed facts: source, type and target"}},
            {literal_ids,
             {.name = "literal_ids", .help = "Take every id as it is written, even NULL, or 4.0 beside 4"}},
            {table.delimiter, {.name = "delimiter", .help = "tab, space or one character, if it is detected wrongly"}},
            {table.header, {.name = "header", .help = "The first row is no edge"}},
            {table.comments, {.name = "comments", .help = "Lines that start with # or % are comments"}}};
    }
};

/// How a file was understood.
struct GraphLayout {
    GraphFormat format = GraphFormat::edge_list;
    /// Of an edge list, from 0; -1 where there is none.
    Index source_column = 0;
    Index target_column = 1;
    Index weight_column = -1;
    Index type_column = -1;
    Index timestamp_column = -1;
    std::vector<std::string> header{};
    /// The names of the two sides, if it has them.
    std::optional<std::array<std::string, 2>> sides{};
    bool weighted = false;

    /// For people.
    [[nodiscard]] std::string describe() const;
};

/// A graph, and how its file was understood.
struct GraphFile {
    Graph graph;
    GraphLayout layout;
    /// Edges listed.
    Index rows = 0;
    /// Those whose weight of zero makes them no edge.
    Index zero_rows = 0;
    /// Those without a time in a column of times that was not asked for. Then no row keeps its time.
    Index untimed_rows = 0;
    /// For each node, a label that the file gives it beside its name. Empty if there are none.
    std::vector<std::string> display_names{};

    /// For people: what was read, and how.
    [[nodiscard]] std::string describe() const;

    /// Rows that repeat an earlier pair, in either direction unless the graph is directed.
    [[nodiscard]] Index merged_rows() const { return std::max<Index>(0, rows - zero_rows - graph.edge_count()); }
};

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/io/detail/graph_file.ipp>
#endif
