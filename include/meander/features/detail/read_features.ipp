#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <meander/features/prepare.hpp>
#include <meander/graph/relations.hpp>
#include <meander/io/detail/node_rows.hpp>
#include <meander/io/detail/whole_table.hpp>

#include <meander/features/read_features.hpp>  // NOLINT(misc-header-include-cycle)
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

/// A spreadsheet's last row of totals is no node.
inline bool ends_with_totals(const Table& table, Index key, const NodeNames& nodes) {
    if (table.rows() < 2) return false;
    std::string buffer;
    const std::string id(table.columns()[key].text(table.rows() - 1, buffer));
    const auto says_total = [](std::string_view cell) {
        const std::vector<std::string> words = ColumnName(cell).words;
        return !words.empty() && words.size() <= 2 &&
               among(words.back(), " total totals sum summe gesamt gesamtergebnis all ");
    };
    if (!id.empty()) return says_total(id) && !nodes.contains(id);
    return std::ranges::any_of(
        table.columns(), [&](const TableColumn& column) { return says_total(column.text(table.rows() - 1, buffer)); });
}

/// For a table with a header, or one in memory.
inline FeatureRows typed_rows(const TableReader& reader, const NodeNames& nodes, const TableOptions& options) {
    const VectorColumns layout = vector_columns(reader, nodes);
    const Table table = whole_table(reader, layout.key);
    const Index rows = table.rows() - (ends_with_totals(table, layout.key, nodes) ? 1 : 0);
    if (rows == 0) reader.source().fail("has no rows");
    const auto fail_at = [&](Index row, const auto&... parts) {
        RowReader place = reader.rows();
        for (Index i = 0; i <= row; ++i) place.next();
        place.fail(parts...);
    };

    std::vector<std::string> ids;
    std::vector<bool> integers;
    Sides sides;
    const TableColumn& keys = table.columns()[layout.key];
    const int side = layout.side < 0 ? NodeRows(reader, nodes, options.side).side() : -1;
    if (side >= 0) sides = {nodes.sides().names, std::vector<std::uint8_t>(rows, side)};
    std::string buffer;
    for (Index i = 0; i < rows; ++i) {
        std::string& id = ids.emplace_back(keys.text(i, buffer));
        if (id.empty() || (is_missing(id, false) && !nodes.contains(id))) fail_at(i, "the node is missing");
        if (const auto plain = respelt_integer(id); plain && !nodes.contains(id)) id = *plain;
        if (reader.source().table) integers.push_back(spells_integer(id) && !holds_only_text(keys));
        if (layout.side >= 0 && !add_side(table.columns()[layout.side].text(i, buffer), sides))
            fail_at(i, "the side is not one of two");
    }

    std::vector<Index> columns;
    for (Index j = layout.first; j < layout.end; ++j) {
        if (reader.holds_values(j)) columns.push_back(j);
    }
    const auto reject = [&](Index column, Index row) {
        fail_at(row, reader.describe(column), " seems to hold quantities, but ",
                excerpt(table.columns()[column].text(row, buffer)),
                " is no truth value, nor a number or a date that the column settles; rewrite or remove the column");
    };
    FeatureRows found{.name = reader.source().name};
    found.ids = distinct_names(reader.source(), std::move(ids), std::move(sides), std::move(integers));
    found.features = prepare_columns(table, columns, rows, reader.decimal_hint(), reject);
    const bool is_index = reader.header().empty() || reader.header()[layout.key].empty();
    found.remark = concat("ids in ", is_index && reader.source().table ? "the index" : reader.describe(layout.key),
                          rows < table.rows() ? ", without the last row of totals" : "");
    return found;
}

inline FeatureRows table_rows(const Source& source, const NodeNames& nodes, TableOptions options) {
    if (source.table || !is_word2vec(source)) {
        const TableReader reader(source, options, {.nodes = nodes});
        if (source.table || std::ssize(reader.header()) >= std::max<Index>(reader.width(), 1))
            return typed_rows(reader, nodes, options);
    }
    const auto [table, columns] = parse_vector_file<double>(source, options, nodes);
    if (options.header || !starts_with_header(table, nodes))
        return {
            .name = source.name, .features = Features(table.vectors).with_column_names(columns), .ids = table.names};
    options.header = true;
    return typed_rows(TableReader(source, options, {.nodes = nodes}), nodes, options);
}

/// One part's row for each node, or -1.
inline std::vector<Node> rows_of_nodes(const Source& source, const NodeNames& ids, const NodeNames& names) {
    std::vector<Node> rows;
    for (Node node = 0; node < names.size(); ++node) rows.push_back(ids.match(names, node).value_or(-1));
    if (names.size() > 0 && std::ranges::max(rows) < 0)
        source.fail("matches no node: it has ", excerpt(ids[0]), ", but the nodes are named like ", excerpt(names[0]));
    return rows;
}

/// The one type that a part's nodes have; -1 if they have several. Throws if it lacks a node of a type that it has.
inline Node covered_type(const Source& source, const NodeNames& ids, std::span<const Node> rows, const NodeNames& names,
                         std::span<const Node> types) {
    std::vector<Node> touched;
    for (Node u = 0; u < names.size(); ++u) {
        if (rows[u] >= 0 && (touched.empty() || touched.back() != types[u])) touched.push_back(types[u]);
    }
    touched = distinct(std::move(touched));
    for (Node u = 0; u < names.size(); ++u) {
        if (rows[u] < 0 && std::ranges::binary_search(touched, types[u]))
            source.fail("has ", ids.size(), " rows, named like ", excerpt(ids[0]), ", but none for the node ",
                        excerpt(names.unique(u)));
    }
    return touched.size() == 1 ? touched[0] : -1;
}

/// The parts side by side, under their prefixes.
inline Features joined_features(std::span<const FeatureRows> parts, std::span<const std::vector<Node>> rows,
                                std::span<const std::string> prefixes) {
    std::vector<std::string> names;
    std::vector<Node> starts;
    for (std::size_t p = 0; p < parts.size(); ++p) {
        const Features& own = parts[p].features;
        starts.push_back(static_cast<Node>(names.size()));
        for (Index j = 0; j < own.width(); ++j)
            names.push_back(own.column_names().size() > 0
                                ? prefixes[p] + own.column_names()[j]
                                : concat(prefixes[p], prefixes[p].empty() ? concat(p + 1, '.') : "", j + 1));
    }
    require(distinct(names).size() == names.size(),
            "two tables of features for the same nodes have a column of the same name");
    SparseMatrix matrix(std::ssize(rows[0]), std::ssize(names));
    Features::RareCategories rare;
    for (Node u = 0; u < matrix.rows(); ++u) {
        matrix.startVec(u);
        for (std::size_t p = 0; p < parts.size(); ++p) {
            const Features& own = parts[p].features;
            const Node row = rows[p][u];
            if (row < 0) continue;
            for (std::size_t e = 0; e < own.columns(row).size(); ++e)
                matrix.insertBack(u, starts[p] + own.columns(row)[e]) = own.values(row)[e];
            for (const auto& entry :
                 std::ranges::equal_range(own.rare_categories(), row, {}, &Features::RareCategories::value_type::first))
                rare.emplace_back(u, prefixes[p] + entry.second);
        }
    }
    matrix.finalize();
    return Features(std::move(matrix)).with_column_names(std::move(names)).with_rare_categories(std::move(rare));
}

}  // namespace detail

MEANDER_API FeatureRows parse_feature_rows(const Source& source, const NodeNames& nodes, const TableOptions& options) {
    if (source.table || !(detail::is_npy(source) || detail::is_matrix_market(source)))
        return detail::table_rows(source, nodes, options);
    detail::refuse(!options.id_column.empty(), "id_column", "on a matrix");
    FeatureRows rows{.name = source.name};
    rows.features =
        detail::is_npy(source) ? Features(detail::parse_npy<double>(source)) : detail::sparse_features(source);
    if (detail::names_beside(source)) rows.ids = detail::names_of_rows(source, rows.features.size());
    return rows;
}

MEANDER_API AttributedGraph attach_features(const Graph& graph, std::span<const FeatureRows> parts, int threads) {
    if (parts.empty()) return {graph, {}};
    const Types kinds = node_types_or_sides(graph);
    std::vector<NodeNames> ids;
    std::vector<Node> part_types;
    NodeNames names = graph.names();
    for (const FeatureRows& part : parts) {
        const Source source{part.name, {}};
        if (part.features.empty()) source.fail("has no columns");
        ids.push_back(part.ids ? *part.ids : detail::row_numbers(source, part.features.size(), graph.names()));
        detail::require(ids.back().size() == part.features.size(), part.name, " has ", ids.back().size(), " ids for ",
                        part.features.size(), " rows");
        part_types.push_back(
            detail::covered_type(source, ids.back(), detail::rows_of_nodes(source, ids.back(), graph.names()),
                                 graph.names(), kinds.empty() ? std::vector<Node>(graph.size()) : kinds.of));
        if (!(ids.back() == names)) names = detail::merged_names(names, ids.back());
    }
    // A graph in an order of its own keeps it.
    if (names.size() == graph.size()) names = graph.names();

    AttributedGraph data{.graph = with_names(graph, names, threads), .features = {}};
    std::vector<std::vector<Node>> rows;
    std::vector<std::string> prefixes;
    for (std::size_t p = 0; p < parts.size(); ++p) {
        rows.push_back(ids[p] == names ? all_nodes(names.size())
                                       : detail::rows_of_nodes({parts[p].name, {}}, ids[p], names));
        prefixes.push_back(kinds.empty() || part_types[p] < 0 ? "" : kinds.names[part_types[p]] + '.');
        if (kinds.empty())
            detail::covered_type({parts[p].name, {}}, ids[p], rows[p], names, std::vector<Node>(names.size()));
    }
    if (graph.node_types() != nullptr && names.size() > graph.size()) {
        // A new node has the type of its table's other nodes.
        Types types{kinds.names, std::vector<Node>(names.size(), -1)};
        for (Node u = 0; u < names.size(); ++u) {
            for (std::size_t p = 0; p < parts.size(); ++p) types.of[u] = rows[p][u] >= 0 ? part_types[p] : types.of[u];
            if (const std::optional<Node> old = graph.names().match(names, u)) types.of[u] = kinds.of[*old];
            detail::require(types.of[u] >= 0, "the node '", names.unique(u),
                            "' has features, but neither edges nor a type");
        }
        data.graph = data.graph.with_node_types(std::move(types));
    }
    const bool whole = parts.size() == 1 && std::ranges::count(rows[0], -1) == 0;
    data.features = !whole                            ? detail::joined_features(parts, rows, prefixes)
                    : std::ranges::is_sorted(rows[0]) ? parts[0].features
                                                      : parts[0].features.rows(rows[0]);
    return data;
}

MEANDER_API AttributedGraph parse_features(const Source& source, const Graph& graph, const TableOptions& options,
                                           int threads) {
    const FeatureRows rows = parse_feature_rows(source, graph.names(), options);
    return attach_features(graph, {&rows, 1}, threads);
}

}  // namespace meander
