/// Edge lists: `source target [weight]` on each row. docs/formats.md has the rules.
#pragma once

#include <meander/core/config.hpp>
#include <meander/io/graph_file.hpp>
#include <meander/io/output_file.hpp>

namespace meander {

[[nodiscard]] GraphFile parse_edge_list(const Source& source, const ReadOptions& options = {});

/// Writes a table with a header to .csv or .tsv, and bare rows with spaces to anything else. A graph with two sides
/// gets KONECT's banner, and their names as its header. An isolated node is kept as an edge of weight 0, if
/// `keep_isolated`. The caller commits the file.
void write_edge_list(OutputFile& file, const Graph& graph, bool keep_isolated, Workspace& workspace);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/io/detail/edge_list.ipp>
#endif
