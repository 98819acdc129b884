#pragma once

#include <numeric>

#include <meander/explain/valence.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API ValenceRule::ValenceRule(std::span<const LabelledGraph> graphs) : edge_labels_(edge_labels_in(graphs)) {
    for (const LabelledGraph& graph : graphs) {
        for (Node u = 0; u < graph.size(); ++u) {
            const Bonds own = bonds_of(graph, u);
            if (fits(graph.label(u), own)) continue;
            std::vector<Bonds>& fullest = fullest_[graph.label(u)];
            std::erase_if(fullest, [&](const Bonds& other) { return within(other, own); });
            fullest.push_back(own);
        }
    }
}

MEANDER_API bool ValenceRule::suits(std::span<const LabelledGraph> graphs) {
    Index nodes = 0;
    Index beyond = 0;
    for (const LabelledGraph& graph : graphs) {
        nodes += graph.size();
        for (Node u = 0; u < graph.size(); ++u) beyond += graph.degree(u) > 6 ? 1 : 0;
    }
    return 1000 * beyond <= nodes;
}

MEANDER_API int ValenceRule::valence(Label label) const {
    int most = 0;
    for (const Bonds& bonds : fullest_of(label)) most = std::max(most, std::accumulate(bonds.begin(), bonds.end(), 0));
    return most;
}

MEANDER_API bool ValenceRule::operator()(const LabelledGraph& graph, const Move& move) const {
    const auto takes = [&](Node u) {
        Bonds bonds = bonds_of(graph, u);
        ++bonds[slot(move.edge_label)];
        if (move.kind == Move::Kind::relabel_edge) --bonds[slot(graph.edge_label(move.node, move.other))];
        return fits(graph.label(u), bonds);
    };
    switch (move.kind) {
        case Move::Kind::relabel:
            return fits(move.label, bonds_of(graph, move.node));
        case Move::Kind::add_leaf: {
            Bonds one{};
            ++one[slot(move.edge_label)];
            return takes(move.node) && fits(move.label, one);
        }
        case Move::Kind::add_edge:
        case Move::Kind::relabel_edge:
            return takes(move.node) && takes(move.other);
        default:
            return true;
    }
}

MEANDER_API ValenceRule::Bonds ValenceRule::bonds_of(const LabelledGraph& graph, Node u) const {
    Bonds bonds{};
    for (Index k = 0; k < graph.degree(u); ++k) ++bonds[slot(graph.label_towards(u, k))];
    return bonds;
}

MEANDER_API std::span<const ValenceRule::Bonds> ValenceRule::fullest_of(Label label) const {
    const auto found = fullest_.find(label);
    return found == fullest_.end() ? std::span<const Bonds>() : found->second;
}

}  // namespace meander
