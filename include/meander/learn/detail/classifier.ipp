#pragma once

#include <meander/learn/detail/classifier.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/learn/detail/training.hpp>

namespace meander::detail {

template <Real Scalar>
Classifier<Scalar> fit_classifier(const Samples<Scalar>& samples, Index rare_classes, std::uint64_t seed,
                                  const ClassifierSettings& settings) {
    constexpr Index batch = 256;
    constexpr Index epochs = 20;
    require(samples.size() > 0, "there are no samples to train on");
    Workspace workspace(1);  // A batch is too small to share.
    Random random(seed);
    Classifier<Scalar> model(samples.width, settings.units, rare_classes, random);
    model.input.running = ColumnScales::of(samples.rows(), workspace);
    double mean_shift = 0;
    for (const double chance : samples.chances) mean_shift += std::log(chance) / static_cast<double>(samples.size());
    model.output.bias.value.setConstant(static_cast<Scalar>(mean_shift - 2));

    Adam<Scalar> adam(model.parameters());
    const Index steps = std::clamp<Index>(epochs * samples.size() / batch, 300, 12'000);
    // A fixed prior, which matters less the more there is to learn from.
    const double decay = 5 / static_cast<double>(samples.size());
    std::vector<Node> chosen(batch);
    const auto step = [&](double done) {
        for (Node& sample : chosen) sample = random.below(static_cast<Node>(samples.size()));
        model.backpropagate(samples, chosen, workspace);
        adam.step(settings.learning_rate * (1 - done), decay);
    };
    run_epochs({.count = static_cast<int>(steps)}, {}, step, [] { return 0.0; }, [](int, double) {});
    return model;
}

MEANDER_API void require_valid(const Classifier<float>& network, Index features, Index rare_classes) {
    require(network.hidden.inputs() > 0, "the model is not trained");
    require_valid(network.input, features);
    require_valid(network.hidden, features, network.hidden.outputs());
    require_valid(network.output, network.hidden.outputs(), rare_classes);
}

}  // namespace meander::detail

#ifdef MEANDER_COMPILED
namespace meander::detail {

template Classifier<float> fit_classifier<float>(const Samples<float>& samples, Index rare_classes, std::uint64_t seed,
                                                 const ClassifierSettings& settings);
template Classifier<double> fit_classifier<double>(const Samples<double>& samples, Index rare_classes,
                                                   std::uint64_t seed, const ClassifierSettings& settings);

}  // namespace meander::detail
#endif
