/// Any classifier of small graphs that can be saved or loaded.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include <meander/explain/network.hpp>
#include <meander/explain/subtrees.hpp>

namespace meander {

/// Immutable; copies share their storage.
class GraphModel {
public:
    using Kinds = std::variant<SubtreeModel, GraphNetwork>;

    GraphModel(SubtreeModel model = {}) : kind_(std::make_shared<const Kinds>(std::move(model))) {}
    GraphModel(GraphNetwork model) : kind_(std::make_shared<const Kinds>(std::move(model))) {}

    /// Null if it is of the other kind.
    [[nodiscard]] const SubtreeModel* subtrees() const { return std::get_if<SubtreeModel>(kind_.get()); }
    [[nodiscard]] const GraphNetwork* network() const { return std::get_if<GraphNetwork>(kind_.get()); }

    [[nodiscard]] const std::vector<Label>& classes() const {
        return subtrees() != nullptr ? subtrees()->classes : network()->classes;
    }

    [[nodiscard]] bool takes(Label node_label) const {
        return network() == nullptr || std::ranges::count(network()->node_labels, node_label) > 0;
    }

    /// Refuses a set that lacks labels of a kind that the model learned from, or whose labels are mostly new to it.
    void require_suits(const GraphSet& set) const {
        require(!classes().empty(), "the model is not trained");
        const SubtreeModel* const linear = subtrees();
        const bool node_labels = linear != nullptr ? linear->node_labels : network()->node_labels.size() > 1;
        require(!node_labels || !set.lacks_node_labels, "the model learned from node labels, but the set has none");
        if (linear == nullptr) return;
        require(!linear->edge_labels || !set.lacks_edge_labels,
                "the model learned from edge labels, but the set has none");
        // How many more labels are known than new.
        Index nodes = 0;
        Index edges = 0;
        for (const LabelledGraph& graph : set.graphs) {
            for (const Label label : graph.labels()) nodes += linear->knows_node_label(label) ? 1 : -1;
            for (const Label label : graph.edge_labels()) edges += linear->knows_edge_label(label) ? 1 : -1;
        }
        require(nodes >= 0 && edges >= 0, "most of the set's ", nodes < 0 ? "node" : "edge",
                " labels are new to the model; number them as in its training set");
    }

    /// Of each of the classes.
    [[nodiscard]] std::vector<double> probabilities(const LabelledGraph& graph) const {
        return subtrees() != nullptr ? subtrees()->probabilities(graph) : network()->probabilities(graph);
    }

private:
    std::shared_ptr<const Kinds> kind_;
};

/// The probability of one class, for explain().
class ClassProbability {
public:
    static constexpr bool concurrent = true;

    ClassProbability(GraphModel model, Label desired)
        : model_(std::move(model)), desired_(std::ranges::find(model_.classes(), desired) - model_.classes().begin()) {
        require(desired_ < std::ssize(model_.classes()), "the classifier has no class ", desired, ", only ",
                joined(model_.classes()));
    }

    [[nodiscard]] const GraphModel& model() const { return model_; }
    [[nodiscard]] double operator()(const LabelledGraph& graph) const { return model_.probabilities(graph)[desired_]; }

private:
    GraphModel model_;
    Index desired_;
};

}  // namespace meander
