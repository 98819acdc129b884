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
