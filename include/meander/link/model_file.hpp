/// Link models as safetensors. Needs nlohmann/json, so meander.hpp leaves it out.
#pragma once

#include <filesystem>
#include <string>
#include <variant>

#include <meander/core/config.hpp>
#include <meander/io/model_file.hpp>
#include <meander/link/predict.hpp>
#include <meander/link/recommend.hpp>

namespace meander {

/// The names are those of Gelato's authors, whose files load as they are.
template <>
struct ModelFormat<GelatoModel> {
    static std::string bytes(const GelatoModel& model);

    static GelatoModel parse(const detail::ModelReader& file);
};

template <>
struct ModelFormat<MultiscaleModel> {
    static std::string bytes(const MultiscaleModel& model);

    static MultiscaleModel parse(const detail::ModelReader& file);
};

template <>
struct ModelFormat<SignedModel> {
    static std::string bytes(const SignedModel& model);

    static SignedModel parse(const detail::ModelReader& file);
};

template <>
struct ModelFormat<LinkModel> {
    static std::string bytes(const LinkModel& model) {
        return std::visit([](const auto& held) { return model_bytes(held); }, model);
    }

    static LinkModel parse(const detail::ModelReader& file);
};

template <>
struct ModelFormat<RecommenderModel> {
    static std::string bytes(const RecommenderModel& model);

    static RecommenderModel parse(const detail::ModelReader& file);
};

[[nodiscard]] inline LinkModel load_link_model(const std::filesystem::path& path) {
    return load_model<LinkModel>(path);
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/link/detail/model_file.ipp>
#endif
