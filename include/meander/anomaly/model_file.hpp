/// Wavelet networks in safetensors files. Needs nlohmann/json.
#pragma once

#include <filesystem>
#include <string>

#include <meander/anomaly/wavelet_model.hpp>
#include <meander/core/config.hpp>
#include <meander/io/model_file.hpp>

namespace meander {

template <>
struct ModelFormat<WaveletModel> {
    static std::string bytes(const WaveletModel& model);

    static WaveletModel parse(const detail::ModelReader& file);
};

[[nodiscard]] inline WaveletModel load_wavelet_model(const std::filesystem::path& path) {
    return load_model<WaveletModel>(path);
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/anomaly/detail/model_file.ipp>
#endif
