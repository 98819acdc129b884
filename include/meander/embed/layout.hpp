/// Places vectors in the plane so that near neighbours stay near, for a picture. Each point is pulled towards its
/// neighbours and pushed from random others, as in UMAP (McInnes, Healy and Melville, 2018). Distances between
/// clusters mean little.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/linalg/view.hpp>

namespace meander {

struct LayoutOptions {
    /// Of more nodes, this many are drawn at random.
    Index most_nodes = 4000;
    std::uint64_t seed = 0;
    int threads = 0;
};

struct PlacedNode {
    Node node;
    float x;
    float y;
};

/// Nodes whose vector is zero are left out.
[[nodiscard]] std::vector<PlacedNode> layout(View<const float> vectors, const LayoutOptions& options = {});

/// A place for every node. One that was not drawn for the layout is put beside the drawn one that is most like it, and
/// those whose vector is zero around the origin.
[[nodiscard]] std::vector<PlacedNode> place_all(View<const float> vectors, std::span<const PlacedNode> drawn,
                                                const LayoutOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/embed/detail/layout.ipp>
#endif
