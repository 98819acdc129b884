/// A GCN on a batch of graphs, forwards and backwards.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/core/options.hpp>
#include <meander/core/progress.hpp>
#include <meander/learn/detail/cross_entropy.hpp>
#include <meander/learn/detail/training.hpp>
#include <meander/substructure/detail/one_hot.hpp>
#include <meander/substructure/gcn.hpp>

namespace meander::detail {

/// Some graphs of a set as one, and the training passes of a model over them. It borrows the set.
template <Real Scalar>
class GcnBatch {
public:
    GcnBatch(const GraphSet& set, std::span<const Node> chosen, const GcnModel<Scalar>& model) {
        for (const Node g : chosen) {
            const LabelledGraph& graph = set.graphs[g];
            const Node first = starts_.back();
            graphs_.push_back(&graph);
            scales_.resize(first + graph.size());
            convolution_scales(graph, &scales_[first]);
            for (const Label label : graph.labels())
                inputs_.push_back(static_cast<Node>(one_hot_position(model.node_labels, label, "the classifier")));
            starts_.push_back(first + graph.size());
            classes_.push_back(
                static_cast<Node>(std::ranges::find(model.classes, set.classes[g]) - model.classes.begin()));
        }
    }

    /// Stores these graphs' scales in the model. Running averages would lag behind the weights on a small set, whose
    /// epochs are a batch or two.
    void calibrate(GcnModel<Scalar>& model, Workspace& workspace) {
        forward(model, workspace);
        for (std::size_t l = 0; l < layers_.size(); ++l) model.norms[l].running = layers_[l].scales;
    }

    /// Adds the gradient, and returns the loss.
    double backpropagate(GcnModel<Scalar>& model, Workspace& workspace) {
        Matrix<Scalar> logits = forward(model, workspace);
        const double loss = cross_entropy(view(logits), classes_);
        model.output.backward(pooled_, logits, pooled_, workspace);
        const Scratch<Scalar> gradient(workspace, std::ssize(inputs_), pooled_.cols());
        const Scratch<Scalar> mixed(workspace, std::ssize(inputs_), pooled_.cols());
        set_zero(gradient, workspace);
        for (Index k = 0; k < pooled_.size(); ++k) {
            if (winners_[k] >= 0) gradient(winners_[k], k % pooled_.cols()) = pooled_.data()[k];
        }
        for (Index l = std::ssize(layers_) - 1; l >= 0; --l) {
            relu_backward(layers_[l].output, gradient, workspace);
            model.norms[l].backward(layers_[l].mixed, layers_[l].scales, gradient, workspace);
            mix(gradient, mixed);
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
    struct Layer {
        Matrix<Scalar> mixed;
        ColumnScales scales;
        Matrix<Scalar> output;
    };

    void mix(View<const Scalar> in, View<Scalar> out) const {
        for (std::size_t g = 0; g < graphs_.size(); ++g) {
            convolve(*graphs_[g], &scales_[starts_[g]], Scalar{1}, in.middle_rows(starts_[g], graphs_[g]->size()),
                     out.middle_rows(starts_[g], graphs_[g]->size()));
        }
    }

    /// The convolutions' biases stay zero, since normalisation would cancel them.
    Matrix<Scalar> forward(const GcnModel<Scalar>& model, Workspace& workspace) {
        const Index width = model.output.inputs();
        layers_.resize(model.convolutions.size());
        for (std::size_t l = 0; l < layers_.size(); ++l) {
            auto& [mixed, scales, output] = layers_[l];
            const Matrix<Scalar>& weight = model.convolutions[l].weight.value;
            mixed.resize(std::ssize(inputs_), width);
            output.resize(std::ssize(inputs_), width);
            l == 0 ? gather_rows(view(weight), inputs_, view(output))
                   : multiply(layers_[l - 1].output, weight, view(output), workspace);
            mix(output, mixed);
            scales = ColumnScales::of<Scalar>(mixed, workspace);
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

    std::vector<const LabelledGraph*> graphs_;
    std::vector<Scalar> scales_;
    std::vector<Node> inputs_;
    std::vector<Node> starts_{0};
    std::vector<Node> classes_;
    std::vector<Layer> layers_;
    Matrix<Scalar> pooled_;
    std::vector<Node> winners_;
};

template <Real Scalar>
GcnModel<Scalar> untrained_gcn(const GraphSet& set, Index layers, Index width, Random& random) {
    GcnModel<Scalar> model{.node_labels = labels_in(set.graphs), .classes = distinct(set.classes)};
    for (int l = 0; l < layers; ++l) {
        model.convolutions.emplace_back(l == 0 ? std::ssize(model.node_labels) : width, width, random)
            .bias.value.setZero();
        model.norms.emplace_back(width);
    }
    model.output = Linear<Scalar>(width, std::ssize(model.classes), random);
    return model;
}

template <Real Scalar>
std::vector<Parameter<Scalar>*> parameters_of(GcnModel<Scalar>& model) {
    std::vector<Parameter<Scalar>*> all{&model.output.weight, &model.output.bias};
    for (std::size_t l = 0; l < model.norms.size(); ++l)
        all.insert(all.end(), {&model.convolutions[l].weight, &model.norms[l].weight, &model.norms[l].bias});
    return all;
}

}  // namespace meander::detail
