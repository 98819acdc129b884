#pragma once

#include <charconv>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/explain/model_file.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/io/detail/dialect.hpp>
#include <meander/learn/detail/layer_file.hpp>
#include <meander/substructure/detail/geometric.hpp>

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

MEANDER_API std::string ModelFormat<GcnModel<float>>::bytes(const GcnModel<float>& model) {
    detail::ModelWriter file("gcn");
    file.set("node_labels", detail::joined(model.node_labels));
    file.set("classes", detail::joined(model.classes));
    for (std::size_t l = 0; l < model.convolutions.size(); ++l) {
        detail::write_layer(file, detail::concat("convs.", l, ".lin.weight"), detail::concat("convs.", l, ".bias"),
                            model.convolutions[l]);
        detail::write_layer(file, detail::concat("bns.", l), model.norms[l]);
    }
    detail::write_layer(file, "fc", model.output);
    return file.bytes();
}

MEANDER_API GcnModel<float> ModelFormat<GcnModel<float>>::parse(const detail::ModelReader& file) {
    if (file.has("model")) file.require_kind("gcn", "graph classifier");
    if (!file.has("convs.0.lin.weight")) file.fail("is no graph classifier: it has no array 'convs.0.lin.weight'");
    if (file.has("pooling") && file.text("pooling") != "max")
        file.fail("does not take the maximum; load it as a GraphModel");
    GcnModel<float> model{.node_labels = detail::labels_setting(file, "node_labels")};
    Index width = std::ssize(model.node_labels);
    for (int l = 0; file.has(detail::concat("convs.", l, ".lin.weight")); ++l) {
        model.convolutions.push_back(detail::read_linear(file, detail::concat("convs.", l, ".lin.weight"),
                                                         detail::concat("convs.", l, ".bias"), width, -1));
        width = model.convolutions.back().outputs();
        // PyTorch Geometric's own BatchNorm wraps PyTorch's.
        const std::string wrapped = detail::concat("bns.", l, ".module");
        model.norms.push_back(
            detail::read_batch_norm(file, file.has(wrapped + ".weight") ? wrapped : detail::concat("bns.", l), width));
    }
    if (file.has("classes")) model.classes = detail::labels_setting(file, "classes");
    model.output = detail::read_linear(file, "fc", width, model.classes.empty() ? -1 : std::ssize(model.classes));
    file.require_all_used();
    if (model.output.outputs() < 2) file.fail("has one output, but needs one for each class");
    while (std::ssize(model.classes) < model.output.outputs())
        model.classes.push_back(static_cast<Label>(model.classes.size()));
    return model;
}

MEANDER_API std::string ModelFormat<GraphModel>::bytes(const GraphModel& model) {
    const SubtreeModel* const linear = model.subtrees();
    detail::ModelWriter file(linear != nullptr ? "subtrees" : "graph-network");
    file.set("classes", detail::joined(model.classes()));
    if (linear != nullptr) {
        file.add_any("subtrees", linear->features.keys());
        file.add("weights", view(linear->weights));
        file.set("edge_labels", detail::setting_text(linear->edge_labels));
        file.set("node_labels", detail::setting_text(linear->node_labels));
        return file.bytes();
    }
    const GraphNetwork& network = *model.network();
    file.set("node_labels", detail::joined(network.node_labels));
    file.set("pooling", name_of(network.pooling));
    for (const auto& [part, stages] : {std::pair{"body.", &network.body}, {"head.", &network.head}}) {
        for (int l = 0; const detail::Stage& stage : *stages) {
            const std::string name = detail::concat(part, l++);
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

MEANDER_API GraphModel ModelFormat<GraphModel>::parse(const detail::ModelReader& file, std::optional<Pooling> pooling) {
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
        file.fail("does not say how it pools the nodes; give `pooling` as max, mean or sum, here or in its metadata");
    GraphNetwork network{.node_labels = detail::labels_setting(file, "node_labels"),
                         .pooling = pooling.value_or(Pooling::max)};
    foreign ? foreign->read(network, !file.has("last_relu") || file.setting<bool>("last_relu"))
            : parse_stages(file, network);
    const Index outputs = network.head.back().outputs;
    if (outputs < 2) file.fail("has one output, but needs one for each class");
    network.classes = file.has("classes") ? detail::labels_setting(file, "classes") : all_nodes(outputs);
    if (std::ssize(network.classes) != outputs)
        file.fail("has ", outputs, " outputs for the classes ", detail::joined(network.classes));
    return network;
}

MEANDER_API SubtreeModel ModelFormat<GraphModel>::parse_subtrees(const detail::ModelReader& file) {
    SubtreeModel model{.classes = detail::labels_setting(file, "classes"),
                       .edge_labels = file.setting<bool>("edge_labels"),
                       .node_labels = file.setting<bool>("node_labels")};
    for (const detail::Color key : file.any<detail::Color>("subtrees")) model.features.insert(key);
    // Up to version 2, a key was stored as two halves.
    const std::vector<std::uint32_t> halves = file.any<std::uint32_t>("keys");
    for (std::size_t k = 0; k + 1 < halves.size(); k += 2)
        model.features.insert(detail::Color{halves[k]} << 32U | halves[k + 1]);
    model.weights = file.matrix<float>("weights", model.features.size() + 1, std::ssize(model.classes));
    return model;
}

MEANDER_API void ModelFormat<GraphModel>::parse_stages(const detail::ModelReader& file, GraphNetwork& network) {
    Index width = std::ssize(network.node_labels);
    for (const auto& [part, stages] : {std::pair{"body.", &network.body}, {"head.", &network.head}}) {
        for (int l = 0; l == 0 || file.has(detail::concat(part, l)); ++l) {
            const std::string name = detail::concat(part, l);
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

MEANDER_API LearnedDistance parse_learned_distance(const Source& source) {
    const detail::ModelReader file(source);
    if (!file.has("pre.weight")) file.fail("is no learned distance: it has no array 'pre.weight'");
    LearnedDistance model{.node_labels = detail::labels_setting(file, "node_labels")};
    model.input = detail::read_linear(file, "pre", std::ssize(model.node_labels));
    const Index width = model.input.outputs();
    for (int l = 0; file.has(detail::concat("convs.", l, ".eps")); ++l) {
        const std::string name = detail::concat("convs.", l);
        model.layers.push_back({.own_weight = static_cast<float>(1 + file.array<double>(name + ".eps", 1)[0]),
                                .first = detail::read_linear(file, name + ".nn.0", width, width),
                                .second = detail::read_linear(file, name + ".nn.2", width, width)});
    }
    model.hidden = detail::read_linear(file, "post.0", width * (std::ssize(model.layers) + 1));
    model.output = detail::read_linear(file, "post.2", model.hidden.outputs());
    file.require_all_used();
    return model;
}

}  // namespace meander
