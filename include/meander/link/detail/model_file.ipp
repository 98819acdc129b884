#pragma once

#include <cstdint>

#include <meander/learn/detail/layer_file.hpp>
#include <meander/link/detail/shortlist.hpp>
#include <meander/link/model_file.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API std::string ModelFormat<GelatoModel>::bytes(const GelatoModel& model) {
    detail::ModelWriter file("gelato", model.choices);
    file.set("eta", model.settings.eta);
    file.set("alpha", model.settings.alpha);
    file.set("beta", model.settings.beta);
    file.set("self_loops", model.settings.self_loops ? "true" : "false");
    file.set("markov_time", model.network_alone ? 0 : 3);
    file.add("feature_factors", model.scaling.factors);
    file.add_names("feature_names", model.scaling.names);
    file.add_any("feature_medians", model.scaling.medians);
    for (std::size_t k = 0; model.settings.needs_network() && k < 3; ++k) {
        detail::write_layer(file, detail::concat("lins.", k), model.network.linear[k]);
        if (k < 2) detail::write_layer(file, detail::concat("bns.", k), model.network.norm[k]);
    }
    return file.bytes();
}

MEANDER_API GelatoModel ModelFormat<GelatoModel>::parse(const detail::ModelReader& file) {
    if (file.has("model") || !file.has("lins.0.weight")) file.require_kind("gelato", "Gelato model");
    GelatoModel model{.settings = {.eta = file.number("eta"),
                                   .alpha = file.number("alpha"),
                                   .beta = file.number("beta"),
                                   .self_loops = detail::lowercase(file.text("self_loops")) == "true"},
                      .network_alone = file.number("markov_time") == 0,
                      .choices = file.choices()};
    if (!model.network_alone && file.number("markov_time") != 3)
        file.fail("is for the Markov time ", file.text("markov_time"), ", but Gelato's is 3");
    if (file.has("feature_factors")) model.scaling.factors = file.array<double>("feature_factors", -1);
    model.scaling.names = file.column_names("feature_names", std::ssize(model.scaling.factors));
    model.scaling.medians = file.any<double>("feature_medians", std::ssize(model.scaling.factors));
    if (!model.settings.needs_network() && !model.network_alone) return model;

    detail::EdgeNetwork<float>& network = model.network;
    if (model.scaling.factors.empty())
        model.scaling.factors.assign(file.tensor("lins.0.weight", {-1, -1}).shape[1] / 2, 1);
    network.linear[0] = detail::read_linear(file, "lins.0", 2 * std::ssize(model.scaling.factors));
    network.linear[1] = detail::read_linear(file, "lins.1", network.units(), network.units());
    network.linear[2] = detail::read_linear(file, "lins.2", network.units(), 2);
    network.norm = {detail::read_batch_norm(file, "bns.0", network.units()),
                    detail::read_batch_norm(file, "bns.1", network.units())};
    return model;
}

MEANDER_API std::string ModelFormat<MultiscaleModel>::bytes(const MultiscaleModel& model) {
    detail::ModelWriter file("multiscale");
    file.set("tames_outsized", detail::setting_text(model.tames_outsized));
    detail::write_classifier(file, "", model.network);
    return file.bytes();
}

MEANDER_API MultiscaleModel ModelFormat<MultiscaleModel>::parse(const detail::ModelReader& file) {
    file.require_kind("multiscale", "multiscale model");
    const Index inputs = file.tensor("hidden.weight", {-1, -1}).shape[1];
    MultiscaleModel model{.network = detail::read_classifier(file, "", inputs, 1),
                          .tames_outsized = file.has("tames_outsized") && file.setting<bool>("tames_outsized")};
    if (!model.is_for(model.uses_features(), model.directed())) file.fail("has a network of ", inputs, " inputs");
    return model;
}

MEANDER_API std::string ModelFormat<SignedModel>::bytes(const SignedModel& model) {
    detail::ModelWriter file("signed");
    file.set("method", name_of(model.method));
    file.set("time", model.time);
    file.set("unsigned_time", model.unsigned_time);
    file.set("dimensions", model.dimensions);
    file.set("seed", model.seed);
    if (model.method == SignedMethod::learned) detail::write_classifier(file, "", model.network);
    return file.bytes();
}

MEANDER_API SignedModel ModelFormat<SignedModel>::parse(const detail::ModelReader& file) {
    file.require_kind("signed", "signed link model");
    SignedModel model{file.setting<SignedMethod>("method"), file.number("time"), file.number("unsigned_time"),
                      file.setting<Index>("dimensions"), file.setting<std::uint64_t>("seed")};
    if (model.method == SignedMethod::learned)
        model.network = detail::read_classifier(file, "", file.tensor("hidden.weight", {-1, -1}).shape[1], 2);
    detail::require_valid(model);
    return model;
}

MEANDER_API LinkModel ModelFormat<LinkModel>::parse(const detail::ModelReader& file) {
    const std::string kind = file.has("model") ? file.text("model") : file.has("lins.0.weight") ? "gelato" : "";
    if (kind == "gelato") return ModelFormat<GelatoModel>::parse(file);
    if (kind == "multiscale") return ModelFormat<MultiscaleModel>::parse(file);
    if (kind == "signed") return ModelFormat<SignedModel>::parse(file);
    file.fail_as_no("link model");
}

MEANDER_API std::string ModelFormat<RecommenderModel>::bytes(const RecommenderModel& model) {
    detail::ModelWriter file("recommender", model.choices);
    detail::require_valid(model);
    file.add_names("nodes", model.ratings.names());
    file.add_edges("ratings", model.ratings);
    file.add_edges("similar", model.similar);
    file.add("vectors", view(model.spectrum.vectors));
    file.add("values", model.spectrum.values);
    if (model.network.hidden.inputs() > 0) detail::write_classifier(file, "", model.network);
    return file.bytes();
}

MEANDER_API RecommenderModel ModelFormat<RecommenderModel>::parse(const detail::ModelReader& file) {
    file.require_kind("recommender", "recommender");
    const NodeNames names = file.names("nodes");
    if (!names.two_sided()) file.fail("has no users and items");
    RecommenderModel model{.ratings = file.edges("ratings", names, Direction::undirected),
                           .similar = file.edges("similar", names, Direction::directed),
                           .choices = file.choices()};
    model.spectrum.vectors = file.matrix<float>("vectors");
    model.spectrum.values = file.array<double>("values", model.spectrum.vectors.cols());
    if (file.has("hidden.weight")) model.network = detail::read_classifier(file, "", detail::Shortlists::width, 1);
    detail::require_valid(model);
    return model;
}

}  // namespace meander
