#pragma once

#include <meander/learn/detail/cross_entropy.hpp>
#include <meander/substructure/graph_model.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API void GraphModel::require_suits(const GraphSet& set) const {
    detail::require(!classes().empty(), "the model is not trained");
    const SubtreeModel* const linear = subtrees();
    const bool node_labels = linear != nullptr ? linear->node_labels : network()->node_labels.size() > 1;
    detail::require(!node_labels || !set.lacks_node_labels, "the model learned from node labels, but the set has none");
    if (linear == nullptr) return;
    detail::require(!linear->edge_labels || !set.lacks_edge_labels,
                    "the model learned from edge labels, but the set has none");
    // How many more labels are known than new.
    Index nodes = 0;
    Index edges = 0;
    for (const LabelledGraph& graph : set.graphs) {
        for (const Label label : graph.labels()) nodes += linear->knows_node_label(label) ? 1 : -1;
        for (const Label label : graph.edge_labels()) edges += linear->knows_edge_label(label) ? 1 : -1;
    }
    detail::require(nodes >= 0 && edges >= 0, "most of the set's ", nodes < 0 ? "node" : "edge",
                    " labels are new to the model; number them as in its training set");
}

MEANDER_API Matrix<float> GraphModel::probabilities(std::span<const LabelledGraph> graphs, int threads) const {
    constexpr Index graphs_per_piece = 64;
    detail::require(!classes().empty(), "the model is not trained");
    Matrix<float> rows(std::ssize(graphs), std::ssize(classes()));
    Workspace(threads).for_ranges(std::ssize(graphs), graphs_per_piece, [&](Index begin, Index end) {
        for (Index g = begin; g < end; ++g) {
            for (const Label label : graphs[g].labels())
                detail::require(takes(label), "graph ", g + 1, " has the node label ", label,
                                ", which the model does not know");
            std::ranges::transform(probabilities(graphs[g]), view(rows).row(g),
                                   [](double each) { return static_cast<float>(each); });
        }
    });
    return rows;
}

MEANDER_API std::vector<Label> GraphModel::likeliest(View<const float> rows) const {
    std::vector<Label> labels;
    for (Index g = 0; g < rows.rows(); ++g) labels.push_back(classes()[detail::likeliest(rows, g)]);
    return labels;
}

MEANDER_API ClassProbability::ClassProbability(GraphModel model, Label desired)
    : model_(std::move(model)), desired_(std::ranges::find(model_.classes(), desired) - model_.classes().begin()) {
    detail::require(desired_ < std::ssize(model_.classes()), "the classifier has no class ", desired, ", only ",
                    detail::joined(model_.classes()));
}

}  // namespace meander
