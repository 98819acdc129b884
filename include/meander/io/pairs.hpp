/// Pairs of a graph's nodes, such as links to be scored.
#pragma once

#include <filesystem>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/edges.hpp>
#include <meander/graph/names.hpp>
#include <meander/io/source.hpp>
#include <meander/io/table.hpp>

namespace meander {

/// One pair for each row, in their order. A header can say which columns hold them, and otherwise the first two do.
/// With two sides, each pair leads from the first to the second. A name that is no node is an error with its line.
[[nodiscard]] std::vector<NodePair> parse_pairs(const Source& source, const NodeNames& names,
                                                const TableOptions& options = {});

[[nodiscard]] inline std::vector<NodePair> read_pairs(const std::filesystem::path& path, const NodeNames& names,
                                                      const TableOptions& options = {}) {
    return parse_pairs(read_source(path), names, options);
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/io/detail/pairs.ipp>
#endif
