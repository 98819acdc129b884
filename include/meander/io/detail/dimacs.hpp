/// The graphs of the DIMACS challenges: "p kind nodes edges", and then "a u v weight" for an arc or "e u v" for an
/// edge. The PACE challenges leave out the letter.
#pragma once

#include <meander/io/detail/declared_graph.hpp>

namespace meander::detail {

/// Moves past the comments, and tells whether the line of the problem follows.
inline bool find_problem_line(RowReader& rows) {
    while (rows.next() && rows[0] == "c") {
    }
    return rows.size() >= 4 && rows[0] == "p" && !is_digits(rows[1]) && is_digits(rows[2]) && is_digits(rows[3]);
}

[[nodiscard]] inline GraphFile parse_dimacs(const Source& source, const ReadOptions& options) {
    RowReader rows(source, text_of(source), {.quotes = false});
    if (!find_problem_line(rows)) source.fail("does not start with a line such as 'p edge 6 7'");
    DeclaredGraph graph(source, options, GraphFormat::dimacs);
    graph.add_numbered_nodes(rows.whole_number(2, "number of nodes"));
    graph.take_mutual_arcs_as_edges();
    const Index declared = rows.whole_number(3, "number of edges");
    Index listed = 0;
    while (rows.next()) {
        if (rows[0] == "c" || rows[0] == "n" || rows[0] == "v") continue;
        const Index first = rows[0] == "a" || rows[0] == "e" ? 1 : 0;
        if (rows.size() > first + 3 && !options.unweighted)
            rows.fail("an edge with several numbers has no plain weight; set `unweighted`");
        graph.add_edge({graph.numbered(rows, first), graph.numbered(rows, first + 1)},
                       rows.size() == first + 3 ? std::optional(rows.number(rows[first + 2], "weight")) : std::nullopt,
                       rows[0] == "a");
        ++listed;
    }
    // Some sets list each edge twice, and some count it twice.
    if (listed != declared && listed != 2 * std::min(declared, listed) && 2 * listed != declared)
        source.fail("declares ", declared, " edges, but lists ", listed);
    return std::move(graph).finish(false);
}

}  // namespace meander::detail
