/// What the graph readers take and return.
#pragma once

#include <string>

#include <meander/graph/graph.hpp>
#include <meander/io/table.hpp>

namespace meander {

struct ReadOptions {
    Direction direction = Direction::undirected;
    /// Give every edge the weight 1, whatever the file says.
    bool unweighted = false;
    /// A name in the header, or a position from 1. By default the third, unless the header says otherwise.
    std::string weight_column{};
    TableOptions table{};
    int threads = 0;
};

/// A graph, and how its file was understood.
struct GraphFile {
    Graph graph;
    /// Such as "weights in column 3", for people.
    std::string layout;
    /// Rows of data.
    Index rows = 0;
    /// Rows whose weight of zero makes them no edge.
    Index zero_rows = 0;

    /// Rows that repeat an earlier pair, in either direction unless the graph is directed.
    [[nodiscard]] Index merged_rows() const { return std::max<Index>(0, rows - zero_rows - graph.edge_count()); }
};

}  // namespace meander
