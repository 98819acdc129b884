#pragma once

#include <tuple>
#include <utility>

#include <meander/anomaly/detect.hpp>
#include <meander/anomaly/model_file.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/embed/embedding.hpp>
#include <meander/learn/detail/feature_file.hpp>
#include <meander/learn/detail/layer_file.hpp>

namespace meander {

MEANDER_API std::string ModelFormat<WaveletModel>::bytes(const WaveletModel& model) {
    detail::require_valid(model);
    detail::ModelWriter file("wavelet", model.choices);
    detail::write_scaling(file, "features", model.scaling);
    file.add("hints", view(model.network.hints.value));
    for (std::size_t b = 0; b < model.network.filters.size(); ++b)
        file.add(detail::concat("filters.", b), model.network.filters[b]);
    for (std::size_t l = 0; l < model.network.layers.size(); ++l)
        detail::write_layer(file, detail::concat("layers.", l), model.network.layers[l]);
    detail::write_trees(file, "trees", model.trees);
    file.set("prior", model.prior);
    file.set("largest", model.largest);
    return file.bytes();
}

MEANDER_API WaveletModel ModelFormat<WaveletModel>::parse(const detail::ModelReader& file) {
    file.require_kind("wavelet", "anomaly detector");
    WaveletModel model{.scaling = detail::read_scaling(file, "features"), .choices = file.choices()};
    detail::WaveletNetwork<float>& network = model.network;
    const Index terms = file.tensor("filters.0", {-1}).shape[0];
    for (int b = 0; file.has(detail::concat("filters.", b)); ++b)
        network.filters.push_back(file.array<double>(detail::concat("filters.", b), terms));
    network.layers[0] = detail::read_linear(file, "layers.0", std::ssize(model.scaling.factors));
    const Index width = network.layers[0].outputs();
    network.layers[1] = detail::read_linear(file, "layers.1", width, width);
    network.layers[2] = detail::read_linear(file, "layers.2", width * std::ssize(network.filters), width);
    network.layers[3] = detail::read_linear(file, "layers.3", width, 2);
    network.hints = detail::read_parameter(file, "hints", detail::anomaly_counts, width);
    if (file.has("prior"))
        std::tie(model.prior, model.largest) = std::pair(file.number("prior"), file.number("largest"));
    model.trees = detail::read_trees(file, "trees", std::ssize(model.scaling.factors), 2);
    return model;
}

}  // namespace meander
