/// Results as the command writes them. The extension picks the format.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <meander/io/detail/graph_xml.hpp>
#include <meander/io/table_format.hpp>

namespace meander {

/// Whether the path ends with .graphml or .gexf, which hold a graph with its results.
[[nodiscard]] inline bool holds_graph(const std::filesystem::path& path) {
    return extension_of(path) == ".graphml" || extension_of(path) == ".gexf";
}

/// Whether a table may go there: .tsv, .csv, .txt, or no extension, as for standard output.
[[nodiscard]] inline bool holds_table(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    return extension.empty() || extension == ".tsv" || extension == ".csv" || extension == ".txt" ||
           extension == ".tab";
}

/// A table has the node, its results, and then its side and its display name if there are any. GraphML and GEXF have
/// the graph, with those columns as attributes of its nodes. The caller commits.
inline void write_results(OutputFile& file, const Graph& graph, const NodeTable& table,
                          std::span<const std::string> display_names, Workspace& workspace) {
    const Index rows = table.rows(graph.size());
    for (const Column& column : table.columns) {
        const Index size = std::visit([](const auto& values) { return std::ssize(values); }, column.values);
        require(size == rows, "the column ", column.name, " has ", size, " values for ", rows, " nodes");
    }
    if (table.nodes) detail::require_nodes(*table.nodes, graph.size());
    const NodeDetails details(graph.names(), display_names);
    if (holds_graph(file.path())) {
        const detail::GraphXmlWriter writer(graph, table, display_names);
        extension_of(file.path()) == ".gexf" ? writer.write_gexf(file, workspace)
                                             : writer.write_graphml(file, workspace);
        return;
    }
    require(holds_table(file.path()), "cannot write '", file.path().string(),
            "'; end it with .tsv, .csv, .graphml or .gexf");
    const TableFormat format(file.path());
    std::string header;
    format.add(header, table.key);
    for (const Column& column : table.columns) format.add(header, column.name);
    details.add_header(format, header);
    TableFormat::end_row(header);
    file.write(header);
    file.write_rows(rows, workspace, [&](Index row, std::string& text) {
        format.add(text, graph.names()[table.node(row)]);
        for (const Column& column : table.columns)
            std::visit([&](const auto& values) { format.add(text, values[row]); }, column.values);
        details.add(format, text, table.node(row));
        TableFormat::end_row(text);
    });
}

inline void write_results(const std::filesystem::path& path, const Graph& graph, const NodeTable& table,
                          std::span<const std::string> display_names = {}, int threads = 0) {
    OutputFile file(path);
    Workspace workspace(threads);
    write_results(file, graph, table, display_names, workspace);
    file.commit();
}

/// The columns of a table of pairs.
struct PairHeader {
    std::array<std::string_view, 3> names{"source", "target", "score"};
    /// Whether to say which side each node is on, if there are two.
    bool sides = true;
    /// If there are any, one for each pair, in a column `positive`.
    std::span<const float> positive{};
};
inline constexpr PairHeader recommendation_header{.names = {"user", "item", "score"}, .sides = false};

/// A table of both nodes and the score, and then their sides and display names if there are any. The source -1,
/// a new user, is written "(new)". The caller commits.
inline void write_pairs(OutputFile& file, const NodeNames& names, std::span<const ScoredPair> pairs,
                        std::span<const std::string> display_names, const PairHeader& columns, Workspace& workspace) {
    require(holds_table(file.path()), "cannot write '", file.path().string(), "'; end it with .tsv or .csv");
    const TableFormat format(file.path());
    const NodeDetails details(names, display_names, columns.sides);
    require(columns.positive.empty() || columns.positive.size() == pairs.size(), "there are ", columns.positive.size(),
            " signs for ", pairs.size(), " pairs");
    std::string header;
    for (const std::string_view column : columns.names) format.add(header, column);
    if (!columns.positive.empty()) format.add(header, "positive");
    for (const int end : {0, 1}) details.add_header(format, header, concat(columns.names[end], '_'));
    TableFormat::end_row(header);
    file.write(header);
    file.write_rows(std::ssize(pairs), workspace, [&](Index k, std::string& text) {
        const std::array ends{pairs[k].source, pairs[k].target};
        detail::require_nodes(std::span(ends).subspan(ends[0] == -1 ? 1 : 0), names.size());
        for (const Node end : ends) format.add(text, end < 0 ? std::string_view("(new)") : names[end]);
        format.add(text, pairs[k].score);
        if (!columns.positive.empty()) format.add(text, columns.positive[k]);
        for (const Node end : ends) details.add(format, text, end);
        TableFormat::end_row(text);
    });
}

inline void write_pairs(const std::filesystem::path& path, const NodeNames& names, std::span<const ScoredPair> pairs,
                        std::span<const std::string> display_names = {}, const PairHeader& columns = {},
                        int threads = 0) {
    OutputFile file(path);
    Workspace workspace(threads);
    write_pairs(file, names, pairs, display_names, columns, workspace);
    file.commit();
}

}  // namespace meander
