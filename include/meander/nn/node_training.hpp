/// Training the models that label nodes: full passes over the graph, with early stopping.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <meander/nn/cross_entropy.hpp>
#include <meander/nn/training.hpp>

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

inline void require_schedule(const Schedule& schedule) {
    require(schedule.epochs >= 1 && schedule.patience >= 1 && schedule.learning_rate > 0 && schedule.weight_decay >= 0,
            "epochs, patience and the learning rate must be positive, and the weight decay not negative");
}

/// A loss is taken over at most this many nodes, drawn at random. More would cost memory and gain little.
inline std::vector<Node> loss_sample(std::vector<Node> nodes, Random& random) {
    constexpr std::size_t most = 16'384;
    if (nodes.size() <= most) return nodes;
    random.shuffle(nodes);
    nodes.resize(most);
    std::ranges::sort(nodes);
    return nodes;
}

inline std::vector<Node> classes_at(std::span<const Node> classes, std::span<const Node> nodes) {
    std::vector<Node> chosen(nodes.size());
    std::ranges::transform(nodes, chosen.begin(), [&](Node node) { return classes[node]; });
    return chosen;
}

/// to[rows[k]] += from[k]
template <Real Scalar>
void scatter_rows(ConstView<Scalar> from, std::span<const Node> rows, View<Scalar> to) {
    for (Index k = 0; k < from.rows(); ++k) axpy(Scalar{1}, from.row(k), to.row(rows[k]), to.cols());
}

/// Leaves the parameters as they were when `validate` was highest, and returns that epoch. `backpropagate`
/// adds the gradients.
inline int train_epochs(const std::vector<Parameter<float>*>& parameters, const Schedule& schedule,
                        const ProgressCallback& progress, FunctionRef<void()> backpropagate,
                        FunctionRef<double()> validate) {
    Adam<float> adam(parameters);
    std::vector<Matrix<float>> best_values(parameters.size());
    const int best_epoch = run_epochs(
        {.count = schedule.epochs, .interval = 5, .patience = schedule.patience, .least_gain = schedule.least_gain},
        progress,
        [&](double) {
            backpropagate();
            adam.step(schedule.learning_rate, schedule.weight_decay);
        },
        validate,
        [&](int, double) { std::ranges::transform(parameters, best_values.begin(), &Parameter<float>::value); });
    for (std::size_t p = 0; p < parameters.size(); ++p) parameters[p]->value = std::move(best_values[p]);
    return best_epoch;
}

}  // namespace meander::detail
