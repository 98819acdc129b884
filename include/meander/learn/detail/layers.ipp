#pragma once

#include <meander/learn/detail/layers.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/linalg/detail/model_checks.hpp>

namespace meander::detail {

MEANDER_API void require_valid(const Linear<float>& layer, Index inputs, Index outputs) {
    require_model(inputs > 0 && outputs > 0, "a layer is empty");
    require_shape(layer.weight.value, inputs, outputs, "layer's weights");
    require_shape(layer.bias.value, 1, outputs, "layer's bias");
}

MEANDER_API void require_valid(const BatchNorm<float>& layer, Index width) {
    require_shape(layer.weight.value, 1, width, "normalisation's weights");
    require_shape(layer.bias.value, 1, width, "normalisation's bias");
    require_length(layer.running.means, width, "running means");
    require_length(layer.running.variances, width, "running variances");
    require_model(std::ranges::all_of(layer.running.variances, [](double each) { return each >= 0; }),
                  "a variance is negative");
}

}  // namespace meander::detail
