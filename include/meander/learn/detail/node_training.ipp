#pragma once

#include <algorithm>
#include <utility>

#include <meander/learn/detail/cross_entropy.hpp>
#include <meander/learn/detail/node_training.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/learn/detail/training.hpp>

namespace meander::detail {

MEANDER_API std::vector<Node> loss_sample(std::vector<Node> nodes, Random& random) {
    constexpr std::size_t most = 16'384;
    if (nodes.size() <= most) return nodes;
    random.shuffle(nodes);
    nodes.resize(most);
    std::ranges::sort(nodes);
    return nodes;
}

MEANDER_API std::vector<Node> classes_at(std::span<const Node> classes, std::span<const Node> nodes) {
    std::vector<Node> chosen(nodes.size());
    std::ranges::transform(nodes, chosen.begin(), [&](Node node) { return classes[node]; });
    return chosen;
}

MEANDER_API int train_epochs(const std::vector<Parameter<float>*>& parameters, const Schedule& schedule,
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
