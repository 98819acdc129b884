#pragma once

#include <meander/anomaly/wavelet_model.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/linalg/detail/model_checks.hpp>

namespace meander::detail {

MEANDER_API void require_valid(const WaveletModel& model) {
    const WaveletNetwork<float>& network = model.network;
    require(!network.filters.empty(), "the model is not trained");
    require_valid(model.scaling);
    const Index features = std::ssize(model.scaling.factors);
    const Index width = network.layers[0].outputs();
    require_model(!network.filters[0].empty(), "a filter is empty");
    for (const Filter& filter : network.filters)
        require_length(filter, std::ssize(network.filters[0]), "filter coefficients");
    require_valid(network.layers[0], features, width);
    require_valid(network.layers[1], width, width);
    require_valid(network.layers[2], width * std::ssize(network.filters), width);
    require_valid(network.layers[3], width, 2);
    require_shape(network.hints.value, anomaly_counts, width, "surprise weights");
    require_valid(model.trees, features, 2);
}

}  // namespace meander::detail
