/// What a graph's table says beyond its adjacency matrix.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/edges.hpp>
#include <meander/graph/names.hpp>

namespace meander {

/// A type for each of some nodes or edges.
struct Types {
    NodeNames names{};
    /// Positions in `names`.
    std::vector<Node> of{};

    [[nodiscard]] bool empty() const { return of.empty(); }
};

/// The edges as they were listed: each row, in its own direction, repeats too.
struct EdgeRecords {
    EdgeList edges{};
    /// Each is empty, or has one for each row.
    Types types{};
    /// In any one unit. Dates become seconds since 1970.
    std::vector<double> timestamps{};

    [[nodiscard]] Index size() const { return edges.size(); }

    /// Appends a row of other records, whose types are these, as an edge between two other nodes.
    void add(const EdgeRecords& from, Index row, NodePair pair) {
        edges.pairs.push_back(pair);
        if (!from.edges.weights.empty()) edges.weights.push_back(from.edges.weights[row]);
        if (!from.types.empty()) types.of.push_back(from.types.of[row]);
        if (!from.timestamps.empty()) timestamps.push_back(from.timestamps[row]);
    }
};

namespace detail {

/// From positions in a list of names, which may repeat. The types are those that occur, in the order of their names.
[[nodiscard]] Types types_from(std::span<const std::string> names, std::vector<Node> positions);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/records.ipp>
#endif
