/// Diffusion networks in safetensors files. Needs nlohmann/json.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <string>

#include <meander/classify/diffusion_model.hpp>
#include <meander/nn/feature_file.hpp>

namespace meander {

template <>
struct ModelFormat<DiffusionModel> {
    static std::string bytes(const DiffusionModel& model) {
        const detail::DiffusionNetwork<float>& network = model.network;
        detail::ModelWriter file("diffusion", model.choices);
        file.set("diffusion", name_of(network.diffusion));
        file.add("classes", model.classes);
        detail::write_scaling(file, "features", model.scaling);
        file.add("projection", network.projection);
        file.add("hops", network.hops);
        file.add("bias", network.bias);
        file.add("output", network.output);
        if (network.diffusion == Diffusion::mlp) {
            file.add("mixer_hidden", network.mixer_hidden);
            file.add("mixer_output", network.mixer_output);
        }
        detail::write_trees(file, "trees", model.trees);
        return file.bytes();
    }

    static DiffusionModel parse(const detail::ModelReader& file) {
        file.require_kind("diffusion", "node classifier");
        DiffusionModel model{.classes = file.names("classes"),
                             .scaling = detail::read_scaling(file, "features"),
                             .network = {.diffusion = file.setting<Diffusion>("diffusion")},
                             .choices = file.choices()};
        detail::DiffusionNetwork<float>& network = model.network;
        network.projection = file.parameter("projection", std::ssize(model.scaling.factors), -1);
        network.hops = file.parameter("hops", 1, -1);
        network.bias = file.parameter("bias", 1, network.projection.value.cols());
        network.output = file.linear("output", network.projection.value.cols(), model.classes.size());
        if (network.diffusion == Diffusion::mlp) {
            network.mixer_hidden = file.linear("mixer_hidden", network.hops.value.cols());
            network.mixer_output = file.linear("mixer_output", network.mixer_hidden.outputs(), 1);
        }
        model.trees = detail::read_trees(file, "trees", std::ssize(model.scaling.factors), model.classes.size());
        return model;
    }
};

[[nodiscard]] inline DiffusionModel load_diffusion_model(const std::filesystem::path& path) {
    return load_model<DiffusionModel>(path);
}

}  // namespace meander
