/// Every graph file that the command reads. This header needs pugixml and zlib, so meander.hpp leaves it out.
#pragma once

#include <meander/io/detail/gexf.hpp>
#include <meander/io/detail/graphml.hpp>
#include <meander/io/gzip.hpp>
#include <meander/io/read_graph.hpp>

namespace meander {

/// As parse_graph, with GraphML and GEXF.
[[nodiscard]] inline GraphFile parse_any_graph(const Source& source, const ReadOptions& options = {}) {
    const GraphFormat format = graph_format(source, options);
    if (format != GraphFormat::graphml && format != GraphFormat::gexf) return parse_graph(source, options);
    detail::require_no_columns(source, options, format);
    return format == GraphFormat::gexf ? detail::parse_gexf(source, options) : detail::parse_graphml(source, options);
}

/// As read_graph, with GraphML, GEXF and gzip.
[[nodiscard]] inline Graph read_any_graph(const std::filesystem::path& path, const ReadOptions& options = {}) {
    return parse_any_graph(read_any_source(path), options).graph;
}

}  // namespace meander
