/// A graph as a list of relations, each a one-step walk: one if it is plain, two if it is directed, and one for each
/// type and direction if it is typed.
#pragma once

#include <string>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>

namespace meander {

struct Relation {
    /// The edges' type, or else that of their ends, as "author-paper". Empty in a graph without types.
    std::string name;
    /// Whether it goes against the rows as they were listed.
    bool backward = false;
    /// A symmetric relation has each edge both ways. Repeats stay apart, with their own timestamps.
    EdgeRecords arcs{};

    /// As a directed graph on the graph's nodes, in which repeats add up.
    [[nodiscard]] Graph graph(const NodeNames& names, int threads = 0) const;
};

/// In the order of their names, each before its reverse. An undirected edge between two types of node, or two sides,
/// counts as leading from the earlier type to the later.
[[nodiscard]] std::vector<Relation> relations(const Graph& graph);

/// The node types that were given, or else the two sides. Empty if it has neither.
[[nodiscard]] Types node_types_or_sides(const Graph& graph);

/// The same edges, each weighted by the number of its rows.
[[nodiscard]] Graph counted(const Graph& graph, int threads = 0);

/// What a task uses of a graph beyond its matrix.
struct Uses {
    bool edge_types = false;
    bool node_types = false;
    bool timestamps = false;
};

/// What the graph has and a task does not use, such as "edge types and timestamps". Empty if there is nothing.
[[nodiscard]] std::string left_out(const Graph& graph, Uses uses = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/relations.ipp>
#endif
