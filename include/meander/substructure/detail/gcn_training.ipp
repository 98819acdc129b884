#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <meander/core/options.hpp>
#include <meander/learn/detail/cross_entropy.hpp>
#include <meander/learn/detail/training.hpp>
#include <meander/substructure/detail/gcn_batch.hpp>
#include <meander/substructure/gcn_training.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API GcnTraining train_gcn(const GraphSet& set, const GcnOptions& options) {
    constexpr Index batch_size = 64;
    const ProgressScope scope(options.progress);
    detail::require(set.classes.size() == set.graphs.size(), "training needs a class for each of the ",
                    set.graphs.size(), " graphs, but there are ", set.classes.size());
    detail::require(distinct(set.classes).size() > 1, "training needs graphs of at least two classes");
    detail::require(std::ranges::none_of(set.graphs, [](const LabelledGraph& graph) { return graph.size() == 0; }),
                    "a graph to train on has no nodes");
    detail::require(options.layers >= 1 && options.width >= 1 && options.epochs >= 1 && options.learning_rate > 0 &&
                        options.held_out >= 0 && options.held_out < 0.5,
                    "layers, width, epochs and the learning rate must be positive, and held_out from 0 to below 0.5");
    Workspace workspace(1);  // A batch is too small to share.
    Random random(options.seed);
    GcnModel<float> model = detail::untrained_gcn<float>(set, options.layers, options.width, random);
    detail::Adam<float> adam(detail::parameters_of(model));

    const std::vector<Node> order = random.permutation(std::ssize(set.graphs));
    const auto held = static_cast<Index>(options.held_out * static_cast<double>(order.size()));
    std::vector<Node> train(order.begin() + 2 * held, order.end());
    detail::GcnBatch<float> calibration(set, std::span(train).first(std::min(std::ssize(train), 8 * batch_size)),
                                        model);
    const Index batches = detail::ceil_div(std::ssize(train), batch_size);
    const auto accuracy = [&](const GcnModel<float>& tested, Index first) {
        std::vector<LabelledGraph> graphs;
        for (Index k = 0; k < held; ++k) graphs.push_back(set.graphs[order[first + k]]);
        const GraphModel network = network_of(tested);
        const std::vector<Label> found = network.likeliest(network.probabilities(graphs, options.threads));
        double right = 0;
        for (Index k = 0; k < held; ++k) right += found[k] == set.classes[order[first + k]] ? 1 : 0;
        return held > 0 ? right / static_cast<double>(held) : 0;
    };
    const auto train_epoch = [&](double done) {
        random.shuffle(train);
        for (Index b = 0; b < batches; ++b) {
            const std::span<const Node> chosen(train.begin() + b * std::ssize(train) / batches,
                                               train.begin() + (b + 1) * std::ssize(train) / batches);
            detail::GcnBatch<float>(set, chosen, model).backpropagate(model, workspace);
            adam.step(options.learning_rate * (1 - done), 1e-4);
        }
        calibration.calibrate(model, workspace);
    };
    GcnTraining result;
    detail::run_epochs(
        {.count = options.epochs}, options.progress, train_epoch, [&] { return accuracy(model, 0); },
        [&](int, double score) { result = {.model = model, .validation_accuracy = held > 0 ? score : NAN}; });
    if (held > 0) result.test_accuracy = accuracy(result.model, held);
    return result;
}

}  // namespace meander
