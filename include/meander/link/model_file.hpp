/// Saving and loading link models as safetensors. Needs nlohmann/json, so meander.hpp leaves it out.
#pragma once

#include <filesystem>
#include <string>
#include <variant>

#include <meander/link/gelato.hpp>
#include <meander/link/multiscale.hpp>
#include <meander/nn/model_file.hpp>

namespace meander {

using LinkModel = std::variant<GelatoModel, MultiscaleModel>;

/// The names are those of Gelato's authors, whose files load as they are.
[[nodiscard]] inline std::string model_bytes(const GelatoModel& model) {
    ModelWriter file("gelato");
    file.set("eta", model.settings.eta);
    file.set("alpha", model.settings.alpha);
    file.set("beta", model.settings.beta);
    file.set("self_loops", model.settings.self_loops ? "true" : "false");
    file.set("markov_time", model.network_alone ? 0 : 3);
    file.add("feature_factors", model.feature_factors);
    file.add("feature_names", model.feature_names);
    for (std::size_t k = 0; model.settings.needs_network() && k < 3; ++k) {
        file.add(concat("lins.", k), model.network.linear[k]);
        if (k < 2) file.add(concat("bns.", k), model.network.norm[k]);
    }
    return file.bytes();
}

[[nodiscard]] inline std::string model_bytes(const MultiscaleModel& model) {
    ModelWriter file("multiscale");
    file.add("input", model.network.input);
    file.add("hidden", model.network.hidden);
    file.add("output", model.network.output);
    return file.bytes();
}

namespace detail {

inline GelatoModel read_gelato(const ModelReader& file) {
    GelatoModel model{.settings = {.eta = file.number("eta"),
                                   .alpha = file.number("alpha"),
                                   .beta = file.number("beta"),
                                   .self_loops = lowercase(file.text("self_loops")) == "true"},
                      .network_alone = file.number("markov_time") == 0};
    if (!model.network_alone && file.number("markov_time") != 3)
        file.fail("is for the Markov time ", file.text("markov_time"), ", but Gelato's is 3");
    if (file.has("feature_factors")) model.feature_factors = file.tensor("feature_factors", {-1}).values;
    model.feature_names = file.column_names("feature_names", std::ssize(model.feature_factors));
    if (!model.settings.needs_network() && !model.network_alone) return model;

    EdgeNetwork<float>& network = model.network;
    if (model.feature_factors.empty())
        model.feature_factors.assign(file.tensor("lins.0.weight", {-1, -1}).shape[1] / 2, 1);
    network.linear[0] = file.linear("lins.0", 2 * std::ssize(model.feature_factors));
    network.linear[1] = file.linear("lins.1", network.units(), network.units());
    network.linear[2] = file.linear("lins.2", network.units(), 2);
    network.norm = {file.batch_norm("bns.0", network.units()), file.batch_norm("bns.1", network.units())};
    return model;
}

inline MultiscaleModel read_multiscale(const ModelReader& file) {
    const bool full = file.tensor("hidden.weight", {-1, -1}).shape[1] == MultiscaleFeatures::full_width;
    MultiscaleModel model;
    model.network.hidden =
        file.linear("hidden", full ? MultiscaleFeatures::full_width : MultiscaleFeatures::plain_width);
    model.network.input = file.batch_norm("input", model.network.hidden.inputs());
    model.network.output = file.linear("output", model.network.hidden.outputs(), 1);
    return model;
}

}  // namespace detail

[[nodiscard]] inline LinkModel parse_link_model(const Source& source) {
    const ModelReader file(source);
    const std::string kind = file.has("model") ? file.text("model") : file.has("lins.0.weight") ? "gelato" : "";
    if (kind == "gelato") return detail::read_gelato(file);
    if (kind == "multiscale") return detail::read_multiscale(file);
    file.fail_as_no("Gelato or multiscale model");
}

[[nodiscard]] inline LinkModel load_link_model(const std::filesystem::path& path) {
    return parse_link_model(read_source(path));
}

inline void save_model(const std::filesystem::path& path, const LinkModel& model) {
    write_file(path, std::visit([](const auto& held) { return model_bytes(held); }, model));
}

[[nodiscard]] inline LinkPredictor predictor_from_model(const LinkModel& model, const Graph& graph,
                                                        const Features& features = {}, int threads = 0) {
    if (const auto* gelato = std::get_if<GelatoModel>(&model)) {
        require(!features.empty(), "a Gelato model needs node features");
        return gelato_predictor(*gelato, graph, features, threads);
    }
    return multiscale_predictor(std::get<MultiscaleModel>(model), graph, features, threads);
}

}  // namespace meander
