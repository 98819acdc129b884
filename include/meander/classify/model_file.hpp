/// Diffusion networks in safetensors files. Needs nlohmann/json.
#pragma once

#include <filesystem>
#include <string>

#include <meander/classify/diffusion_model.hpp>
#include <meander/core/config.hpp>
#include <meander/io/model_file.hpp>

namespace meander {

template <>
struct ModelFormat<DiffusionModel> {
    static std::string bytes(const DiffusionModel& model);

    static DiffusionModel parse(const detail::ModelReader& file);
};

[[nodiscard]] inline DiffusionModel load_diffusion_model(const std::filesystem::path& path) {
    return load_model<DiffusionModel>(path);
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/classify/detail/model_file.ipp>
#endif
