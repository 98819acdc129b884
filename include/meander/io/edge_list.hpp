/// Edge lists: `source target [weight]` on each row. docs/formats.md has the rules.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <meander/io/detail/edge_layout.hpp>
#include <meander/io/detail/name_table.hpp>
#include <meander/io/output_file.hpp>
#include <meander/io/table_format.hpp>

namespace meander {
namespace detail {

/// The weight in a dictionary such as {'weight': 2.5}, which NetworkX writes; 1 if it has none.
inline std::string_view weight_in_dictionary(std::string_view dictionary) {
    constexpr std::string_view key = "'weight': ";
    const std::size_t found = dictionary.find(key);
    if (found == std::string_view::npos) return "1";
    std::string_view value = dictionary.substr(found + key.size());
    value = value.substr(0, value.find_first_of(",})"));
    return value.substr(value.find('(') + 1);  // NumPy's scalars print as np.float64(2.5).
}

/// The second step of reading an edge list: its rows, by a layout.
class EdgeParser {
public:
    EdgeParser(const Table& table, const GraphLayout& layout, const ReadOptions& options)
        : source_(layout.source_column),
          target_(layout.target_column),
          weight_(layout.weight_column),
          lone_nodes_(!layout.sides && table.header().size() < 3) {
        // Where the first row has nothing beyond its nodes, a longer one would lose a weight or a part of a name.
        const Index width = std::max({source_ + 1, target_ + 1, std::ssize(table.header())});
        if (weight_ < 0 && !options.unweighted && options.source_column.empty() && table.width() <= width)
            widest_ = width;
        if (layout.header.empty() && options.source_column.empty())
            advice_ = "; if a row lists a node's neighbours, set `format = adjlist`";
    }

    /// Calls visit(source, target, weight), with the weight 0 for an isolated node.
    template <std::invocable<std::string_view, std::string_view, double> Visit>
    void for_each_edge(RowReader& rows, const Visit& visit) const {
        while (rows.next()) {
            const std::string_view source = rows[source_];
            const std::string_view target = rows[target_];
            if (source.empty() || target.empty()) {
                rows.fail("an edge needs two nodes, but this row has only ", excerpt(source.empty() ? target : source),
                          "; if the fields were split wrongly, set `delimiter`", advice_);
            }
            if (weight_ >= 0) {
                visit(source, target, weight_in(rows));
            } else if (lone_nodes_ && marks_isolated_node(rows)) {
                visit(source, target, 0);
            } else if (rows.size() <= widest_) {
                visit(source, target, 1);
            } else {
                rows.fail(
                    "this row has ", rows.size(), " fields, but the first has ", widest_, advice_,
                    "; otherwise give every row a weight, quote names that hold the delimiter, or set `unweighted`");
            }
        }
    }

private:
    [[nodiscard]] double weight_in(const RowReader& row) const {
        const std::string_view field = row[weight_];
        if (field.empty())
            row.fail("the weight is missing", advice_, advice_.empty() ? "; " : "; otherwise ",
                     "give every row a weight, or set `unweighted`");
        return row.number(field.starts_with('{') ? weight_in_dictionary(field) : field, "weight",
                          "; quote names that hold the delimiter, or if the nodes are in the columns before this one "
                          "and it holds no weights, set `unweighted` or `weight_column`");
    }

    Index source_;
    Index target_;
    Index weight_;
    bool lone_nodes_;
    Index widest_ = std::numeric_limits<Index>::max();
    std::string_view advice_;
};

}  // namespace detail

[[nodiscard]] inline GraphFile parse_edge_list(const Source& source, const ReadOptions& options = {}) {
    const detail::Table table = detail::edge_table(source, options);
    GraphLayout layout = detail::choose_edge_layout(table, options);
    const detail::EdgeParser parser(table, layout, options);

    Workspace workspace(options.threads);
    std::vector<detail::RowReader> pieces = table.pieces(workspace.threads());
    std::vector<detail::CodedEdges> coded(pieces.size(), detail::CodedEdges(source));
    workspace.for_each(std::ssize(pieces), [&](Index piece, Workspace&) {
        // On the thread's own stack, since neighbours in a vector would share cache lines.
        detail::RowReader rows = std::move(pieces[piece]);
        detail::CodedEdges own = std::move(coded[piece]);
        own.edges.pairs.reserve(rows.after_this_row().size() / 8);
        detail::prefer_huge_pages(own.edges.pairs.data(), static_cast<Index>(own.edges.pairs.capacity()));
        parser.for_each_edge(rows, [&, weighted = layout.weighted](auto from, auto to, double weight) {
            if (!weighted && weight == 0) return own.add_node(from);
            own.add_edge(from, to);
            if (weighted) own.edges.weights.push_back(weight);
        });
        pieces[piece] = std::move(rows);
        coded[piece] = std::move(own);
    });
    const auto [names, lists] = detail::resolve_names(coded, layout.sides, workspace);
    if (!options.table.comments) detail::reject_commented_edges(table, layout, pieces, names);
    detail::reject_respelt_numbers(source, names, lists);
    const auto is_known = [&](Index column) {
        return column < std::ssize(layout.header) && detail::role_of(layout.header[column]) != detail::Role::unknown;
    };
    if ((!is_known(layout.source_column) || !is_known(layout.target_column)) && !layout.sides && !options.bipartite &&
        options.direction != Direction::directed)
        detail::reject_separate_numberings(source, names, lists);

    GraphFile file{.graph = Graph(names, lists, options.direction.value_or(Direction::undirected), workspace),
                   .layout = std::move(layout)};
    if (table.header().empty() && !options.table.header) detail::reject_likely_header(table, file.layout, file.graph);
    for (const EdgeList& list : lists) {
        file.rows += list.size();
        file.zero_rows += std::count(list.weights.begin(), list.weights.end(), 0.0);
    }
    return file;
}

/// Writes a table with a header to .csv or .tsv, and bare rows with spaces to anything else. A graph with two sides
/// gets KONECT's banner, and their names as its header. An isolated node is kept as an edge of weight 0, if
/// `keep_isolated`. The caller commits the file.
inline void write_edge_list(OutputFile& file, const Graph& graph, bool keep_isolated, Workspace& workspace) {
    const bool tabular = extension_of(file.path()) == ".csv" || extension_of(file.path()) == ".tsv";
    const TableFormat format = tabular ? TableFormat(file.path()) : TableFormat(' ');
    const NodeNames& names = graph.names();
    std::vector<bool> isolated(graph.size(), keep_isolated);
    for (Node u = 0; keep_isolated && u < graph.size(); ++u) {
        for (const Node v : graph.neighbors(u)) isolated[u] = isolated[v] = false;
    }
    const bool weighted = graph.weighted() || std::find(isolated.begin(), isolated.end(), true) != isolated.end();
    const auto add_row = [&](std::string& text, std::string_view source, std::string_view target, const auto& weight) {
        weighted ? format.add_row(text, source, target, weight) : format.add_row(text, source, target);
    };
    const auto add_edge = [&](std::string& text, Index u, Index v, double weight) {
        if (names.side(u) > names.side(v)) std::swap(u, v);
        require(!names.two_sided() || names.side(u) != names.side(v), "an edge list cannot hold the edge ",
                graph.describe({static_cast<Node>(u), static_cast<Node>(v)}), " within one side");
        add_row(text, names[u], names[v], weight);
    };
    std::string header = names.two_sided() ? "% bip\n" : "";
    if (names.two_sided()) {
        add_row(header, names.sides().names[0], names.sides().names[1], "weight");
    } else if (tabular) {
        add_row(header, "source", "target", "weight");
    }
    file.write(header);
    file.write_rows(graph.size(), workspace, [&](Index u, std::string& text) {
        if (isolated[u]) {
            const Node across = names.side(u) == 0 ? names.in_order().back() : names.in_order().front();
            add_edge(text, u, names.two_sided() ? across : u, 0);
        }
        for (std::size_t k = 0; k < graph.neighbors(u).size(); ++k) {
            const Node v = graph.neighbors(u)[k];
            if (graph.directed() || u <= v) add_edge(text, u, v, graph.weights(u)[k]);
        }
    });
}

}  // namespace meander
