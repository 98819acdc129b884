/// Training the models that label nodes: full passes over the graph, with early stopping.
#pragma once

#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/learn/detail/parameter.hpp>

namespace meander::detail {

struct Schedule {
    int epochs = 0;
    /// In epochs without a better validation.
    int patience = 0;
    double learning_rate = 0;
    double weight_decay = 0;
    /// See Epochs.
    double least_gain = 0;
};

/// A loss is taken over at most this many nodes, drawn at random. More would cost memory and gain little.
std::vector<Node> loss_sample(std::vector<Node> nodes, Random& random);

std::vector<Node> classes_at(std::span<const Node> classes, std::span<const Node> nodes);

/// to[rows[k]] += from[k]
template <Real Scalar>
void scatter_rows(ConstView<Scalar> from, std::span<const Node> rows, View<Scalar> to) {
    for (Index k = 0; k < from.rows(); ++k) axpy(Scalar{1}, from.row(k), to.row(rows[k]), to.cols());
}

/// Leaves the parameters as they were when `validate` was highest, and returns that epoch. `backpropagate`
/// adds the gradients.
int train_epochs(const std::vector<Parameter<float>*>& parameters, const Schedule& schedule,
                 const ProgressCallback& progress, FunctionRef<void()> backpropagate, FunctionRef<double()> validate);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/learn/detail/node_training.ipp>
#endif
