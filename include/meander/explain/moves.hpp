/// The edit map: the graphs that are one move from a given one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/random.hpp>
#include <meander/graph/labelled_graph.hpp>

namespace meander {

struct Move {
    enum class Kind : std::uint8_t { relabel, add_leaf, add_edge, remove_edge, remove_leaf, relabel_edge };
    static constexpr std::size_t kinds = 6;

    Kind kind = Kind::relabel;
    /// For add_leaf, the node that the leaf hangs from.
    Node node = 0;
    /// The other end of an edge; for remove_leaf, the leaf's neighbour, or -1 if it has none.
    Node other = -1;
    /// For relabel and add_leaf.
    Label label = 0;
    /// For add_leaf, add_edge and relabel_edge.
    Label edge_label = 0;

    friend auto operator<=>(const Move&, const Move&) = default;
};

/// A new leaf comes last, and the last node takes the number of one that is removed.
[[nodiscard]] LabelledGraph moved(const LabelledGraph& graph, const Move& move);

namespace detail {

/// The edges that lie on a cycle, which are those that close one over a spanning forest, and the forest's edges in it.
std::vector<NodePair> cycle_edges(const LabelledGraph& graph);

/// The moves that split no component and leave a node, in the order of their kinds. A graph of over 64 nodes has
/// too many absent edges, and gets a random 32 for each node. A new edge gets a random one of the labels.
[[nodiscard]] std::vector<Move> moves_of(const LabelledGraph& graph, std::span<const Label> labels,
                                         std::span<const Label> edge_labels, Random& random);

/// Draws of such moves, with each kind as likely. A label is as likely as it is frequent in its list. Some draws fail.
void add_random_moves(const LabelledGraph& graph, std::span<const Label> labels, std::span<const Label> edge_labels,
                      std::span<const NodePair> on_cycles, Index draws, Random& random, std::vector<Move>& moves);

[[nodiscard]] bool is_connected(const LabelledGraph& graph);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/explain/detail/moves.ipp>
#endif
