#pragma once

#include <meander/classify/diffusion_model.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/learn/detail/feature_input.hpp>
#include <meander/linalg/detail/model_checks.hpp>

namespace meander::detail {

MEANDER_API void require_valid(const DiffusionModel& model) {
    require(model.classes.size() > 0, "the model is not trained");
    require_valid(model.scaling);
    const DiffusionNetwork<float>& network = model.network;
    const Index features = std::ssize(model.scaling.factors);
    const Index channels = network.projection.value.cols();
    const Index hops = network.hops.value.cols();
    require_model(hops > 1, "it has no hops");
    require_shape(network.projection.value, features, channels, "projection");
    require_shape(network.hops.value, 1, hops, "hop weights");
    require_shape(network.bias.value, 1, channels, "bias");
    require_valid(network.output, channels, model.classes.size());
    if (network.diffusion == Diffusion::mlp) {
        require_valid(network.mixer_hidden, hops, network.mixer_hidden.outputs());
        require_valid(network.mixer_output, network.mixer_hidden.outputs(), 1);
    }
    require_valid(model.trees, features, model.classes.size());
}

}  // namespace meander::detail
