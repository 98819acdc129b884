/// Edge lists: `source target [weight]` on each row. docs/formats.md has the rules.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <meander/io/detail/lookalikes.hpp>
#include <meander/io/detail/name_table.hpp>
#include <meander/io/graph_file.hpp>
#include <meander/io/output_file.hpp>
#include <meander/io/table_format.hpp>

namespace meander {
namespace detail {

struct EdgeColumns {
    Index source = 0;
    Index target = 1;
    /// -1 for none.
    Index weight = -1;
    /// Rows with more fields are refused, since they would otherwise lose a weight or a part of a name.
    Index widest = std::numeric_limits<Index>::max();
};

inline EdgeColumns choose_columns(const Source& source, const Table& table, const ReadOptions& options) {
    const std::vector<std::string>& header = table.header();
    EdgeColumns columns{.source = column_with(header, Role::source), .target = column_with(header, Role::target)};
    if (columns.source < 0 || columns.target < 0) {
        const bool row_ids = header.size() > 2 && lowercase(header[0]) == "id" && role_of(header[1]) == Role::node &&
                             role_of(header[2]) == Role::node;
        columns.source = row_ids || (!header.empty() && header[0].empty()) ? 1 : 0;
        columns.target = columns.source + 1;
    }
    if (options.unweighted) return columns;
    const Index third = std::max(columns.source, columns.target) + 1;
    const Index named = column_with(header, Role::weight);
    if (!options.weight_column.empty()) {
        columns.weight = table.requested_column(options.weight_column, "weights");
        if (columns.weight == columns.source || columns.weight == columns.target) {
            source.fail("column ", columns.weight + 1, " holds nodes, so it cannot hold the weights");
        }
    } else if (named >= 0 && named != columns.source && named != columns.target) {
        const auto exact =
            std::find_if(header.begin(), header.end(), [](const auto& name) { return lowercase(name) == "weight"; });
        columns.weight = exact != header.end() ? exact - header.begin() : named;
    } else if (table.width() <= third) {
        columns.widest = std::max(third, std::ssize(header));
    } else if (third >= std::ssize(header)) {
        columns.weight = third;
    } else if (RowReader first = table.rows(); first.next() && role_of(header[third]) == Role::unknown) {
        if (to_number_with_comma(first[third])) columns.weight = third;
    }
    return columns;
}

inline std::string describe_layout(const Table& table, const EdgeColumns& columns) {
    const std::vector<std::string>& header = table.header();
    std::string layout = columns.weight < 0 ? "unweighted" : concat("weights in column ", columns.weight + 1);
    if (columns.weight >= 0 && columns.weight < std::ssize(header)) layout += concat(" (", header[columns.weight], ')');
    if (!header.empty())
        layout += concat(", header ", excerpt(concat(header.front(), " ... ", header.back())), " skipped");
    return layout;
}

/// The weight in a dictionary such as {'weight': 2.5}, which NetworkX writes; 1 if it has none.
inline std::string_view weight_in_dictionary(std::string_view dictionary) {
    constexpr std::string_view key = "'weight': ";
    const std::size_t found = dictionary.find(key);
    if (found == std::string_view::npos) return "1";
    std::string_view value = dictionary.substr(found + key.size());
    value = value.substr(0, value.find_first_of(",})"));
    return value.substr(value.find('(') + 1);  // NumPy's scalars print as np.float64(2.5).
}

template <std::invocable<std::string_view, std::string_view, double> Visit>
void for_each_edge(RowReader& rows, const EdgeColumns& columns, const Visit& visit) {
    while (rows.next()) {
        const std::string_view source = rows[columns.source];
        const std::string_view target = rows[columns.target];
        if (source.empty() || target.empty()) {
            rows.fail("an edge needs two nodes, but this row has only ", excerpt(source.empty() ? target : source),
                      "; if the fields were split wrongly, set --delimiter");
        }
        if (rows.size() > columns.widest) {
            rows.fail("this row has ", rows.size(), " fields, but the first has ", columns.widest,
                      "; give every row a weight, quote names that hold the delimiter, or use --unweighted");
        }
        double weight = 1;
        if (columns.weight >= 0) {
            const std::string_view field = rows[columns.weight];
            weight = rows.number(field.starts_with('{') ? weight_in_dictionary(field) : field, "weight",
                                 "; quote names that hold the delimiter, or if this column holds no weights, use "
                                 "--unweighted or --weight-column");
        }
        visit(source, target, weight);
    }
}

inline EdgeList read_edges(RowReader& rows, const EdgeColumns& columns, NameCodes& codes) {
    EdgeList edges;
    edges.pairs.reserve(rows.after_this_row().size() / 8);
    prefer_huge_pages(edges.pairs.data(), static_cast<Index>(edges.pairs.capacity()));
    for_each_edge(rows, columns, [&](std::string_view source, std::string_view target, double weight) {
        edges.pairs.push_back({codes(source), codes(target)});
        if (columns.weight >= 0) edges.weights.push_back(weight);
    });
    return edges;
}

}  // namespace detail

[[nodiscard]] inline GraphFile parse_edge_list(const Source& source, const ReadOptions& options = {}) {
    detail::reject_other_formats(source);
    const Table table(source, options.table, 2);
    if (table.width() == 0) source.fail("has no edges");
    if (options.weight_column.empty()) {
        detail::reject_matrix(source, table);
        detail::reject_row_numbers(source, table);
    }
    const detail::EdgeColumns columns = detail::choose_columns(source, table, options);

    Workspace workspace(options.threads);
    std::vector<detail::RowReader> pieces = table.pieces(workspace.threads());
    // Numbers index a table directly, which must not be much larger than the file.
    const auto number_limit = static_cast<Node>(std::min<Index>(std::ssize(source.bytes) / 4 + 1024, 1'000'000'000));
    std::vector<detail::NameCodes> codes(pieces.size(), detail::NameCodes(number_limit));
    std::vector<EdgeList> lists(pieces.size());
    workspace.for_each(std::ssize(pieces), [&](Index piece, Workspace&) {
        // On the thread's own stack, since neighbours in a vector would share cache lines.
        detail::RowReader rows = std::move(pieces[piece]);
        detail::NameCodes names = std::move(codes[piece]);
        lists[piece] = detail::read_edges(rows, columns, names);
        pieces[piece] = std::move(rows);
        codes[piece] = std::move(names);
    });
    const NodeNames names = detail::resolve_names(codes, lists, workspace);
    detail::reject_commented_edges(source, pieces, names, table.delimiter());
    detail::reject_float_twins(source, names, lists);

    GraphFile file{.graph = Graph(names, lists, options.direction, workspace),
                   .layout = detail::describe_layout(table, columns)};
    if (table.header().empty() && !options.table.header) detail::reject_likely_header(table, file.graph);
    for (const EdgeList& list : lists) {
        file.rows += list.size();
        file.zero_rows += std::count(list.weights.begin(), list.weights.end(), 0.0);
    }
    return file;
}

/// Writes a table with a header to .csv or .tsv, and bare rows with spaces to anything else. An isolated node is
/// kept as an edge of weight 0 to itself, if `keep_isolated`. The caller commits the file.
inline void write_edge_list(OutputFile& file, const Graph& graph, bool keep_isolated, Workspace& workspace) {
    const bool tabular = extension_of(file.path()) == ".csv" || extension_of(file.path()) == ".tsv";
    const TableFormat format = tabular ? TableFormat(file.path()) : TableFormat(' ');
    std::vector<bool> isolated(graph.size(), keep_isolated);
    for (Node u = 0; keep_isolated && u < graph.size(); ++u) {
        for (const Node v : graph.neighbors(u)) isolated[u] = isolated[v] = false;
    }
    const bool weighted = graph.weighted() || std::find(isolated.begin(), isolated.end(), true) != isolated.end();
    const auto add_edge = [&](std::string& text, std::string_view source, std::string_view target, const auto& weight) {
        weighted ? format.add_row(text, source, target, weight) : format.add_row(text, source, target);
    };
    if (tabular) {
        std::string header;
        add_edge(header, "source", "target", "weight");
        file.write(header);
    }
    const NodeNames& names = graph.names();
    file.write_rows(graph.size(), workspace, [&](Index u, std::string& text) {
        if (isolated[u]) add_edge(text, names[u], names[u], 0);
        for (std::size_t k = 0; k < graph.neighbors(u).size(); ++k) {
            const Node v = graph.neighbors(u)[k];
            if (graph.directed() || u <= v) add_edge(text, names[u], names[v], graph.weights(u)[k]);
        }
    });
}

}  // namespace meander
