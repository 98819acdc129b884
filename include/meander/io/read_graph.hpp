#pragma once

#include <filesystem>

#include <meander/io/edge_list.hpp>
#include <meander/io/matrix_market.hpp>

namespace meander {

/// An edge list or a Matrix Market file, told apart by their contents.
[[nodiscard]] inline GraphFile parse_graph(const Source& source, const ReadOptions& options = {}) {
    return is_matrix_market(source) ? parse_adjacency_matrix(source, options) : parse_edge_list(source, options);
}

[[nodiscard]] inline Graph read_graph(const std::filesystem::path& path, const ReadOptions& options = {}) {
    return parse_graph(read_source(path), options).graph;
}

}  // namespace meander
