#pragma once

#include <variant>

#include <meander/io/detail/graph_xml.hpp>
#include <meander/io/results.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/io/table_format.hpp>

namespace meander {

MEANDER_API bool holds_table(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    return extension.empty() || extension == ".tsv" || extension == ".csv" || extension == ".txt" ||
           extension == ".tab";
}

MEANDER_API void write_results(OutputFile& file, const Graph& graph, const NodeTable& table,
                               std::span<const std::string> display_names, Workspace& workspace) {
    const Index rows = table.rows(graph.size());
    for (const Column& column : table.columns) {
        const Index size = std::visit([](const auto& values) { return std::ssize(values); }, column.values);
        detail::require(size == rows, "the column ", column.name, " has ", size, " values for ", rows, " nodes");
    }
    if (table.nodes) detail::require_nodes(*table.nodes, graph.size());
    const NodeDetails details(graph.names(), display_names);
    if (holds_graph(file.path())) {
        const detail::GraphXmlWriter writer(graph, table, display_names);
        extension_of(file.path()) == ".gexf" ? writer.write_gexf(file, workspace)
                                             : writer.write_graphml(file, workspace);
        return;
    }
    detail::require(holds_table(file.path()), "cannot write '", file.path().string(),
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

MEANDER_API void write_results(const std::filesystem::path& path, const Graph& graph, const NodeTable& table,
                               std::span<const std::string> display_names, int threads) {
    OutputFile file(path);
    Workspace workspace(threads);
    write_results(file, graph, table, display_names, workspace);
    file.commit();
}

MEANDER_API void write_pairs(OutputFile& file, const NodeNames& names, std::span<const ScoredPair> pairs,
                             std::span<const std::string> display_names, const PairHeader& columns,
                             Workspace& workspace) {
    detail::require(holds_table(file.path()), "cannot write '", file.path().string(), "'; end it with .tsv or .csv");
    const TableFormat format(file.path());
    const NodeDetails details(names, display_names, columns.sides);
    detail::require(columns.positive.empty() || columns.positive.size() == pairs.size(), "there are ",
                    columns.positive.size(), " signs for ", pairs.size(), " pairs");
    std::string header;
    for (const std::string_view column : columns.names) format.add(header, column);
    if (!columns.positive.empty()) format.add(header, "positive");
    for (const int end : {0, 1}) details.add_header(format, header, detail::concat(columns.names[end], '_'));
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

MEANDER_API void write_pairs(const std::filesystem::path& path, const NodeNames& names,
                             std::span<const ScoredPair> pairs, std::span<const std::string> display_names,
                             const PairHeader& columns, int threads) {
    OutputFile file(path);
    Workspace workspace(threads);
    write_pairs(file, names, pairs, display_names, columns, workspace);
    file.commit();
}

}  // namespace meander
