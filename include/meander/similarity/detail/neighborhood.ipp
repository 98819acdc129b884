#pragma once

#include <algorithm>
#include <numeric>
#include <utility>

#include <meander/similarity/neighborhood.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API Neighborhood::Neighborhood(Graph graph, FunctionRef<double(double degree)> worth)
    : graph_(std::move(graph)) {
    detail::require_undirected(graph_, "a neighbourhood score");
    detail::require_unsigned(graph_, "a neighbourhood score");
    const SparseMatrix& adjacency = graph_.adjacency();
    const double total = std::accumulate(adjacency.valuePtr(), adjacency.valuePtr() + adjacency.nonZeros(), 0.0);
    unit_ = total > 0 ? total / static_cast<double>(adjacency.nonZeros()) : 1;
    std::vector<double> worths(size());
    std::map<Index, HeaviestFirst> hubs;
    for (Index w = 0; w < size(); ++w) {
        if (graph_.neighbors(w).size() >= fewest_hub_edges) hubs.try_emplace(w, graph_, w);
        const auto degree = static_cast<double>(graph_.neighbors(w).size());
        worths[w] = degree > 1 ? worth(degree) : 0;
    }
    worths_ = std::make_shared<const std::vector<double>>(std::move(worths));
    hubs_ = std::make_shared<const std::map<Index, HeaviestFirst>>(std::move(hubs));
}

MEANDER_API double Neighborhood::operator()(Node u, Node v) const {
    if (graph_.neighbors(u).size() > graph_.neighbors(v).size()) std::swap(u, v);
    double score = 0;
    for (std::size_t k = 0; k < graph_.neighbors(u).size(); ++k) {
        const Node w = graph_.neighbors(u)[k];
        score += (*worths_)[w] * (graph_.weights(u)[k] / unit_) / unit_ * graph_.weight(v, w);
    }
    return score;
}

MEANDER_API detail::RowTail Neighborhood::add_row(Node source, detail::SparseRow& row) const {
    const std::span<const Node> neighbors = graph_.neighbors(source);
    const auto factor_of = [&](std::size_t k) {
        return (*worths_)[neighbors[k]] * (graph_.weights(source)[k] / unit_) / unit_;
    };
    const std::size_t hub = dominant_neighbor(source);
    for (std::size_t k = 0; k < neighbors.size(); ++k) {
        const double factor = k == hub ? 0 : factor_of(k);
        const std::span<const Node> further = graph_.neighbors(neighbors[k]);
        const std::span<const double> weights = graph_.weights(neighbors[k]);
        for (std::size_t e = 0; factor != 0 && e < further.size(); ++e) row.add(further[e], factor * weights[e]);
    }
    if (hub == neighbors.size()) return {};
    row.change([&](Node v, double sum) { return sum + factor_of(hub) * graph_.weight(v, neighbors[hub]); });
    const HeaviestFirst& edges = hubs_->at(neighbors[hub]);
    return {edges.nodes, edges.weights, factor_of(hub)};
}

MEANDER_API std::size_t Neighborhood::dominant_neighbor(Node source) const {
    const std::span<const Node> neighbors = graph_.neighbors(source);
    std::size_t total = 0;
    for (const Node w : neighbors) total += graph_.neighbors(w).size();
    const auto dominates = [&](Node w) {
        const std::size_t own = graph_.neighbors(w).size();
        return own >= fewest_hub_edges && own > 4 * (total - own) && (*worths_)[w] > 0;
    };
    return std::ranges::find_if(neighbors, dominates) - neighbors.begin();
}

}  // namespace meander
