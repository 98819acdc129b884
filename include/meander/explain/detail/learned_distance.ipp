#pragma once

#include <algorithm>
#include <utility>

#include <meander/explain/detail/matching.hpp>
#include <meander/explain/learned_distance.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/linalg/detail/model_checks.hpp>
#include <meander/substructure/detail/one_hot.hpp>

namespace meander {

MEANDER_API std::vector<float> LearnedDistance::embed(const LabelledGraph& graph) const {
    const Index size = graph.size();
    const Index width = input.outputs();
    require_connected();
    Workspace workspace(1);
    const detail::Scratch<float> memory(workspace, 4 * size, width);
    const View<float> state = memory.middle_rows(0, size);
    const View<float> residual = memory.middle_rows(size, size);
    const View<float> mixed = memory.middle_rows(2 * size, size);
    const View<float> inner = memory.middle_rows(3 * size, size);
    std::vector<float> sums(hidden.inputs());
    const auto pool = [&](std::size_t stage) {
        for (Node u = 0; u < size; ++u) detail::axpy(1.0F, state.row(u), &sums[stage * width], width);
    };
    for (Node u = 0; u < size; ++u) {
        const Index position = detail::one_hot_position(node_labels, graph.label(u), "the learned distance");
        std::copy_n(input.bias.value.data(), width, state.row(u));
        detail::axpy(1.0F, view(input.weight.value).row(position), state.row(u), width);
    }
    copy(state, residual, workspace);
    pool(0);
    for (std::size_t l = 0; l < layers.size(); ++l) {
        for (Node u = 0; u < size; ++u) {
            detail::for_lanes<float>(width, [&]<class V>(detail::Lanes<V>, Index j) {
                V sum = V::all(layers[l].own_weight) * V::load(&state(u, j));
                for (const Node v : graph.neighbors(u)) sum = sum + V::load(&state(v, j));
                sum.store(&mixed(u, j));
            });
        }
        layers[l].first.forward(mixed, inner, workspace);
        detail::relu(inner, workspace);
        layers[l].second.forward(inner, state, workspace);
        if (l % 2 == 1) {
            combine(1, state, 1, residual, residual, workspace);
            copy(residual, state, workspace);
        }
        detail::relu(state, workspace);
        pool(l + 1);
    }
    std::vector<float> units = times(sums, hidden);
    for (float& unit : units) unit = std::max(unit, 0.0F);
    return times(units, output);
}

MEANDER_API double LearnedDistance::operator()(const LabelledGraph& a, const LabelledGraph& b) const {
    return detail::normalized(between(embed(a), embed(b)), a.elements() + b.elements());
}

MEANDER_API detail::Measure LearnedDistance::against(std::span<const LabelledGraph> graphs) const {
    std::vector<std::vector<float>> vectors;
    for (const LabelledGraph& graph : graphs) vectors.push_back(embed(graph));
    return [this, graphs, vectors = std::move(vectors)](const LabelledGraph& graph, std::span<const Node> chosen,
                                                        std::span<double> distances) {
        const std::vector<float> own = embed(graph);
        for (std::size_t k = 0; k < chosen.size(); ++k) {
            distances[k] =
                detail::normalized(between(own, vectors[chosen[k]]), graph.elements() + graphs[chosen[k]].elements());
        }
    };
}

MEANDER_API void LearnedDistance::require_connected() const {
    const Index width = input.outputs();
    const auto fits = [](const detail::Linear<float>& layer, Index inputs, Index outputs) {
        return layer.inputs() == inputs && layer.outputs() == outputs && layer.bias.value.size() == outputs;
    };
    bool sound = fits(input, std::ssize(node_labels), width) &&
                 fits(hidden, width * (std::ssize(layers) + 1), hidden.outputs()) &&
                 fits(output, hidden.outputs(), output.outputs());
    for (const Layer& layer : layers)
        sound = sound && fits(layer.first, width, width) && fits(layer.second, width, width);
    detail::require_model(sound, "its layers do not fit together");
}

MEANDER_API std::vector<float> LearnedDistance::times(const std::vector<float>& row,
                                                      const detail::Linear<float>& layer) {
    std::vector<float> result(layer.bias.value.data(), layer.bias.value.data() + layer.outputs());
    for (Index i = 0; i < layer.inputs(); ++i)
        detail::axpy(row[i], view(layer.weight.value).row(i), result.data(), layer.outputs());
    return result;
}

MEANDER_API double LearnedDistance::between(const std::vector<float>& a, const std::vector<float>& b) {
    using Vector = Eigen::Map<const Eigen::VectorXf>;
    return (Vector(a.data(), std::ssize(a)) - Vector(b.data(), std::ssize(b))).norm();
}

}  // namespace meander
