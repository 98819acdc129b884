#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <meander/features/detail/typed_columns.hpp>
#include <meander/features/read_features.hpp>
#include <meander/graph/transform.hpp>
#include <meander/io/detail/matrix_market.hpp>
#include <meander/io/detail/npy.hpp>
#include <meander/io/vectors.hpp>

namespace meander {
namespace detail {

inline Features sparse_features(const Source& source) {
    MatrixEntries matrix = parse_matrix_market(source);
    require_memory(64 * static_cast<double>(matrix.rows + matrix.cols),
                   concat("a ", matrix.rows, " x ", matrix.cols, " matrix"), "use a smaller one");
    matrix.mirror();
    std::vector<Eigen::Triplet<double>> triplets;
    triplets.reserve(matrix.entries.size());
    for (Index e = 0; e < matrix.entries.size(); ++e) {
        triplets.emplace_back(matrix.entries.pairs[e].source, matrix.entries.pairs[e].target, matrix.entries.weight(e));
    }
    SparseMatrix rows(matrix.rows, matrix.cols);
    rows.setFromTriplets(triplets.begin(), triplets.end());
    return rows;
}

/// The rows of a bare matrix are numbered from 0, or from 1 where only that fits the graph.
inline NodeNames row_numbers(const Source& source, Index rows, const NodeNames& nodes) {
    std::string stranger;
    for (const Index first : {0, 1}) {
        const NodeNames numbers = NodeNames::numbered(rows, first);
        const auto missing =
            std::find_if(nodes.begin(), nodes.end(), [&](const std::string& name) { return !numbers.find(name); });
        if (missing == nodes.end()) return numbers;
        if (stranger.empty()) stranger = *missing;
    }
    source.fail("has ", rows, " rows, so none is for the node ", excerpt(stranger), " of a graph with ", nodes.size(),
                " nodes; row i is for the node named i, and other names need a table whose first column is the node");
}

/// Whether the first row is a header such as `name,2019,2020` or `account,0,1,2`. It names no node of the graph, and
/// has either a word for nodes, or numbers that count up as those of no other row do.
inline bool starts_with_header(const NamedVectors<double>& table, const NodeNames& nodes) {
    if (table.names.size() < 2 || nodes.contains(table.names[0]) || to_number(table.names[0])) return false;
    const auto is_word_for_nodes = [](const std::string& name) { return role_of(name) == Role::node; };
    if (is_word_for_nodes(table.names[0]) && !is_word_for_nodes(table.names[1])) return true;
    const auto counts_up = [&](Index i) {
        const auto row = table.vectors.row(i).array();
        const auto steps = row.tail(row.size() - 1) - row.head(row.size() - 1);
        return (row == row.round()).all() && (row.size() == 1 || (steps[0] > 0 && (steps == steps[0]).all()));
    };
    for (Index i = 1; i < table.names.size(); ++i) {
        if (counts_up(i)) return false;
    }
    return counts_up(0);
}

inline VectorFile<double> feature_table(const Source& source, const NodeNames& nodes, TableOptions options) {
    VectorFile<double> file = parse_vector_file<double>(source, options, nodes);
    if (options.header || file.columns.size() > 0 || !starts_with_header(file.rows, nodes)) return file;
    options.header = true;
    return parse_vector_file<double>(source, options, nodes);
}

/// For a table with a header in which some cell is no number.
inline std::pair<NodeNames, Features> typed_features(const Table& table, const NodeNames& nodes) {
    const VectorColumns columns = vector_columns(table, nodes);
    const std::vector<std::string>& header = table.header();
    std::vector<std::vector<std::string>> cells(header.size());
    Sides sides;
    for (RowReader rows = table.rows(); rows.next();) {
        if (rows.size() > std::ssize(header) || rows.written() < std::ssize(header))
            rows.fail("this row has ", rows.written(), " fields, but the header has ", header.size());
        if (rows[columns.key].empty()) rows.fail("the node is missing");
        if (columns.side >= 0) add_side(rows, rows[columns.side], sides);
        for (Index j = columns.first; j < columns.end; ++j) {
            const bool localised = j != columns.key &&
                                   (table.dialect().delimiter == ';' || table.dialect().decimal_comma) &&
                                   rows[j].find_first_of(",.") != std::string_view::npos &&
                                   (to_number(rows[j]) || to_number_with_comma(rows[j]));
            cells[j].push_back(localised ? concat(rows.number(rows[j], "value")) : std::string(rows[j]));
        }
    }
    if (cells[columns.key].empty()) table.source().fail("has no rows");
    if (value_names(header, columns).size() == 0)
        table.source().fail("needs a different name for each column, since not all hold numbers");
    TypedColumns typed;
    for (Index j = columns.first; j < columns.end; ++j) {
        if (j == columns.key) continue;
        typed.add(header[j], cells[j], [&](Index misfit) {
            RowReader rows = table.rows();
            for (Index i = 0; i <= misfit; ++i) rows.next();
            rows.fail(table.describe(j), " seems to hold quantities, but ", excerpt(rows[j]),
                      " is no plain number, ISO date or truth value; rewrite or remove the column");
        });
    }
    const Index count = std::ssize(cells[columns.key]);
    return {distinct_names(table.source(), std::move(cells[columns.key]), std::move(sides)), typed.features(count)};
}

inline std::pair<NodeNames, Features> table_features(const Source& source, const NodeNames& nodes,
                                                     const TableOptions& options) {
    try {
        const auto [table, columns] = feature_table(source, nodes, options);
        return {table.names, Features(table.vectors).with_column_names(columns)};
    } catch (const FileError&) {
        const Table table(source, options, {.nodes = nodes});
        if (table.header().empty() || table.width() > std::ssize(table.header())) throw;
        return typed_features(table, nodes);
    }
}

inline AttributedGraph matched_features(const Source& source, const Graph& graph, const Features& rows,
                                        const NodeNames& row_names, int threads) {
    if (rows.empty()) source.fail("has no columns");
    const NodeNames names = merged_names(graph.names(), row_names);
    std::vector<Node> order;
    for (Node node = 0; node < names.size(); ++node) {
        const std::optional<Node> row = row_names.match(names, node);
        if (!row)
            source.fail("has ", rows.size(), " rows, named like ", excerpt(row_names[0]), ", but none for the node ",
                        excerpt(names.unique(node)));
        order.push_back(*row);
    }
    return {.graph = with_names(graph, names, threads), .features = names == row_names ? rows : rows.rows(order)};
}

}  // namespace detail

MEANDER_API AttributedGraph parse_features(const Source& source, const Graph& graph, const TableOptions& options,
                                           int threads) {
    Features rows;
    NodeNames row_names;
    if (detail::is_npy(source) && detail::names_beside(source)) {
        const auto [listed, vectors] = parse_embedding<double>(source);
        rows = Features(vectors);
        row_names = listed;
    } else if (detail::is_matrix_market(source) || detail::is_npy(source)) {
        rows = detail::is_npy(source) ? Features(detail::parse_npy<double>(source)) : detail::sparse_features(source);
        row_names = detail::row_numbers(source, rows.size(), graph.names());
    } else {
        std::tie(row_names, rows) = detail::table_features(source, graph.names(), options);
    }
    return detail::matched_features(source, graph, rows, row_names, threads);
}

MEANDER_API AttributedGraph attach_features(const Graph& graph, const Features& rows,
                                            const std::optional<NodeNames>& ids, int threads) {
    if (!ids && rows.size() == graph.size()) return {graph, rows};
    const Source source{"the features", {}};
    return detail::matched_features(source, graph, rows,
                                    ids ? *ids : detail::row_numbers(source, rows.size(), graph.names()), threads);
}

}  // namespace meander
