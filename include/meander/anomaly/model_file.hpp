/// Wavelet networks in safetensors files. Needs nlohmann/json.
#pragma once

#include <filesystem>
#include <string>

#include <meander/anomaly/wavelet_network.hpp>
#include <meander/nn/feature_file.hpp>

namespace meander {

template <>
struct ModelFormat<WaveletModel> {
    static std::string bytes(const WaveletModel& model) {
        detail::ModelWriter file("wavelet", model.choices);
        detail::write_scaling(file, "features", model.scaling);
        file.add("hints", model.network.hints);
        for (std::size_t b = 0; b < model.network.filters.size(); ++b)
            file.add(concat("filters.", b), model.network.filters[b]);
        for (std::size_t l = 0; l < model.network.layers.size(); ++l)
            file.add(concat("layers.", l), model.network.layers[l]);
        detail::write_trees(file, "trees", model.trees);
        file.set("prior", model.prior);
        file.set("largest", model.largest);
        return file.bytes();
    }

    static WaveletModel parse(const detail::ModelReader& file) {
        file.require_kind("wavelet", "anomaly detector");
        WaveletModel model{.scaling = detail::read_scaling(file, "features"), .choices = file.choices()};
        detail::WaveletNetwork<float>& network = model.network;
        const Index terms = file.tensor("filters.0", {-1}).shape[0];
        for (int b = 0; file.has(concat("filters.", b)); ++b)
            network.filters.push_back(file.tensor(concat("filters.", b), {terms}).values);
        network.layers[0] = file.linear("layers.0", std::ssize(model.scaling.factors));
        const Index width = network.layers[0].outputs();
        network.layers[1] = file.linear("layers.1", width, width);
        network.layers[2] = file.linear("layers.2", width * std::ssize(network.filters), width);
        network.layers[3] = file.linear("layers.3", width, 2);
        network.hints = file.parameter("hints", detail::anomaly_counts, width);
        if (file.has("prior"))
            std::tie(model.prior, model.largest) = std::pair(file.number("prior"), file.number("largest"));
        model.trees = detail::read_trees(file, "trees", std::ssize(model.scaling.factors), 2);
        return model;
    }
};

[[nodiscard]] inline WaveletModel load_wavelet_model(const std::filesystem::path& path) {
    return load_model<WaveletModel>(path);
}

}  // namespace meander
