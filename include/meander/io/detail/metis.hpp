/// The graph files of METIS (Karypis and Kumar): a line of counts, and then line i lists the neighbours of node i.
#pragma once

#include <meander/io/detail/declared_graph.hpp>

namespace meander::detail {

[[nodiscard]] inline GraphFile parse_metis(const Source& source, const ReadOptions& options) {
    constexpr std::string_view advice = "; if this is an edge list, set `format = edgelist`";
    // A blank line is a node without neighbours.
    RowReader rows(source, text_of(source), {.quotes = false, .blank_rows = true});
    while (rows.next() && rows.size() == 0) {
    }
    if (rows.size() < 2 || rows.size() > 4 || !std::ranges::all_of(rows.fields(), is_digits) ||
        rows[2].find_first_not_of("01") != std::string_view::npos)
        rows.fail("expected METIS's counts of nodes and edges", advice);
    const Index nodes = rows.whole_number(0, "number of nodes");
    const Index edges = rows.whole_number(1, "number of edges");
    const Index code = rows.size() > 2 ? rows.whole_number(2, "format") : 0;
    const Index step = 1 + code % 10;
    const Index node_weights = code / 10 % 10 == 0 ? 0
                               : rows.size() > 3   ? rows.whole_number(3, "number of node weights")
                                                   : 1;
    // Only the last nodes' blank lines can have been trimmed.
    require_graph_size(static_cast<double>(nodes), 0);
    if (node_weights > std::ssize(source.bytes)) rows.fail("there cannot be ", node_weights, " weights for each node");
    const Index skipped = code / 100 % 10 + node_weights;

    DeclaredGraph graph(source, options, GraphFormat::metis);
    graph.add_numbered_nodes(nodes);
    graph.take_mutual_arcs_as_edges();
    Index ends = 0;
    Index loops = 0;
    for (Index u = 0; rows.next(); ++u) {
        if (rows.size() == 0) continue;
        if (u >= nodes) rows.fail("there are more lines than the ", nodes, " nodes that it declares", advice);
        if (rows.size() < skipped || (rows.size() - skipped) % step != 0) rows.fail("a weight is missing", advice);
        for (Index column = skipped; column < rows.size(); column += step, ++ends) {
            const Node v = graph.numbered(rows, column);
            loops += u == v ? 1 : 0;
            graph.add_edge({static_cast<Node>(u), v},
                           step == 2 ? std::optional(rows.number(rows[column + 1], "weight")) : std::nullopt, true);
        }
    }
    // Writers differ on whether a self-loop is listed once or twice.
    if ((ends + loops) / 2 != edges && ends / 2 != edges)
        source.fail("declares ", edges, " edges, but lists ", ends, " ends of edges", advice);
    GraphFile file = std::move(graph).finish(false);
    file.rows = std::min(file.rows, file.graph.edge_count() + file.zero_rows);
    return file;
}

}  // namespace meander::detail
