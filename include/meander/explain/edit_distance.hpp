/// Graph edit distance, with proof. Finding the shortest script is NP-hard, but any mapping of the nodes is a script,
/// so the distance given here is never too small, and can be checked by replaying it.
#pragma once

#include <cstdint>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/labelled_graph.hpp>

namespace meander {

struct Alignment {
    /// For each node of the first graph, its node in the second, or -1.
    std::vector<Node> mapping{};
    /// The length of the mapping's script.
    int edits = 0;
    /// No script is shorter. Where it equals `edits`, the distance is exact.
    int lower_bound = 0;
};

/// The settings apply to align() and to recourse(). A search for a summary carries its own alignments along.
struct EditDistance {
    static constexpr bool concurrent = true;

    /// Of the search. A round takes a few microseconds on a molecule.
    int rounds = 2000;
    /// Graphs of up to this many nodes get an exact search, whose time is exponential.
    Node exact_nodes = 9;
    std::uint64_t seed = 0;

    [[nodiscard]] Alignment align(const LabelledGraph& from, const LabelledGraph& to) const;

    /// The edits as a share of both graphs' nodes and edges.
    [[nodiscard]] double operator()(const LabelledGraph& from, const LabelledGraph& to) const;
};

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/explain/detail/edit_distance.ipp>
#endif
