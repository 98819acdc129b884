/// What a set of graphs shows of how many edges, and of which kinds, a node with each label can have.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/explain/moves.hpp>

namespace meander {

/// Allows no move that gives a node more edges of each label than some node with its label has in a set of graphs. So
/// a carbon gets four single bonds or two double ones, but not four double ones.
class ValenceRule {
public:
    explicit ValenceRule(std::span<const LabelledGraph> graphs);

    /// Whether the graphs show a bound, as molecules do: hardly any node has more than six neighbours.
    [[nodiscard]] static bool suits(std::span<const LabelledGraph> graphs);

    /// The most neighbours; 0 for a label that was not seen.
    [[nodiscard]] int valence(Label label) const;

    [[nodiscard]] bool operator()(const LabelledGraph& graph, const Move& move) const;

private:
    /// A count for each edge label. Beyond the seventh they share one.
    using Bonds = std::array<int, 8>;

    [[nodiscard]] Index slot(Label edge_label) const {
        return std::min<Index>(std::ranges::find(edge_labels_, edge_label) - edge_labels_.begin(), Bonds().size() - 1);
    }

    [[nodiscard]] Bonds bonds_of(const LabelledGraph& graph, Node u) const;

    static bool within(const Bonds& some, const Bonds& most) {
        return std::ranges::equal(some, most, std::less_equal());
    }

    [[nodiscard]] std::span<const Bonds> fullest_of(Label label) const;

    [[nodiscard]] bool fits(Label label, const Bonds& bonds) const {
        return std::ranges::any_of(fullest_of(label), [&](const Bonds& most) { return within(bonds, most); });
    }

    std::vector<Label> edge_labels_;
    std::map<Label, std::vector<Bonds>> fullest_;
};

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/explain/detail/valence.ipp>
#endif
