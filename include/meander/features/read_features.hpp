/// Node features, from Matrix Market, .npy, or a table whose first column is the node.
#pragma once

#include <filesystem>
#include <optional>

#include <meander/core/config.hpp>
#include <meander/graph/features.hpp>
#include <meander/io/source.hpp>
#include <meander/io/table.hpp>

namespace meander {

/// Matches the rows to the graph's nodes. A row for a node without edges adds it to the graph; a node without a row
/// is an error.
[[nodiscard]] AttributedGraph parse_features(const Source& source, const Graph& graph, const TableOptions& options = {},
                                             int threads = 0);

[[nodiscard]] inline AttributedGraph read_features(const std::filesystem::path& path, const Graph& graph,
                                                   const TableOptions& options = {}, int threads = 0) {
    return parse_features(read_source(path), graph, options, threads);
}

/// Matches rows to nodes by their ids, and adds a node for a row that has none. Without ids, there is a row for each
/// node in turn, or for each number that the nodes are named by.
[[nodiscard]] AttributedGraph attach_features(const Graph& graph, const Features& rows,
                                              const std::optional<NodeNames>& ids = {}, int threads = 0);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/features/detail/read_features.ipp>
#endif
