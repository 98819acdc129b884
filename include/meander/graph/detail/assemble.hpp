/// From lists of edges to a sorted adjacency matrix. Writing each edge straight to its row would miss the cache every
/// time, so edges are first dealt into a few hundred ranges of rows, each of which is then radix-sorted in cache.
#pragma once

#include <span>
#include <string_view>

#include <meander/core/config.hpp>
#include <meander/graph/edges.hpp>
#include <meander/linalg/sparse.hpp>

namespace meander::detail {

void require_index_range(double count, std::string_view what);

void assemble(Index nodes, std::span<const EdgeList> lists, Direction direction, SparseMatrix& matrix,
              Workspace& workspace);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/assemble.ipp>
#endif
