/// The classifier and the learned distance in safetensors files, under PyTorch Geometric's names. Needs nlohmann/json.
#pragma once

#include <charconv>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <meander/explain/detail/geometric.hpp>
#include <meander/explain/gcn.hpp>
#include <meander/explain/learned_distance.hpp>
#include <meander/io/detail/dialect.hpp>
#include <meander/nn/model_file.hpp>

namespace meander {
namespace detail {

inline std::vector<Label> labels_setting(const ModelReader& file, const std::string& key) {
    std::vector<Label> labels;
    for (const std::string_view field : split(file.text(key), ", []")) {
        const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), labels.emplace_back());
        if (error != std::errc{} || end != field.data() + field.size())
            file.fail("its setting '", key, "' holds ", excerpt(field), ", which is no whole number");
    }
    if (labels.empty() || distinct(labels).size() < labels.size())
        file.fail("its setting '", key, "' must list different numbers, with commas between them");
    return labels;
}

}  // namespace detail

template <>
struct ModelFormat<GcnModel<float>> {
    static std::string bytes(const GcnModel<float>& model) {
        detail::ModelWriter file("gcn");
        file.set("node_labels", joined(model.node_labels));
        file.set("classes", joined(model.classes));
        for (std::size_t l = 0; l < model.convolutions.size(); ++l) {
            file.add(concat("convs.", l, ".lin.weight"), concat("convs.", l, ".bias"), model.convolutions[l]);
            file.add(concat("bns.", l), model.norms[l]);
        }
        file.add("fc", model.output);
        return file.bytes();
    }

    /// Without a setting `classes`, the outputs are the classes 0, 1 and so on.
    static GcnModel<float> parse(const detail::ModelReader& file) {
        if (file.has("model")) file.require_kind("gcn", "graph classifier");
        if (!file.has("convs.0.lin.weight")) file.fail("is no graph classifier: it has no array 'convs.0.lin.weight'");
        if (file.has("pooling") && file.text("pooling") != "max")
            file.fail("does not take the maximum; load it as a GraphModel");
        GcnModel<float> model{.node_labels = detail::labels_setting(file, "node_labels")};
        Index width = std::ssize(model.node_labels);
        for (int l = 0; file.has(concat("convs.", l, ".lin.weight")); ++l) {
            model.convolutions.push_back(
                file.linear(concat("convs.", l, ".lin.weight"), concat("convs.", l, ".bias"), width, -1));
            width = model.convolutions.back().outputs();
            // PyTorch Geometric's own BatchNorm wraps PyTorch's.
            const std::string wrapped = concat("bns.", l, ".module");
            model.norms.push_back(file.batch_norm(file.has(wrapped + ".weight") ? wrapped : concat("bns.", l), width));
        }
        if (file.has("classes")) model.classes = detail::labels_setting(file, "classes");
        model.output = file.linear("fc", width, model.classes.empty() ? -1 : std::ssize(model.classes));
        file.require_all_used();
        if (model.output.outputs() < 2) file.fail("has one output, but needs one for each class");
        while (std::ssize(model.classes) < model.output.outputs())
            model.classes.push_back(static_cast<Label>(model.classes.size()));
        return model;
    }
};

template <>
struct ModelFormat<GraphModel> {
    static std::string bytes(const GraphModel& model) {
        const SubtreeModel* const linear = model.subtrees();
        detail::ModelWriter file(linear != nullptr ? "subtrees" : "graph-network");
        file.set("classes", joined(model.classes()));
        if (linear != nullptr) {
            std::vector<std::uint32_t> halves;
            for (const detail::Color key : linear->features.keys())
                halves.insert(halves.end(), {static_cast<std::uint32_t>(key >> 32U), static_cast<std::uint32_t>(key)});
            file.add_any("keys", halves);
            file.add("weights", view(linear->weights));
            file.set("edge_labels", detail::setting_text(linear->edge_labels));
            file.set("node_labels", detail::setting_text(linear->node_labels));
            return file.bytes();
        }
        const GraphNetwork& network = *model.network();
        file.set("node_labels", joined(network.node_labels));
        file.set("pooling", name_of(network.pooling));
        for (const auto& [part, stages] : {std::pair{"body.", &network.body}, {"head.", &network.head}}) {
            for (int l = 0; const detail::Stage& stage : *stages) {
                const std::string name = concat(part, l++);
                Workspace workspace(1);
                const Matrix<float> weights = converted<float>(view(stage.weights).left_cols(stage.outputs), workspace);
                file.add(name, view(weights));
                file.set(name + ".mixing", name_of(stage.mixing));
                file.set(name + ".own", stage.own);
                file.set(name + ".relu", detail::setting_text(stage.relu));
            }
        }
        return file.bytes();
    }

    /// `pooling` is for a network from elsewhere, whose weights do not show it.
    static GraphModel parse(const detail::ModelReader& file, std::optional<Pooling> pooling = {}) {
        const std::string kind = file.has("model") ? file.text("model") : "gcn";
        if (kind != "gcn" && kind != "graph-network" && kind != "subtrees") file.fail_as_no("graph classifier");
        detail::refuse(pooling && kind == "subtrees", "pooling", "on a model of subtrees");
        if (kind == "subtrees") return parse_subtrees(file);
        const std::optional<detail::GeometricReader> foreign =
            kind == "gcn" ? std::optional(detail::GeometricReader(file)) : std::nullopt;
        if (file.has("pooling")) {
            if (pooling && pooling != file.setting<Pooling>("pooling"))
                file.fail("has the pooling ", file.text("pooling"), ", not ", name_of(*pooling));
            pooling = file.setting<Pooling>("pooling");
        }
        if (!pooling && !(foreign && foreign->is_published()))
            file.fail(
                "does not say how it pools the nodes; give `pooling` as max, mean or sum, here or in its metadata");
        GraphNetwork network{.node_labels = detail::labels_setting(file, "node_labels"),
                             .pooling = pooling.value_or(Pooling::max)};
        foreign ? foreign->read(network, !file.has("last_relu") || file.setting<bool>("last_relu"))
                : parse_stages(file, network);
        const Index outputs = network.head.back().outputs;
        if (outputs < 2) file.fail("has one output, but needs one for each class");
        network.classes = file.has("classes") ? detail::labels_setting(file, "classes") : all_nodes(outputs);
        if (std::ssize(network.classes) != outputs)
            file.fail("has ", outputs, " outputs for the classes ", joined(network.classes));
        return network;
    }

private:
    static SubtreeModel parse_subtrees(const detail::ModelReader& file) {
        SubtreeModel model{.classes = detail::labels_setting(file, "classes"),
                           .edge_labels = file.setting<bool>("edge_labels"),
                           .node_labels = file.setting<bool>("node_labels")};
        const std::vector<std::uint32_t> halves = file.any<std::uint32_t>("keys");
        for (std::size_t k = 0; k + 1 < halves.size(); k += 2)
            model.features.insert(detail::Color{halves[k]} << 32U | halves[k + 1]);
        model.weights = file.matrix<float>("weights", model.features.size() + 1, std::ssize(model.classes));
        return model;
    }

    static void parse_stages(const detail::ModelReader& file, GraphNetwork& network) {
        Index width = std::ssize(network.node_labels);
        for (const auto& [part, stages] : {std::pair{"body.", &network.body}, {"head.", &network.head}}) {
            for (int l = 0; l == 0 || file.has(concat(part, l)); ++l) {
                const std::string name = concat(part, l);
                const Matrix<float> weights = file.matrix<float>(name, width + 1);
                width = weights.cols();
                stages->push_back({.weights = Matrix<float>::Zero(weights.rows(), detail::round_up(width, 16)),
                                   .outputs = width,
                                   .mixing = stages == &network.head ? detail::Mixing::none
                                                                     : file.setting<detail::Mixing>(name + ".mixing"),
                                   .own = static_cast<float>(file.number(name + ".own")),
                                   .relu = file.setting<bool>(name + ".relu")});
                stages->back().weights.leftCols(width) = weights;
            }
        }
    }
};

/// Ours, or a GCN or a GIN from PyTorch Geometric.
[[nodiscard]] inline GraphModel parse_graph_model(const Source& source, std::optional<Pooling> pooling = {}) {
    return ModelFormat<GraphModel>::parse(detail::ModelReader(source), pooling);
}

[[nodiscard]] inline LearnedDistance parse_learned_distance(const Source& source) {
    const detail::ModelReader file(source);
    if (!file.has("pre.weight")) file.fail("is no learned distance: it has no array 'pre.weight'");
    LearnedDistance model{.node_labels = detail::labels_setting(file, "node_labels")};
    model.input = file.linear("pre", std::ssize(model.node_labels));
    const Index width = model.input.outputs();
    for (int l = 0; file.has(concat("convs.", l, ".eps")); ++l) {
        const std::string name = concat("convs.", l);
        model.layers.push_back({.own_weight = static_cast<float>(1 + file.tensor(name + ".eps", {1}).values[0]),
                                .first = file.linear(name + ".nn.0", width, width),
                                .second = file.linear(name + ".nn.2", width, width)});
    }
    model.hidden = file.linear("post.0", width * (std::ssize(model.layers) + 1));
    model.output = file.linear("post.2", model.hidden.outputs());
    file.require_all_used();
    return model;
}

[[nodiscard]] inline GcnModel<float> load_gcn(const std::filesystem::path& path) {
    return load_model<GcnModel<float>>(path);
}

[[nodiscard]] inline LearnedDistance load_learned_distance(const std::filesystem::path& path) {
    return parse_learned_distance(read_source(path));
}

}  // namespace meander
