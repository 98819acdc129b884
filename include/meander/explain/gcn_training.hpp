/// Trains the built-in graph classifier.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <meander/core/progress.hpp>
#include <meander/explain/gcn.hpp>
#include <meander/linalg/compressed.hpp>
#include <meander/nn/cross_entropy.hpp>

namespace meander {

struct GcnOptions {
    int layers = 3;
    Index width = 32;
    /// The model of the epoch that is best on the validation graphs is kept.
    int epochs = 100;
    /// Adam's first step size, which falls linearly to zero.
    double learning_rate = 0.01;
    /// The share of the graphs held out to choose the epoch, and as many again to test it.
    double held_out = 0.1;
    std::uint64_t seed = 0;
    ProgressCallback progress{};
};

struct GcnTraining {
    GcnModel<float> model{};
    /// NaN if there are too few graphs to hold any out.
    double validation_accuracy = NAN;
    double test_accuracy = NAN;
};

namespace detail {

/// Some graphs of a set as one, and the passes of a model over them.
template <Real Scalar>
class GcnBatch {
public:
    GcnBatch(const GraphSet& set, std::span<const Node> chosen, const GcnModel<Scalar>& model) {
        for (const Node g : chosen) {
            const LabelledGraph& graph = set.graphs[g];
            const Node first = starts_.back();
            for (Node u = 0; u < graph.size(); ++u, mixing_.end_row()) {
                const auto add = [&](Node v) {
                    mixing_.add(first + v,
                                static_cast<Scalar>(1 / std::sqrt((graph.degree(u) + 1.0) * (graph.degree(v) + 1))));
                };
                add(u);
                std::ranges::for_each(graph.neighbors(u), add);
                inputs_.push_back(
                    static_cast<Node>(one_hot_position(model.node_labels, graph.label(u), "the classifier")));
            }
            starts_.push_back(first + graph.size());
            classes_.push_back(
                static_cast<Node>(std::ranges::find(model.classes, set.classes[g]) - model.classes.begin()));
        }
        mixing_.finish();
    }

    [[nodiscard]] double accuracy(const GcnModel<Scalar>& model, Workspace& workspace) {
        const Matrix<Scalar> logits = forward(model, Scales::stored, workspace);
        double right = 0;
        for (Index g = 0; g < logits.rows(); ++g) right += likeliest(view(logits), g) == classes_[g] ? 1 : 0;
        return right / static_cast<double>(logits.rows());
    }

    /// Stores these graphs' scales in the model. Running averages would lag behind the weights on a small set, whose
    /// epochs are a batch or two.
    void calibrate(GcnModel<Scalar>& model, Workspace& workspace) {
        forward(model, Scales::own, workspace);
        for (std::size_t l = 0; l < layers_.size(); ++l) model.norms[l].running = layers_[l].scales;
    }

    /// Adds the gradient, and returns the loss.
    double backpropagate(GcnModel<Scalar>& model, Workspace& workspace) {
        Matrix<Scalar> logits = forward(model, Scales::own, workspace);
        const double loss = cross_entropy(view(logits), classes_);
        model.output.backward(pooled_, logits, pooled_, workspace);
        const Scratch<Scalar> gradient(workspace, mixing_.rows(), pooled_.cols());
        const Scratch<Scalar> mixed(workspace, mixing_.rows(), pooled_.cols());
        set_zero(gradient, workspace);
        for (Index k = 0; k < pooled_.size(); ++k) {
            if (winners_[k] >= 0) gradient(winners_[k], k % pooled_.cols()) = pooled_.data()[k];
        }
        for (Index l = std::ssize(layers_) - 1; l >= 0; --l) {
            relu_backward(layers_[l].output, gradient, workspace);
            model.norms[l].backward(layers_[l].mixed, layers_[l].scales, gradient, workspace);
            mixing_.multiply(gradient, mixed, workspace);
            Parameter<Scalar>& weight = model.convolutions[l].weight;
            if (l > 0) {
                weight.add_gradient(cross_product<Scalar>(layers_[l - 1].output, mixed, workspace).data());
                multiply(mixed, transposed<Scalar>(view(weight.value)), gradient, workspace);
            } else {
                for (Index u = 0; u < mixed.rows(); ++u)
                    axpy(Scalar{1}, mixed.row(u), view(weight.gradient).row(inputs_[u]), mixed.cols());
            }
        }
        return loss;
    }

private:
    enum class Scales : std::uint8_t { own, stored };

    struct Layer {
        Matrix<Scalar> mixed;
        ColumnScales scales;
        Matrix<Scalar> output;
    };

    /// The convolutions' biases stay zero, since normalisation would cancel them.
    Matrix<Scalar> forward(const GcnModel<Scalar>& model, Scales which, Workspace& workspace) {
        const Index width = model.output.inputs();
        layers_.resize(model.convolutions.size());
        for (std::size_t l = 0; l < layers_.size(); ++l) {
            auto& [mixed, scales, output] = layers_[l];
            const Matrix<Scalar>& weight = model.convolutions[l].weight.value;
            mixed.resize(mixing_.rows(), width);
            output.resize(mixing_.rows(), width);
            l == 0 ? gather_rows(view(weight), inputs_, view(output))
                   : multiply(layers_[l - 1].output, weight, view(output), workspace);
            mixing_.multiply(output, mixed, workspace);
            scales = which == Scales::own ? ColumnScales::of<Scalar>(mixed, workspace) : model.norms[l].running;
            model.norms[l].forward(mixed, scales, output, workspace);
            relu(view(output), workspace);
        }
        pooled_.setZero(std::ssize(classes_), width);
        winners_.assign(pooled_.size(), -1);
        for (Index g = 0; g < pooled_.rows(); ++g) {
            Scalar* const largest = view(pooled_).row(g);
            Node* const winner = &winners_[g * width];
            for (Node u = starts_[g], end = starts_[g + 1]; u < end; ++u) {
                const Scalar* const row = view(layers_.back().output).row(u);
                for (Index j = 0; j < width; ++j) {
                    winner[j] = row[j] > largest[j] ? u : winner[j];
                    largest[j] = std::max(largest[j], row[j]);
                }
            }
        }
        Matrix<Scalar> logits(pooled_.rows(), model.output.outputs());
        model.output.forward(pooled_, logits, workspace);
        return logits;
    }

    CompressedRows<Scalar> mixing_;
    std::vector<Node> inputs_;
    std::vector<Node> starts_{0};
    std::vector<Node> classes_;
    std::vector<Layer> layers_;
    Matrix<Scalar> pooled_;
    std::vector<Node> winners_;
};

template <Real Scalar>
GcnModel<Scalar> untrained_gcn(const GraphSet& set, const GcnOptions& options, Random& random) {
    GcnModel<Scalar> model{.node_labels = labels_in(set.graphs), .classes = distinct(set.classes)};
    for (int l = 0; l < options.layers; ++l) {
        model.convolutions.emplace_back(l == 0 ? std::ssize(model.node_labels) : options.width, options.width, random)
            .bias.value.setZero();
        model.norms.emplace_back(options.width);
    }
    model.output = Linear<Scalar>(options.width, std::ssize(model.classes), random);
    return model;
}

template <Real Scalar>
std::vector<Parameter<Scalar>*> parameters_of(GcnModel<Scalar>& model) {
    std::vector<Parameter<Scalar>*> all{&model.output.weight, &model.output.bias};
    for (std::size_t l = 0; l < model.norms.size(); ++l)
        all.insert(all.end(), {&model.convolutions[l].weight, &model.norms[l].weight, &model.norms[l].bias});
    return all;
}

}  // namespace detail

[[nodiscard]] inline GcnTraining train_gcn(const GraphSet& set, const GcnOptions& options = {}) {
    constexpr Index batch_size = 64;
    require(set.classes.size() == set.graphs.size(), "training needs a class for each of the ", set.graphs.size(),
            " graphs, but there are ", set.classes.size());
    require(distinct(set.classes).size() > 1, "training needs graphs of at least two classes");
    require(std::ranges::none_of(set.graphs, [](const LabelledGraph& graph) { return graph.size() == 0; }),
            "a graph to train on has no nodes");
    require(options.layers >= 1 && options.width >= 1 && options.epochs >= 1 && options.learning_rate > 0 &&
                options.held_out >= 0 && options.held_out < 0.5,
            "layers, width, epochs and the learning rate must be positive, and held_out from 0 to below 0.5");
    Workspace workspace(1);  // A batch is too small to share.
    Random random(options.seed);
    GcnModel<float> model = detail::untrained_gcn<float>(set, options, random);
    Adam<float> adam(detail::parameters_of(model));

    const std::vector<Node> order = random.permutation(std::ssize(set.graphs));
    const auto held = static_cast<Index>(options.held_out * static_cast<double>(order.size()));
    std::vector<Node> train(order.begin() + 2 * held, order.end());
    detail::GcnBatch<float> validation(set, std::span(order).first(held), model);
    detail::GcnBatch<float> calibration(set, std::span(train).first(std::min(std::ssize(train), 8 * batch_size)),
                                        model);
    const Index batches = ceil_div(std::ssize(train), batch_size);
    GcnTraining result;
    for (int epoch = 0; epoch < options.epochs; ++epoch) {
        const double done = static_cast<double>(epoch) / options.epochs;
        report(options.progress, "training the classifier", done);
        random.shuffle(train);
        for (Index b = 0; b < batches; ++b) {
            const std::span<const Node> chosen(train.begin() + b * std::ssize(train) / batches,
                                               train.begin() + (b + 1) * std::ssize(train) / batches);
            detail::GcnBatch<float>(set, chosen, model).backpropagate(model, workspace);
            adam.step(options.learning_rate * (1 - done), 1e-4);
        }
        calibration.calibrate(model, workspace);
        const double accuracy = held > 0 ? validation.accuracy(model, workspace) : NAN;
        if (!(accuracy < result.validation_accuracy)) result = {.model = model, .validation_accuracy = accuracy};
    }
    if (held > 0) {
        result.test_accuracy =
            detail::GcnBatch<float>(set, std::span(order).subspan(held, held), model).accuracy(result.model, workspace);
    }
    return result;
}

}  // namespace meander
