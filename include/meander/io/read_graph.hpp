/// Graphs in every format that needs no other library. read_any_graph.hpp adds GraphML, GEXF and gzip.
#pragma once

#include <filesystem>

#include <meander/core/config.hpp>
#include <meander/io/graph_file.hpp>
#include <meander/io/source.hpp>

namespace meander {

/// By the options, or the file's own opening, or its extension; otherwise an edge list.
[[nodiscard]] GraphFormat graph_format(const Source& source, const ReadOptions& options = {});

[[nodiscard]] GraphFile parse_graph(const Source& source, const ReadOptions& options = {});

[[nodiscard]] inline Graph read_graph(const std::filesystem::path& path, const ReadOptions& options = {}) {
    return parse_graph(read_source(path), options).graph;
}

/// From a table of edges in memory.
[[nodiscard]] inline Graph read_graph(const Table& edges, const ReadOptions& options = {}) {
    return parse_graph(source_of(edges), options).graph;
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/io/detail/read_graph.ipp>
#endif
