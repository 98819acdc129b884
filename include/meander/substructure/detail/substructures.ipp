#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <meander/core/distinct.hpp>
#include <meander/substructure/substructures.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

inline LabelledGraph surroundings(const LabelledGraph& graph, Node center, int radius) {
    std::vector<Node> nodes{center};
    std::vector<Label> labels{graph.label(center)};
    std::vector<NodePair> edges;
    std::vector<Label> edge_labels;
    Node next = 0;
    for (int shell = 0; shell < radius; ++shell) {
        for (const Index end = std::ssize(nodes); next < end; ++next) {
            for (const Node v : graph.neighbors(nodes[next])) {
                edges.push_back({next, static_cast<Node>(std::ranges::find(nodes, v) - nodes.begin())});
                edge_labels.push_back(graph.edge_label(nodes[next], v));
                if (edges.back().target < std::ssize(nodes)) continue;
                nodes.push_back(v);
                labels.push_back(graph.label(v));
            }
        }
    }
    return {labels, edges, edge_labels};
}

}  // namespace detail

MEANDER_API std::vector<Substructure> substructures(const GraphModel& model, std::span<const LabelledGraph> graphs,
                                                    const SubstructureOptions& options) {
    const SubtreeModel* const linear = model.subtrees();
    detail::require(linear != nullptr, "only a model of subtrees has substructures, and this one is a neural network");
    struct Occurrences {
        Index count = 0;
        double total = 0;
        Index graph = 0;
        detail::Subtree subtree{};
        /// For each class, how many of them get it, beyond its share of all graphs.
        std::vector<double> excess{};
    };
    const auto seen = [&](Index g) { return linear->edge_labels ? graphs[g] : without_edge_labels(graphs[g]); };
    const std::vector<Label> verdicts = model.likeliest(model.probabilities(graphs, options.threads));
    std::vector<double> shares;
    for (const Label label : linear->classes)
        shares.push_back(static_cast<double>(std::ranges::count(verdicts, label)) / static_cast<double>(graphs.size()));
    std::map<Node, Occurrences> of_feature;
    for (Index g = 0; g < std::ssize(graphs); ++g) {
        for (const detail::Subtree& subtree : detail::subtrees_of(seen(g))) {
            const Node feature = linear->features.find(subtree.key);
            if (feature < 0 || !subtree.first || subtree.radius < 1 || subtree.radius > 3) continue;
            Occurrences& each = of_feature[feature];
            each = {each.count + 1, each.total + subtree.value, g, subtree, std::move(each.excess)};
            each.excess.resize(shares.size());
            for (std::size_t c = 0; c < shares.size(); ++c)
                each.excess[c] += (verdicts[g] == linear->classes[c] ? 1 : 0) - shares[c];
        }
    }
    std::vector<Substructure> found;
    for (Index c = 0; c < linear->weights.cols(); ++c) {
        std::vector<Node> features;
        for (const auto& entry : of_feature) {
            if (linear->weights(entry.first, c) > 0 && entry.second.excess[c] > 0) features.push_back(entry.first);
        }
        detail::sort_descending(features,
                                [&](Node j) { return linear->weights(j, c) * std::sqrt(of_feature.at(j).excess[c]); });
        const Index first = std::ssize(found);
        for (Index k = 0; k < std::ssize(features) && std::ssize(found) - first < options.top; ++k) {
            const auto& [count, total, g, subtree, excess] = of_feature.at(features[k]);
            const LabelledGraph part = detail::surroundings(seen(g), subtree.root, subtree.radius);
            if (std::any_of(found.begin() + first, found.end(),
                            [&](const Substructure& other) { return detail::isomorphic(other.graph, part); }))
                continue;
            found.push_back({linear->classes[c], part, subtree.radius, count,
                             linear->weights(features[k], c) * total / static_cast<double>(count), g});
        }
    }
    return found;
}

}  // namespace meander
