#pragma once

#include <meander/core/config.hpp>
#include <meander/graph/block_model.hpp>

namespace meander {

/// A block model whose blocks are factions: edges are positive within one and negative between two, except that a
/// share `noise` of them has the other sign. Two factions without noise are perfectly balanced.
[[nodiscard]] PlantedGraph polarized_graph(const BlockModelOptions& options = {.blocks = 2}, double noise = 0.05);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/polarized.ipp>
#endif
