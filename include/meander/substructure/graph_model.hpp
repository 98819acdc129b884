/// Any classifier of small graphs that can be saved or loaded.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/substructure/network.hpp>
#include <meander/substructure/subtrees.hpp>

namespace meander {

/// Immutable; copies share their storage.
class GraphModel {
public:
    using Kinds = std::variant<SubtreeModel, GraphNetwork>;

    GraphModel() : kind_(std::make_shared<const Kinds>()) {}
    /// Each throws InvalidInput if the model's parts do not fit together.
    GraphModel(SubtreeModel model) : kind_(std::make_shared<const Kinds>(std::move(model))) {
        detail::require_valid(*subtrees());
    }
    GraphModel(GraphNetwork model) : kind_(std::make_shared<const Kinds>(std::move(model))) {
        detail::require_valid(*network());
    }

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
    void require_suits(const GraphSet& set) const;

    /// Of each of the classes.
    [[nodiscard]] std::vector<double> probabilities(const LabelledGraph& graph) const {
        return subtrees() != nullptr ? subtrees()->probabilities(graph) : network()->probabilities(graph);
    }

    /// A row for each graph.
    [[nodiscard]] Matrix<float> probabilities(std::span<const LabelledGraph> graphs, int threads) const;

    /// The likeliest class of each row of probabilities.
    [[nodiscard]] std::vector<Label> likeliest(View<const float> rows) const;

private:
    std::shared_ptr<const Kinds> kind_;
};

/// The probability of one class, for explain().
class ClassProbability {
public:
    static constexpr bool concurrent = true;

    ClassProbability(GraphModel model, Label desired);

    [[nodiscard]] const GraphModel& model() const { return model_; }
    [[nodiscard]] double operator()(const LabelledGraph& graph) const { return model_.probabilities(graph)[desired_]; }

private:
    GraphModel model_;
    Index desired_;
};

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/substructure/detail/graph_model.ipp>
#endif
