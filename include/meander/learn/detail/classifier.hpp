/// A network with one hidden layer that gives the probabilities of a few rare classes against a common one.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/learn/detail/layers.hpp>

namespace meander::detail {

/// Class 0, the common one, may be thinned at will: if each of its samples was kept with a known chance, shifting the
/// log odds by that chance while training undoes it (Fithian and Hastie, 2014).
template <Real Scalar>
struct Samples {
    Index width = 0;
    std::vector<Scalar> features{};
    std::vector<Node> classes{};
    /// The chance that a sample with these features would be kept if it were of class 0.
    std::vector<double> chances{};

    [[nodiscard]] Index size() const { return std::ssize(classes); }
    [[nodiscard]] View<const Scalar> rows() const { return {features.data(), size(), width}; }

    void add(const Scalar* row, Node label, double chance) {
        features.insert(features.end(), row, row + width);
        classes.push_back(label);
        chances.push_back(chance);
    }
};

template <Real Scalar>
struct Classifier {
    /// Standardises the features, and is not trained.
    BatchNorm<Scalar> input;
    Linear<Scalar> hidden;
    /// The log odds of each rare class against the common one.
    Linear<Scalar> output;

    Classifier() = default;
    Classifier(Index features, Index units, Index rare_classes, Random& random)
        : input(features), hidden(features, units, random), output(units, rare_classes, random) {}

    [[nodiscard]] std::vector<Parameter<Scalar>*> parameters() {
        return {&hidden.weight, &hidden.bias, &output.weight, &output.bias};
    }

    /// Column k of `probabilities` is for class k + 1.
    void predict(ConstView<Scalar> features, View<Scalar> probabilities, Workspace& workspace) const {
        const Scratch<Scalar> scaled(workspace, features.rows(), features.cols());
        const Scratch<Scalar> activations(workspace, features.rows(), hidden.outputs());
        forward(features, scaled, activations, probabilities, workspace);
        for (Index i = 0; i < features.rows(); ++i) softmax(probabilities.row(i), 0);
    }

    /// The mean cross-entropy of the chosen samples, whose gradient it adds to the parameters.
    double backpropagate(const Samples<Scalar>& samples, std::span<const Node> chosen, Workspace& workspace) {
        const Index rows = std::ssize(chosen);
        const Scratch<Scalar> scaled(workspace, rows, samples.width);
        const Scratch<Scalar> activations(workspace, rows, hidden.outputs());
        const Scratch<Scalar> hidden_gradient(workspace, rows, hidden.outputs());
        const Scratch<Scalar> odds(workspace, rows, output.outputs());
        gather_rows(samples.rows(), chosen, scaled);
        forward(scaled, scaled, activations, odds, workspace);
        double loss = 0;
        for (Index i = 0; i < rows; ++i) {
            const Node label = samples.classes[chosen[i]];
            const double common = softmax(odds.row(i), -std::log(samples.chances[chosen[i]]));
            loss -= std::log(label == 0 ? common : odds(i, label - 1)) / static_cast<double>(rows);
            for (Index k = 0; k < odds.cols(); ++k)
                odds(i, k) = (odds(i, k) - (k + 1 == label ? 1 : 0)) / static_cast<Scalar>(rows);
        }
        output.backward(activations, odds, hidden_gradient, workspace);
        relu_backward(activations, hidden_gradient, workspace);
        hidden.backward(scaled, hidden_gradient, {}, workspace);
        return loss;
    }

private:
    void forward(ConstView<Scalar> features, View<Scalar> scaled, View<Scalar> activations, View<Scalar> odds,
                 Workspace& workspace) const {
        input.forward(features, input.running, scaled, workspace);
        hidden.forward(scaled, activations, workspace);
        relu(activations, workspace);
        output.forward(activations, odds, workspace);
    }

    /// Turns shifted log odds into probabilities, and returns the common class's.
    double softmax(Scalar* odds, double shift) const {
        const Index count = output.outputs();
        const double top = std::max(0.0, *std::max_element(odds, odds + count) + shift);
        double total = std::exp(-top);
        for (Index k = 0; k < count; ++k) total += odds[k] = static_cast<Scalar>(std::exp(odds[k] + shift - top));
        for (Index k = 0; k < count; ++k) odds[k] = static_cast<Scalar>(odds[k] / total);
        return std::exp(-top) / total;
    }
};

struct ClassifierSettings {
    Index units = 32;
    double learning_rate = 0.01;
};

template <Real Scalar>
[[nodiscard]] Classifier<Scalar> fit_classifier(const Samples<Scalar>& samples, Index rare_classes, std::uint64_t seed,
                                                const ClassifierSettings& settings = {});

void require_valid(const Classifier<float>& network, Index features, Index rare_classes);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/learn/detail/classifier.ipp>
#endif
