/// A whole Embedding, or an index of neighbours, as safetensors, for use in another process. Needs nlohmann/json.
#pragma once

#include <string>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/embed/embedding.hpp>
#include <meander/io/model_file.hpp>
#include <meander/similarity/neighbors.hpp>

namespace meander {

template <Real Scalar>
struct ModelFormat<Embedding<Scalar>> {
    static std::string bytes(const Embedding<Scalar>& embedding) {
        detail::require_valid(embedding);
        detail::ModelWriter file("embedding");
        file.set("method", name_of(embedding.method));
        file.set("scale", embedding.scale);
        file.set("residual", embedding.residual);
        file.set("steps", embedding.steps);
        file.add_names("nodes", embedding.names);
        file.add("vectors", view(embedding.vectors));
        if (embedding.targets.size() > 0) file.add("targets", view(embedding.targets));
        file.add_any("values", embedding.values);
        file.add_any("prominence", embedding.prominence);
        file.add_any("target_prominence", embedding.target_prominence);
        return file.bytes();
    }

    static Embedding<Scalar> parse(const detail::ModelReader& file) {
        file.require_kind("embedding", "embedding");
        Embedding<Scalar> embedding{.vectors = file.matrix<Scalar>("vectors"),
                                    .scale = file.number("scale"),
                                    .residual = file.number("residual"),
                                    .method = file.setting<EmbedMethod>("method"),
                                    .steps = file.setting<int>("steps")};
        const Index rows = embedding.vectors.rows();
        const Index cols = embedding.vectors.cols();
        if (file.has("targets")) embedding.targets = file.matrix<Scalar>("targets", rows, cols);
        const std::vector<double> values = file.any<double>("values", cols);
        embedding.values = Eigen::Map<const Eigen::VectorXd>(values.data(), std::ssize(values));
        embedding.prominence = file.any<float>("prominence", rows);
        embedding.target_prominence = file.any<float>("target_prominence", rows);
        embedding.names = file.names("nodes");
        if (embedding.names.size() > 0 && embedding.names.size() != rows)
            file.fail("has ", embedding.names.size(), " names for ", rows, " vectors");
        return embedding;
    }
};

/// An index with the names of its rows.
struct NamedIndex {
    NodeNames names{};
    NeighborIndex index{};
};

template <>
struct ModelFormat<NamedIndex> {
    static std::string bytes(const NamedIndex& named);

    static NamedIndex parse(const detail::ModelReader& file);
};

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/embed/detail/model_file.ipp>
#endif
