#pragma once

#include <meander/classify/model_file.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/learn/detail/feature_file.hpp>
#include <meander/learn/detail/layer_file.hpp>

namespace meander {

MEANDER_API std::string ModelFormat<DiffusionModel>::bytes(const DiffusionModel& model) {
    const detail::DiffusionNetwork<float>& network = model.network;
    detail::require_valid(model);
    detail::ModelWriter file("diffusion", model.choices);
    file.set("diffusion", name_of(network.diffusion));
    file.add_names("classes", model.classes);
    detail::write_scaling(file, "features", model.scaling);
    file.add("projection", view(network.projection.value));
    file.add("hops", view(network.hops.value));
    file.add("bias", view(network.bias.value));
    detail::write_layer(file, "output", network.output);
    if (network.diffusion == Diffusion::mlp) {
        detail::write_layer(file, "mixer_hidden", network.mixer_hidden);
        detail::write_layer(file, "mixer_output", network.mixer_output);
    }
    detail::write_trees(file, "trees", model.trees);
    return file.bytes();
}

MEANDER_API DiffusionModel ModelFormat<DiffusionModel>::parse(const detail::ModelReader& file) {
    file.require_kind("diffusion", "node classifier");
    DiffusionModel model{.classes = file.names("classes"),
                         .scaling = detail::read_scaling(file, "features"),
                         .network = {.diffusion = file.setting<Diffusion>("diffusion")},
                         .choices = file.choices()};
    detail::DiffusionNetwork<float>& network = model.network;
    network.projection = detail::read_parameter(file, "projection", std::ssize(model.scaling.factors), -1);
    network.hops = detail::read_parameter(file, "hops", 1, -1);
    network.bias = detail::read_parameter(file, "bias", 1, network.projection.value.cols());
    network.output = detail::read_linear(file, "output", network.projection.value.cols(), model.classes.size());
    if (network.diffusion == Diffusion::mlp) {
        network.mixer_hidden = detail::read_linear(file, "mixer_hidden", network.hops.value.cols());
        network.mixer_output = detail::read_linear(file, "mixer_output", network.mixer_hidden.outputs(), 1);
    }
    model.trees = detail::read_trees(file, "trees", std::ssize(model.scaling.factors), model.classes.size());
    detail::require_valid(model);
    return model;
}

}  // namespace meander
