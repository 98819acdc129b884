/// Anomalies from the edges alone: near-cliques and dense blocks of nodes that are otherwise unrelated, stars, and
/// bridges.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <meander/anomaly/detail/surprises.hpp>
#include <meander/anomaly/groups.hpp>
#include <meander/embed/multiscale.hpp>
#include <meander/linalg/detail/sparse_sums.hpp>
#include <meander/walk/standard.hpp>

namespace meander::detail {

/// Of an edge (u, v): the most neighbours that u shares with another neighbour of v, and whether u is joined to that
/// twin. That is large in a clique, and in a dense block of two sides.
struct Twin {
    float shared = 0;
    /// The same, discounted where it is a small part of the two nodes' edges.
    float strength = 0;
    bool adjacent = false;
};

/// One for each entry of the adjacency matrix. Paths through hubs are left out, since they would take quadratic time.
inline std::vector<Twin> twins_of_edges(const Graph& graph, Workspace& workspace) {
    const auto degree = [&](Node u) { return static_cast<float>(graph.neighbors(u).size()); };
    const auto beyond = [&](Node v) { return degree(v) > 512 ? std::span<const Node>() : graph.neighbors(v); };
    std::vector<Twin> twins(graph.adjacency().nonZeros());
    workspace.for_ranges(graph.size(), std::max<Index>(256, graph.size() / 64), [&](Index begin, Index end) {
        SparseSums<float> shared(graph.size());
        for (auto u = static_cast<Node>(begin); u < end; ++u, shared.clear()) {
            for (const Node v : graph.neighbors(u)) {
                for (const Node w : beyond(v)) shared.add(w, w == u ? 0 : 1);
            }
            Twin* twin = twins.data() + graph.adjacency().outerIndexPtr()[u];
            for (const Node v : graph.neighbors(u)) {
                Node best = u;
                for (const Node w : beyond(v)) {
                    const float strength = (shared[w] - 1) * shared[w] / std::sqrt(degree(u) * degree(w));
                    if (strength <= twin->strength) continue;
                    *twin = {shared[w], strength};
                    best = w;
                }
                twin++->adjacent = best != u && graph.weight(u, best) != 0;
            }
        }
    });
    return twins;
}

enum StructureCount : std::uint8_t {
    dense_count,
    star_count,
    bridge_count,
    shared_count,
    clique_count,
    structure_counts
};

/// A row for each node. The first three columns are the evidence for a dense pattern, a star and a bridge; the others
/// have the most neighbours that it shares with a twin, and whether it is joined to that one.
inline Matrix<double> structure_of(const Graph& graph, const SurpriseOptions& options) {
    require_undirected(graph, "anomaly detection");
    require(graph.size() > 0, "the graph has no nodes");
    Workspace workspace(options.threads);
    const std::vector<Twin> twins = twins_of_edges(graph, workspace);
    const auto first_entry = [&](Index u) { return graph.adjacency().outerIndexPtr()[u]; };
    // Where each node would be without its dense patterns. A real community is held together by its looser edges too.
    EdgeList loose;
    for (Node u = 0; u < graph.size(); ++u) {
        for (Index e = first_entry(u); const Node v : graph.neighbors(u))
            loose.add({u, v}, 1 / (1 + twins[e++].strength));
    }
    const StandardWalk walk(Graph(graph.names(), loose, Direction::undirected, options.threads));
    Matrix<float> homes =
        multiscale_embedding(walk, run_as<MultiscaleEmbeddingOptions>(
                                       options, {.dimensions = std::clamp<Index>(graph.size() / 8, 2, 16)}))
            .vectors;
    normalize_rows(view(homes), workspace);

    Matrix<double> counts = Matrix<double>::Zero(graph.size(), structure_counts);
    for_rows(graph.size(), 256, workspace, [&](Index u) {
        const std::span<const Node> neighbors = graph.neighbors(u);
        const double share = 1 / static_cast<double>(neighbors.size() + 1);
        for (Index e = first_entry(u); const Node v : neighbors) {
            const Twin& twin = twins[e++];
            const double distance =
                std::clamp(1.0 - dot(view(homes).row(u), view(homes).row(v), homes.cols()), 0.0, 1.0);
            counts(u, dense_count) += twin.strength * std::pow(distance, 4) * std::sqrt(share);
            counts(u, star_count) += graph.neighbors(v).size() == 1 ? 1 : 0;
            counts(u, bridge_count) += distance * distance;
            if (twin.shared <= counts(u, shared_count)) continue;
            counts(u, shared_count) = twin.shared;
            counts(u, clique_count) = twin.adjacent ? 1 : 0;
        }
        // A hub has some of each by chance.
        for (const Index count : {star_count, bridge_count}) counts(u, count) *= counts(u, count) * share;
    });
    return counts;
}

}  // namespace meander::detail
