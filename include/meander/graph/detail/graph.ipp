#pragma once

#include <cmath>
#include <vector>

#include <meander/core/random.hpp>
#include <meander/graph/detail/assemble.hpp>
#include <meander/graph/graph.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API void require_graph_size(double nodes, double edges) {
    detail::require_index_range(nodes, "nodes");
    require_memory(48 * nodes + 48 * edges, concat("a graph of ", nodes, " nodes and ", edges, " edges"),
                   "use a smaller one");
}

MEANDER_API Graph in_name_order(const NodeNames& names, EdgeRecords records, Direction direction, int threads) {
    std::vector<Node> place(names.size());
    for (Node k = 0; k < names.size(); ++k) place[names.in_order()[k]] = k;
    for (NodePair& pair : records.edges.pairs) pair = {place[pair.source], place[pair.target]};
    return Graph::from_records(std::ranges::is_sorted(place) ? names : names.select(names.in_order()),
                               std::move(records), direction, threads);
}

inline void require_types(const Types& types, Index count, std::string_view of) {
    require(std::ssize(types.of) == count, "there are ", types.of.size(), " types for ", count, ' ', of);
    for (const Node type : types.of)
        require(type >= 0 && type < types.names.size(), "there is no type ", type, " among ", types.names.size());
}

MEANDER_API void require_unsigned(const Graph& graph, std::string_view method) {
    if (const std::optional<NodePair> edge = graph.negative_edge()) {
        throw InvalidInput(
            concat("edge ", graph.describe(*edge), " has the negative weight ",
                   graph.weight(edge->source, edge->target), ", which ", method,
                   " cannot take; POLE embeds signed graphs and predicts their links, or read it `unweighted`"));
    }
}

}  // namespace detail

MEANDER_API Graph::Graph(NodeNames names, const EdgeList& edges, Direction direction, int threads)
    : names_(std::move(names)), direction_(direction) {
    Workspace workspace(threads);
    build({&edges, 1}, direction, workspace);
}

MEANDER_API Graph Graph::from_records(NodeNames names, EdgeRecords records, Direction direction, int threads) {
    Graph graph(std::move(names), records.edges, direction, threads);
    const bool plain =
        records.types.empty() && records.timestamps.empty() && !graph.has_repeats_in({&records.edges, 1});
    return plain ? graph : graph.with_records(std::move(records));
}

MEANDER_API Graph Graph::with_records(EdgeRecords records) const {
    if (!records.types.empty()) detail::require_types(records.types, records.size(), "edges");
    detail::require(records.timestamps.empty() || std::ssize(records.timestamps) == records.size(), "there are ",
                    records.timestamps.size(), " timestamps for ", records.size(), " edges");
    detail::require(records.edges.weights.empty() || std::ssize(records.edges.weights) == records.size(), "there are ",
                    records.edges.weights.size(), " weights for ", records.size(), " edges");
    for (const double time : records.timestamps) detail::require(detail::is_finite(time), "a timestamp is ", time);
    for (const auto [u, v] : records.edges.pairs)
        detail::require(std::min(u, v) >= 0 && std::max(u, v) < size(), "edge (", u, ", ", v,
                        ") is outside a graph of ", size(), " nodes");
    Graph graph = *this;
    graph.records_ = std::make_shared<const EdgeRecords>(std::move(records));
    return graph;
}

MEANDER_API Graph Graph::with_node_types(Types types) const {
    detail::require_types(types, size(), "nodes");
    Graph graph = *this;
    graph.node_types_ = std::make_shared<const Types>(std::move(types));
    return graph;
}

MEANDER_API bool Graph::has_repeats_in(std::span<const EdgeList> lists) const {
    Index rows = 0;
    for (const EdgeList& list : lists) rows += list.size() - std::ranges::count(list.weights, 0.0);
    if (rows == edge_count()) return false;
    // The sum over mirrored rows vanishes, and over any others next to never.
    std::uint64_t imbalance = 0;
    for (const EdgeList& list : lists) {
        for (Index e = 0; e < list.size(); ++e) {
            const auto [u, v] = list.pairs[e];
            const std::uint64_t key = detail::scramble(static_cast<std::uint64_t>(std::min(u, v)) << 32U |
                                                       static_cast<std::uint32_t>(std::max(u, v)));
            if (u != v && list.weight(e) != 0) imbalance += u < v ? key : 0 - key;
        }
    }
    return directed() || imbalance != 0 || rows > 2 * edge_count();
}

MEANDER_API EdgeList Graph::edges() const {
    EdgeList list;
    list.pairs.reserve(edge_count());
    list.weights.reserve(edge_count());
    for (Node u = 0; u < size(); ++u) {
        for (std::size_t k = 0; k < neighbors(u).size(); ++k) {
            if (directed() || u <= neighbors(u)[k]) list.add({u, neighbors(u)[k]}, weights(u)[k]);
        }
    }
    return list;
}

MEANDER_API void Graph::adopt_entries(const EdgeList& entries, double asymmetry, int threads) {
    Workspace workspace(threads);
    const auto adjacency = build({&entries, 1}, Direction::directed, workspace);
    if (!directed()) symmetrize(*adjacency, asymmetry);
}

MEANDER_API std::shared_ptr<SparseMatrix> Graph::build(std::span<const EdgeList> lists, Direction direction,
                                                       Workspace& workspace) {
    auto adjacency = std::make_shared<SparseMatrix>();
    detail::assemble(size(), lists, direction, *adjacency, workspace);
    adopt(adjacency);
    return adjacency;
}

MEANDER_API void Graph::adopt(std::shared_ptr<const SparseMatrix> adjacency) {
    adjacency_ = std::move(adjacency);
    for (Node u = 0; u < size(); ++u) {
        self_loops_ += std::count(neighbors(u).begin(), neighbors(u).end(), u);
        for (const double& value : weights(u)) {
            if (!detail::is_finite(value) || value != 1)
                note_weight({u, neighbors(u)[&value - weights(u).data()]}, value);
            largest_weight_ = std::max(largest_weight_, std::abs(value));
        }
    }
}

MEANDER_API void Graph::note_weight(NodePair pair, double value) {
    if (!detail::is_finite(value)) {
        throw InvalidInput(detail::concat("entry ", describe(pair), " is ", value, ", but weights must be finite"));
    }
    weighted_ = true;
    if (value < 0 && !negative_edge_) negative_edge_ = pair;
}

MEANDER_API void Graph::symmetrize(SparseMatrix& matrix, double tolerance) const {
    const Node* const offsets = matrix.outerIndexPtr();
    const Node* const columns = matrix.innerIndexPtr();
    double* const values = matrix.valuePtr();
    std::vector<Node> cursors(offsets, offsets + size());
    for (Node u = 0; u < size(); ++u) {
        for (Index entry = offsets[u]; entry < offsets[u + 1]; ++entry) {
            const Node v = columns[entry];
            const Index mirror = cursors[v]++;
            const bool exhausted = mirror == offsets[v + 1];
            if (!exhausted && columns[mirror] < u) reject_asymmetry({v, columns[mirror]});
            if (exhausted || columns[mirror] > u ||
                std::abs(values[entry] - values[mirror]) > tolerance * std::abs(values[entry])) {
                reject_asymmetry({u, v});
            }
            values[mirror] = values[entry];
        }
    }
}

MEANDER_API void Graph::reject_asymmetry(NodePair pair) const {
    throw InvalidInput(detail::concat("the adjacency matrix is not symmetric: entry ", describe(pair), " is ",
                                      weight(pair.source, pair.target), ", but entry ",
                                      describe({pair.target, pair.source}), " is ", weight(pair.target, pair.source),
                                      "; store both triangles, or set `direction = directed`"));
}

MEANDER_API Graph bipartite_graph(Index rows, Index cols, EdgeList entries, int threads) {
    detail::require_graph_size(static_cast<double>(rows) + static_cast<double>(cols),
                               static_cast<double>(entries.size()));
    std::vector<std::string> names;
    Sides sides{.names = {"user", "item"}};
    for (Index k = 0; k < rows + cols; ++k) {
        names.push_back(detail::concat(k < rows ? k : k - rows));
        sides.of_node.push_back(k < rows ? 0 : 1);
    }
    for (NodePair& pair : entries.pairs) {
        detail::require_nodes({&pair.source, 1}, rows);
        detail::require_nodes({&pair.target, 1}, cols);
        pair.target += static_cast<Node>(rows);
    }
    return {NodeNames(std::move(names), std::move(sides)), entries, Direction::undirected, threads};
}

}  // namespace meander
