/// The classifier and the learned distance in safetensors files, under PyTorch Geometric's names. Needs nlohmann/json.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <meander/core/config.hpp>
#include <meander/explain/learned_distance.hpp>
#include <meander/io/model_file.hpp>
#include <meander/substructure/gcn.hpp>

namespace meander {

template <>
struct ModelFormat<GcnModel<float>> {
    static std::string bytes(const GcnModel<float>& model);

    /// Without a setting `classes`, the outputs are the classes 0, 1 and so on.
    static GcnModel<float> parse(const detail::ModelReader& file);
};

template <>
struct ModelFormat<GraphModel> {
    static std::string bytes(const GraphModel& model);

    /// `pooling` is for a network from elsewhere, whose weights do not show it.
    static GraphModel parse(const detail::ModelReader& file, std::optional<Pooling> pooling = {});

private:
    static SubtreeModel parse_subtrees(const detail::ModelReader& file);

    static void parse_stages(const detail::ModelReader& file, GraphNetwork& network);
};

/// Ours, or a GCN or a GIN from PyTorch Geometric.
[[nodiscard]] inline GraphModel parse_graph_model(const Source& source, std::optional<Pooling> pooling = {}) {
    return ModelFormat<GraphModel>::parse(detail::ModelReader(source), pooling);
}

[[nodiscard]] LearnedDistance parse_learned_distance(const Source& source);

[[nodiscard]] inline GcnModel<float> load_gcn(const std::filesystem::path& path) {
    return load_model<GcnModel<float>>(path);
}

[[nodiscard]] inline LearnedDistance load_learned_distance(const std::filesystem::path& path) {
    return parse_learned_distance(read_source(path));
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/explain/detail/model_file.ipp>
#endif
