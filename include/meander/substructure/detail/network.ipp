#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include <meander/core/options.hpp>
#include <meander/linalg/detail/model_checks.hpp>
#include <meander/substructure/detail/one_hot.hpp>
#include <meander/substructure/network.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API Stage Stage::of(const Linear<float>& layer, Mixing mixing) {
    require_valid(layer, layer.inputs(), layer.outputs());
    Stage stage{.outputs = layer.outputs(), .mixing = mixing};
    stage.weights.setZero(layer.inputs() + 1, round_up(layer.outputs(), 16));
    for (Index j = 0; j < layer.outputs(); ++j) {
        for (Index i = 0; i <= layer.inputs(); ++i)
            stage.weights(i, j) = i < layer.inputs() ? layer.weight.value(i, j) : layer.bias.value(0, j);
    }
    return stage;
}

MEANDER_API void add_norm(std::vector<Stage>& stages, const BatchNorm<float>& norm) {
    require_valid(norm, stages.back().outputs);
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

MEANDER_API void require_valid(const GraphNetwork& network) {
    network.require_connected();
    for (const std::vector<Stage>* stages : {&network.body, &network.head}) {
        for (const Stage& stage : *stages) require_finite(view(stage.weights), "the model's weights");
    }
}

}  // namespace detail

MEANDER_API std::vector<double> GraphNetwork::probabilities(const LabelledGraph& graph) const {
    require_connected();
    detail::require(graph.size() > 0, "a graph to classify has no nodes");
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
            detail::gemm<false>(state.left_cols(stage.inputs()), weights.middle_rows(0, stage.inputs()), part(spare),
                                Update::assign);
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

MEANDER_API void GraphNetwork::require_connected() const {
    detail::require(!body.empty() && !head.empty(), "the model is not trained");
    Index width = std::ssize(node_labels);
    for (const std::vector<detail::Stage>* stages : {&body, &head}) {
        for (const detail::Stage& stage : *stages) {
            detail::require_model(stage.inputs() == width && stage.outputs > 0 &&
                                      stage.outputs <= stage.weights.cols() &&
                                      (stages == &body || stage.mixing == detail::Mixing::none),
                                  "its layers do not fit together");
            width = stage.outputs;
        }
    }
    detail::require_model(width == std::ssize(classes), "it needs an output for each class");
}

MEANDER_API void GraphNetwork::pool(View<float> rows) const {
    for (Index u = 1; u < rows.rows(); ++u) {
        detail::for_lanes<float>(rows.cols(), [&]<class V>(detail::Lanes<V>, Index j) {
            const V so_far = V::load(&rows(0, j));
            const V next = V::load(&rows(u, j));
            (pooling == Pooling::max ? max(so_far, next) : so_far + next).store(&rows(0, j));
        });
    }
    for (Index j = 0; pooling == Pooling::mean && j < rows.cols(); ++j) rows(0, j) /= static_cast<float>(rows.rows());
}

}  // namespace meander
