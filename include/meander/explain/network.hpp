/// Applies a message-passing network to a small graph: GCN (Kipf and Welling, 2017) or GIN (Xu et al., 2019) layers,
/// pooling over the nodes, and dense layers. Each is an affine stage, with any normalisation folded in.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include <meander/core/options.hpp>
#include <meander/explain/detail/one_hot.hpp>
#include <meander/nn/layers.hpp>

namespace meander {

enum class Pooling : std::uint8_t { max, mean, sum };

constexpr std::array<std::string_view, 3> names_of(Pooling) { return {"max", "mean", "sum"}; }

namespace detail {

/// 1 / sqrt(degree + 1) for each node.
template <Real Scalar>
void convolution_scales(const LabelledGraph& graph, Scalar* scales) {
    for (Node u = 0; u < graph.size(); ++u) scales[u] = 1 / std::sqrt(static_cast<Scalar>(graph.degree(u) + 1));
}

/// out = S (A + own I) S in, for the diagonal S of the scales. The matrix is symmetric, so this is the backward pass
/// too.
template <Real Scalar>
void convolve(const LabelledGraph& graph, const Scalar* scales, Scalar own, ConstView<Scalar> in, View<Scalar> out) {
    vectorized([&]<int Bytes>(Registers<Bytes>) MEANDER_KERNEL {
        for (Node u = 0; u < graph.size(); ++u) {
            for_lanes<Scalar, Bytes>(in.cols(), [&]<class V>(Lanes<V>, Index j) MEANDER_KERNEL {
                V sum = V::all(own * scales[u]) * V::load(&in(u, j));
                for (const Node v : graph.neighbors(u)) sum = madd(V::all(scales[v]), V::load(&in(v, j)), sum);
                (V::all(scales[u]) * sum).store(&out(u, j));
            });
        }
    });
}

enum class Mixing : std::uint8_t { none, gcn, gin };

constexpr std::array<std::string_view, 3> names_of(Mixing) { return {"none", "gcn", "gin"}; }

/// Multiplies by the weights, mixes over the neighbours, and adds the bias.
struct Stage {
    /// inputs x outputs, and then the bias as a last row. Columns of zeros pad it to whole registers.
    Matrix<float> weights{};
    Index outputs = 0;
    Mixing mixing = Mixing::none;
    /// The weight of a node beside its neighbours.
    float own = 1;
    bool relu = false;

    [[nodiscard]] Index inputs() const { return weights.rows() - 1; }

    [[nodiscard]] static Stage of(const Linear<float>& layer, Mixing mixing = Mixing::none) {
        Stage stage{.outputs = layer.outputs(), .mixing = mixing};
        stage.weights.setZero(layer.inputs() + 1, round_up(layer.outputs(), 16));
        for (Index j = 0; j < layer.outputs(); ++j) {
            for (Index i = 0; i <= layer.inputs(); ++i)
                stage.weights(i, j) = i < layer.inputs() ? layer.weight.value(i, j) : layer.bias.value(0, j);
        }
        return stage;
    }
};

/// Folds the normalisation into the last stage, or after a ReLU into a new one.
inline void add_norm(std::vector<Stage>& stages, const BatchNorm<float>& norm) {
    if (const Index width = stages.back().outputs; stages.back().relu) {
        stages.push_back({.weights = Matrix<float>::Zero(width + 1, round_up(width, 16)), .outputs = width});
        for (Index j = 0; j < width; ++j) stages.back().weights(j, j) = 1;
    }
    Stage& stage = stages.back();
    for (Index j = 0; j < stage.outputs; ++j) {
        const auto [gain, shift] = norm.affine(norm.running, j);
        for (Index i = 0; i <= stage.inputs(); ++i)
            stage.weights(i, j) = static_cast<float>(gain * stage.weights(i, j) + (i == stage.inputs() ? shift : 0));
    }
}

}  // namespace detail

/// Its input is each node's label, one-hot. It does not see edge labels.
struct GraphNetwork {
    /// What each input and each output stands for.
    std::vector<Label> node_labels{};
    std::vector<Label> classes{};
    /// Before the pooling, and after it.
    std::vector<detail::Stage> body{};
    Pooling pooling = Pooling::max;
    std::vector<detail::Stage> head{};

    /// Of each of the classes.
    [[nodiscard]] std::vector<double> probabilities(const LabelledGraph& graph) const {
        require(!body.empty() && !head.empty(), "the model is not trained");
        require(graph.size() > 0, "a graph to classify has no nodes");
        const Index size = graph.size();
        Index width = 0;
        for (const std::vector<detail::Stage>* stages : {&body, &head}) {
            for (const detail::Stage& stage : *stages) width = std::max(width, stage.weights.cols());
        }
        const detail::Buffer<float> memory((2 * width + 1) * size);
        View<float> state(memory.data(), size, width);
        View<float> spare(state.row(size), size, width);
        float* const scales = spare.row(size);
        body[0].mixing == detail::Mixing::gcn ? detail::convolution_scales(graph, scales)
                                              : std::fill(scales, scales + size, 1.0F);

        const auto run = [&](const detail::Stage& stage, Index rows) {
            const View<const float> weights = stage.weights;
            const auto part = [&](View<float> block) { return block.middle_rows(0, rows).left_cols(weights.cols()); };
            for (Node u = 0; &stage == body.data() && u < size; ++u) {
                const Index input = detail::one_hot_position(node_labels, graph.label(u), "the classifier");
                std::copy_n(weights.row(input), weights.cols(), spare.row(u));
            }
            if (&stage != body.data())
                detail::gemm<false>(state.left_cols(stage.inputs()), weights.middle_rows(0, stage.inputs()),
                                    part(spare), Update::assign);
            stage.mixing == detail::Mixing::none ? std::swap(state, spare)
                                                 : detail::convolve(graph, scales, stage.own, part(spare), part(state));
            const float floor = stage.relu ? 0 : std::numeric_limits<float>::lowest();
            for (Index u = 0; u < rows; ++u) {
                detail::for_lanes<float>(
                    stage.outputs,
                    [=, row = state.row(u), bias = weights.row(stage.inputs())]<class V>(detail::Lanes<V>, Index j) {
                        max(V::load(row + j) + V::load(bias + j), V::all(floor)).store(row + j);
                    });
            }
        };
        for (const detail::Stage& stage : body) run(stage, size);
        pool(state.left_cols(body.back().outputs));
        for (const detail::Stage& stage : head) run(stage, 1);
        std::vector<double> logits(state.row(0), state.row(0) + head.back().outputs);
        detail::softmax(std::span(logits));
        return logits;
    }

private:
    /// Into the first row.
    void pool(View<float> rows) const {
        for (Index u = 1; u < rows.rows(); ++u) {
            detail::for_lanes<float>(rows.cols(), [&]<class V>(detail::Lanes<V>, Index j) {
                const V so_far = V::load(&rows(0, j));
                const V next = V::load(&rows(u, j));
                (pooling == Pooling::max ? max(so_far, next) : so_far + next).store(&rows(0, j));
            });
        }
        for (Index j = 0; pooling == Pooling::mean && j < rows.cols(); ++j)
            rows(0, j) /= static_cast<float>(rows.rows());
    }
};

}  // namespace meander
