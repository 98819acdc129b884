/// Named arrays in the safetensors format. This header needs nlohmann/json, so meander.hpp leaves it out.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <meander/core/finite.hpp>
#include <meander/io/npy.hpp>

namespace meander::detail {

struct Tensor {
    std::vector<Index> shape{};
    std::vector<double> values{};
    /// Whether it is stored in double precision rather than single.
    bool wide = false;
};

struct TensorFile {
    std::map<std::string, std::string> metadata{};
    std::map<std::string, Tensor> tensors{};
};

inline Tensor parse_tensor(const Source& source, const std::string& name, const nlohmann::json& entry,
                           std::string_view data) {
    Tensor tensor{.shape = entry.at("shape").get<std::vector<Index>>(), .wide = entry.at("dtype") == "F64"};
    const auto [begin, end] = entry.at("data_offsets").get<std::array<std::size_t, 2>>();
    const std::size_t item = tensor.wide ? 8 : entry.at("dtype") == "F32" ? 4 : 2;
    const bool brain_float = entry.at("dtype") == "BF16";
    double count = 1;
    for (const Index extent : tensor.shape)
        count *= extent >= 0 && extent <= std::numeric_limits<Node>::max() ? static_cast<double>(extent) : NAN;
    if (begin > end || end > data.size() || count * static_cast<double>(item) != static_cast<double>(end - begin)) {
        source.fail("the data of ", excerpt(name), " is cut short or does not fit its shape");
    }
    for (std::size_t at = begin; at < end; at += item) {
        tensor.values.push_back(item == 8   ? decode<double>(&data[at], '<')
                                : item == 4 ? decode<float>(&data[at], '<')
                                : brain_float
                                    ? std::bit_cast<float>(std::uint32_t{decode<std::uint16_t>(&data[at], '<')} << 16U)
                                    : decode_half(&data[at], '<'));
        if (!is_finite(tensor.values.back())) source.fail(excerpt(name), " holds ", tensor.values.back());
    }
    return tensor;
}

template <class T>
    requires std::is_arithmetic_v<T>
void append_little_endian(std::string& bytes, T value) {
    auto raw = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (native_byte_order != '<') std::reverse(raw.begin(), raw.end());
    bytes.append(raw.data(), raw.size());
}

/// Reads the arrays of half, single and double precision. Those of integers, such as PyTorch's batch counters, are
/// passed over.
[[nodiscard]] inline TensorFile parse_safetensors(const Source& source) {
    const std::string_view bytes = source.bytes;
    if (bytes.size() < 9 || bytes[8] != '{') source.fail("is not a safetensors file");
    const auto length = decode<std::uint64_t>(source.bytes.data(), '<');
    if (length > bytes.size() - 8) source.fail("ends inside its header");
    TensorFile file;
    try {
        const nlohmann::json header = nlohmann::json::parse(bytes.substr(8, length));
        for (const auto& item : header.items()) {
            if (item.key() == "__metadata__") {
                item.value().get_to(file.metadata);
            } else if (const auto type = item.value().at("dtype").get<std::string>();
                       type == "F16" || type == "BF16" || type == "F32" || type == "F64") {
                file.tensors[item.key()] = parse_tensor(source, item.key(), item.value(), bytes.substr(8 + length));
            } else if (!type.starts_with('I')) {
                source.fail(excerpt(item.key()), " has the type ", excerpt(type), "; save it as float32");
            }
        }
    } catch (const nlohmann::json::exception& error) {
        source.fail("has a damaged header: ", error.what());
    }
    return file;
}

[[nodiscard]] inline std::string to_safetensors(const TensorFile& file) {
    nlohmann::json header{{"__metadata__", file.metadata}};
    std::string data;
    // Doubles come first, so that every array is aligned.
    for (const bool wide : {true, false}) {
        for (const auto& [name, tensor] : file.tensors) {
            if (tensor.wide != wide) continue;
            const std::size_t begin = data.size();
            for (const double value : tensor.values) {
                wide ? append_little_endian(data, value) : append_little_endian(data, static_cast<float>(value));
            }
            header[name] = {
                {"dtype", wide ? "F64" : "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, data.size()}}};
        }
    }
    std::string text = header.dump();
    text.resize(round_up(std::ssize(text), 8), ' ');
    std::string bytes;
    append_little_endian<std::uint64_t>(bytes, text.size());
    return bytes + text + data;
}

}  // namespace meander::detail
