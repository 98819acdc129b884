/// Link models as safetensors. Needs nlohmann/json, so meander.hpp leaves it out.
#pragma once

#include <filesystem>
#include <string>
#include <variant>

#include <meander/link/predict.hpp>
#include <meander/link/recommend.hpp>
#include <meander/nn/model_file.hpp>

namespace meander {

/// The names are those of Gelato's authors, whose files load as they are.
template <>
struct ModelFormat<GelatoModel> {
    static std::string bytes(const GelatoModel& model) {
        detail::ModelWriter file("gelato", model.choices);
        file.set("eta", model.settings.eta);
        file.set("alpha", model.settings.alpha);
        file.set("beta", model.settings.beta);
        file.set("self_loops", model.settings.self_loops ? "true" : "false");
        file.set("markov_time", model.network_alone ? 0 : 3);
        file.add("feature_factors", model.scaling.factors);
        file.add("feature_names", model.scaling.names);
        for (std::size_t k = 0; model.settings.needs_network() && k < 3; ++k) {
            file.add(concat("lins.", k), model.network.linear[k]);
            if (k < 2) file.add(concat("bns.", k), model.network.norm[k]);
        }
        return file.bytes();
    }

    static GelatoModel parse(const detail::ModelReader& file) {
        if (file.has("model") || !file.has("lins.0.weight")) file.require_kind("gelato", "Gelato model");
        GelatoModel model{.settings = {.eta = file.number("eta"),
                                       .alpha = file.number("alpha"),
                                       .beta = file.number("beta"),
                                       .self_loops = detail::lowercase(file.text("self_loops")) == "true"},
                          .network_alone = file.number("markov_time") == 0,
                          .choices = file.choices()};
        if (!model.network_alone && file.number("markov_time") != 3)
            file.fail("is for the Markov time ", file.text("markov_time"), ", but Gelato's is 3");
        if (file.has("feature_factors")) model.scaling.factors = file.tensor("feature_factors", {-1}).values;
        model.scaling.names = file.column_names("feature_names", std::ssize(model.scaling.factors));
        if (!model.settings.needs_network() && !model.network_alone) return model;

        detail::EdgeNetwork<float>& network = model.network;
        if (model.scaling.factors.empty())
            model.scaling.factors.assign(file.tensor("lins.0.weight", {-1, -1}).shape[1] / 2, 1);
        network.linear[0] = file.linear("lins.0", 2 * std::ssize(model.scaling.factors));
        network.linear[1] = file.linear("lins.1", network.units(), network.units());
        network.linear[2] = file.linear("lins.2", network.units(), 2);
        network.norm = {file.batch_norm("bns.0", network.units()), file.batch_norm("bns.1", network.units())};
        return model;
    }
};

template <>
struct ModelFormat<MultiscaleModel> {
    static std::string bytes(const MultiscaleModel& model) {
        detail::ModelWriter file("multiscale");
        file.set("tames_outsized", detail::setting_text(model.tames_outsized));
        file.add("", model.network);
        return file.bytes();
    }

    static MultiscaleModel parse(const detail::ModelReader& file) {
        file.require_kind("multiscale", "multiscale model");
        const Index inputs = file.tensor("hidden.weight", {-1, -1}).shape[1];
        MultiscaleModel model{.network = file.classifier("", inputs, 1),
                              .tames_outsized = file.has("tames_outsized") && file.setting<bool>("tames_outsized")};
        if (!model.is_for(model.uses_features(), model.directed())) file.fail("has a network of ", inputs, " inputs");
        return model;
    }
};

template <>
struct ModelFormat<SignedModel> {
    static std::string bytes(const SignedModel& model) {
        detail::ModelWriter file("signed");
        file.set("method", name_of(model.method));
        file.set("time", model.time);
        file.set("unsigned_time", model.unsigned_time);
        file.set("dimensions", model.dimensions);
        file.set("seed", model.seed);
        if (model.method == SignedMethod::learned) file.add("", model.network);
        return file.bytes();
    }

    static SignedModel parse(const detail::ModelReader& file) {
        file.require_kind("signed", "signed link model");
        SignedModel model{file.setting<SignedMethod>("method"), file.number("time"), file.number("unsigned_time"),
                          file.setting<Index>("dimensions"), file.setting<std::uint64_t>("seed")};
        if (model.method == SignedMethod::learned)
            model.network = file.classifier("", detail::SignedFeatures::width(), 2);
        return model;
    }
};

template <>
struct ModelFormat<LinkModel> {
    static std::string bytes(const LinkModel& model) {
        return std::visit([](const auto& held) { return model_bytes(held); }, model);
    }

    static LinkModel parse(const detail::ModelReader& file) {
        const std::string kind = file.has("model") ? file.text("model") : file.has("lins.0.weight") ? "gelato" : "";
        if (kind == "gelato") return ModelFormat<GelatoModel>::parse(file);
        if (kind == "multiscale") return ModelFormat<MultiscaleModel>::parse(file);
        if (kind == "signed") return ModelFormat<SignedModel>::parse(file);
        file.fail_as_no("link model");
    }
};

template <>
struct ModelFormat<RecommenderModel> {
    static std::string bytes(const RecommenderModel& model) {
        detail::ModelWriter file("recommender", model.choices);
        file.add_nodes("nodes", model.ratings.names());
        file.add_edges("ratings", model.ratings);
        file.add_edges("similar", model.similar);
        file.add("vectors", view(model.spectrum.vectors));
        file.add("values", model.spectrum.values);
        if (model.network.hidden.inputs() > 0) file.add("", model.network);
        return file.bytes();
    }

    static RecommenderModel parse(const detail::ModelReader& file) {
        file.require_kind("recommender", "recommender");
        const NodeNames names = file.nodes("nodes");
        if (!names.two_sided()) file.fail("has no users and items");
        RecommenderModel model{.ratings = file.edges("ratings", names, Direction::undirected),
                               .similar = file.edges("similar", names, Direction::directed),
                               .choices = file.choices()};
        const int users = detail::user_side(names);
        for (const Graph* graph : {&model.ratings, &model.similar}) {
            for (const auto [u, v] : graph->edges().pairs) {
                if ((names.side(u) == users ? 1 : 0) + (names.side(v) == users ? 1 : 0) != (graph->directed() ? 0 : 1))
                    file.fail("mixes up users and items");
            }
        }
        model.spectrum.vectors = file.matrix<float>("vectors", std::ranges::count(names.sides().of_node, 1 - users));
        model.spectrum.values = file.tensor("values", {model.spectrum.vectors.cols()}).values;
        if (file.has("hidden.weight")) model.network = file.classifier("", detail::Shortlists::width, 1);
        return model;
    }
};

[[nodiscard]] inline LinkModel load_link_model(const std::filesystem::path& path) {
    return load_model<LinkModel>(path);
}

}  // namespace meander
