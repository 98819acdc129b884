/// The graph classifier of GCFExplainer's paper: graph convolutions (Kipf and Welling, 2017) with batch normalisation,
/// the maximum over the nodes, and a linear layer. This header applies a model; gcn_training.hpp makes one.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <meander/explain/detail/one_hot.hpp>
#include <meander/nn/layers.hpp>

namespace meander {

template <Real Scalar>
struct GcnModel {
    /// What each input stands for.
    std::vector<Label> node_labels{};
    /// What each output stands for.
    std::vector<Label> classes{};
    /// The bias of a convolution is added after the neighbours are summed.
    std::vector<detail::Linear<Scalar>> convolutions{};
    std::vector<detail::BatchNorm<Scalar>> norms{};
    detail::Linear<Scalar> output{};
};

namespace detail {

/// 1 / sqrt(degree + 1) for each node.
template <Real Scalar>
void convolution_scales(const LabelledGraph& graph, Scalar* scales) {
    for (Node u = 0; u < graph.size(); ++u) scales[u] = 1 / std::sqrt(static_cast<Scalar>(graph.degree(u) + 1));
}

/// out = finish(D^-1/2 (A + I) D^-1/2 in), a register at a time. The matrix is symmetric, so this is the backward pass
/// too.
template <Real Scalar, std::invocable<Simd<Scalar>, Index> Finish>
void convolve(const LabelledGraph& graph, const Scalar* scales, ConstView<Scalar> in, View<Scalar> out,
              const Finish& finish) {
    for (Node u = 0; u < graph.size(); ++u) {
        for_lanes<Scalar>(in.cols(), [&]<class V>(V, Index j) {
            V sum = V::all(scales[u]) * V::load(&in(u, j));
            for (const Node v : graph.neighbors(u)) sum = madd(V::all(scales[v]), V::load(&in(v, j)), sum);
            finish(V::all(scales[u]) * sum, j).store(&out(u, j));
        });
    }
}

}  // namespace detail

/// The probability of one class. Normalisation is folded into the weights, which are padded to whole registers.
class GcnClassifier {
public:
    static constexpr bool concurrent = true;

    GcnClassifier(const GcnModel<float>& model, Label desired)
        : node_labels_(model.node_labels),
          output_(model.output),
          desired_(std::find(model.classes.begin(), model.classes.end(), desired) - model.classes.begin()) {
        require(desired_ < std::ssize(model.classes), "the classifier has no class ", desired, ", only ",
                joined(model.classes));
        for (const detail::Linear<float>& layer : model.convolutions)
            width_ = std::max(width_, detail::round_up(layer.outputs(), detail::Simd<float>::width));
        for (std::size_t l = 0; l < model.convolutions.size(); ++l) {
            const detail::Linear<float>& layer = model.convolutions[l];
            Matrix<float>& folded = layers_.emplace_back();
            folded.setZero(layer.inputs() + 1, width_);
            for (Index j = 0; j < layer.outputs(); ++j) {
                const auto [gain, shift] = model.norms[l].affine(model.norms[l].running, j);
                for (Index i = 0; i < layer.inputs(); ++i)
                    folded(i, j) = static_cast<float>(gain * layer.weight.value(i, j));
                folded(layer.inputs(), j) = static_cast<float>(gain * layer.bias.value(0, j) + shift);
            }
        }
    }

    [[nodiscard]] const std::vector<Label>& node_labels() const { return node_labels_; }

    [[nodiscard]] double operator()(const LabelledGraph& graph) const { return probabilities(graph)[desired_]; }

    /// Of each of the model's classes.
    [[nodiscard]] std::vector<double> probabilities(const LabelledGraph& graph) const {
        const Index size = graph.size();
        const detail::Buffer<float> memory((2 * width_ + 1) * size);
        const View<float> hidden(memory.data(), size, width_);
        const View<float> sent(hidden.row(size), size, width_);
        float* const scales = sent.row(size);
        detail::convolution_scales(graph, scales);
        for (Node u = 0; u < size; ++u) {
            const Index input = detail::one_hot_position(node_labels_, graph.label(u), "the classifier");
            std::copy_n(view(layers_[0]).row(input), width_, sent.row(u));
        }
        for (std::size_t l = 0; l < layers_.size(); ++l) {
            const View<const float> layer = layers_[l];
            const Index inputs = layer.rows() - 1;
            if (l > 0)
                detail::gemm<false>(hidden.left_cols(inputs), layer.middle_rows(0, inputs), sent, Update::assign);
            detail::convolve(graph, scales, sent, hidden,
                             [&]<class V>(V sum, Index j) { return max(sum + V::load(&layer(inputs, j)), V::all(0)); });
        }
        std::vector<double> logits(output_.bias.value.data(), output_.bias.value.data() + output_.outputs());
        for (Index j = 0; j < output_.inputs(); ++j) {
            double largest = 0;
            for (Node u = 0; u < size; ++u) largest = std::max<double>(largest, hidden(u, j));
            for (Index c = 0; c < output_.outputs(); ++c) logits[c] += largest * output_.weight.value(j, c);
        }
        detail::softmax(std::span(logits));
        return logits;
    }

private:
    std::vector<Label> node_labels_;
    detail::Linear<float> output_;
    Index desired_;
    Index width_ = 0;
    /// The last row of each is its bias.
    std::vector<Matrix<float>> layers_;
};

/// The likeliest class of each graph.
[[nodiscard]] inline std::vector<Label> classify(const GcnModel<float>& model, std::span<const LabelledGraph> graphs,
                                                 int threads = 0) {
    require(!model.classes.empty(), "the model is not trained");
    const GcnClassifier classifier(model, model.classes[0]);
    std::vector<Label> classes(graphs.size());
    Workspace(threads).for_ranges(std::ssize(graphs), 64, [&](Index begin, Index end) {
        for (Index g = begin; g < end; ++g) {
            const std::vector<double> probabilities = classifier.probabilities(graphs[g]);
            classes[g] = model.classes[std::ranges::max_element(probabilities) - probabilities.begin()];
        }
    });
    return classes;
}

}  // namespace meander
