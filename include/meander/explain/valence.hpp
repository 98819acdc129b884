/// What a set of graphs shows of how many edges, and of which kinds, a node with each label can have.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <numeric>
#include <span>
#include <vector>

#include <meander/explain/moves.hpp>

namespace meander {

/// Allows no move that gives a node more edges of each label than some node with its label has in a set of graphs. So
/// a carbon gets four single bonds or two double ones, but not four double ones.
class ValenceRule {
public:
    explicit ValenceRule(std::span<const LabelledGraph> graphs) : edge_labels_(edge_labels_in(graphs)) {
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

    /// Whether the graphs show a bound, as molecules do: hardly any node has more than six neighbours.
    [[nodiscard]] static bool suits(std::span<const LabelledGraph> graphs) {
        Index nodes = 0;
        Index beyond = 0;
        for (const LabelledGraph& graph : graphs) {
            nodes += graph.size();
            for (Node u = 0; u < graph.size(); ++u) beyond += graph.degree(u) > 6 ? 1 : 0;
        }
        return 1000 * beyond <= nodes;
    }

    /// The most neighbours; 0 for a label that was not seen.
    [[nodiscard]] int valence(Label label) const {
        int most = 0;
        for (const Bonds& bonds : fullest_of(label))
            most = std::max(most, std::accumulate(bonds.begin(), bonds.end(), 0));
        return most;
    }

    [[nodiscard]] bool operator()(const LabelledGraph& graph, const Move& move) const {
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

private:
    /// A count for each edge label. Beyond the seventh they share one.
    using Bonds = std::array<int, 8>;

    [[nodiscard]] Index slot(Label edge_label) const {
        return std::min<Index>(std::ranges::find(edge_labels_, edge_label) - edge_labels_.begin(), Bonds().size() - 1);
    }

    [[nodiscard]] Bonds bonds_of(const LabelledGraph& graph, Node u) const {
        Bonds bonds{};
        for (Index k = 0; k < graph.degree(u); ++k) ++bonds[slot(graph.label_towards(u, k))];
        return bonds;
    }

    static bool within(const Bonds& some, const Bonds& most) {
        return std::ranges::equal(some, most, std::less_equal());
    }

    [[nodiscard]] std::span<const Bonds> fullest_of(Label label) const {
        const auto found = fullest_.find(label);
        return found == fullest_.end() ? std::span<const Bonds>() : found->second;
    }

    [[nodiscard]] bool fits(Label label, const Bonds& bonds) const {
        return std::ranges::any_of(fullest_of(label), [&](const Bonds& most) { return within(bonds, most); });
    }

    std::vector<Label> edge_labels_;
    std::map<Label, std::vector<Bonds>> fullest_;
};

}  // namespace meander
