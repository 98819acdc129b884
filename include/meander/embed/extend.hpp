/// Vectors for nodes that arrived after an embedding was made, from their edges alone.
#pragma once

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>
#include <meander/graph/named_vectors.hpp>

namespace meander {

template <Real Scalar>
struct ExtendedEmbedding : NamedVectors<Scalar> {
    /// New nodes that no path joins to an old one. Nothing says where they belong, so their rows are zero.
    Index unplaced = 0;
};

/// The old rows, unchanged and in their order, and then a row for each other node of the graph. The graph may have all
/// the edges, or only those of the new nodes. For a directed graph, a row is a source vector and a target vector, side
/// by side. It works on the vectors of any method.
template <Real Scalar>
[[nodiscard]] ExtendedEmbedding<Scalar> extend(const NamedVectors<Scalar>& old, const Graph& graph, int threads = 0);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/embed/detail/extend.ipp>
#endif
