/// The classifier and the learned distance in safetensors files, under PyTorch Geometric's names. Needs nlohmann/json.
#pragma once

#include <charconv>
#include <filesystem>
#include <string>
#include <vector>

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
