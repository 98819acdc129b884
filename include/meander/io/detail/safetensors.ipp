#pragma once

#include <optional>

#include <nlohmann/json.hpp>

#include <meander/core/detail/setting.hpp>
#include <meander/io/detail/npy.hpp>
#include <meander/io/detail/safetensors.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

constexpr std::size_t bytes_of(TensorType type) {
    return std::array<std::size_t, 13>{2, 2, 4, 8, 1, 1, 2, 4, 8, 1, 2, 4, 8}[static_cast<std::size_t>(type)];
}

MEANDER_API void swap_byte_order(std::span<char> bytes, std::size_t item) {
    for (std::size_t at = 0; std::endian::native != std::endian::little && at < bytes.size(); at += item)
        std::ranges::reverse(bytes.subspan(at, item));
}

MEANDER_API Index Tensor::size() const { return static_cast<Index>(bytes.size() / bytes_of(type)); }

MEANDER_API bool Tensor::holds_integers() const { return type > TensorType::f64; }

MEANDER_API double Tensor::as_double(Index position) const {
    const char* const at = &bytes[position * bytes_of(type)];
    if (type == TensorType::bf16) return std::bit_cast<float>(std::uint32_t{decode<std::uint16_t>(at, '<')} << 16U);
    constexpr std::array<double (*)(const char*, char), 13> decoders{decode_half,
                                                                     nullptr,
                                                                     decode_as_double<float>,
                                                                     decode_as_double<double>,
                                                                     decode_as_double<std::uint8_t>,
                                                                     decode_as_double<std::uint8_t>,
                                                                     decode_as_double<std::uint16_t>,
                                                                     decode_as_double<std::uint32_t>,
                                                                     decode_as_double<std::uint64_t>,
                                                                     decode_as_double<std::int8_t>,
                                                                     decode_as_double<std::int16_t>,
                                                                     decode_as_double<std::int32_t>,
                                                                     decode_as_double<std::int64_t>};
    return decoders[static_cast<std::size_t>(type)](at, '<');
}

inline Tensor parse_tensor(const Source& source, const std::string& name, const nlohmann::json& entry,
                           std::string_view data) {
    const auto type_name = entry.at("dtype").get<std::string>();
    const std::optional<TensorType> type = parse_setting<TensorType>(type_name);
    if (!type) source.fail(excerpt(name), " has the type ", excerpt(type_name), "; save it as float32");
    Tensor tensor{.shape = entry.at("shape").get<std::vector<Index>>(), .type = *type};
    const auto [begin, end] = entry.at("data_offsets").get<std::array<std::size_t, 2>>();
    auto size = static_cast<double>(bytes_of(*type));
    for (const Index extent : tensor.shape) size *= static_cast<double>(extent);
    if (begin > end || end > data.size() || size != static_cast<double>(end - begin) ||
        std::ranges::any_of(tensor.shape, [](Index extent) { return extent < 0; }))
        source.fail("the data of ", excerpt(name), " is cut short or does not fit its shape");
    tensor.bytes = data.substr(begin, end - begin);
    return tensor;
}

MEANDER_API TensorFile parse_safetensors(const Source& source) {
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
            } else {
                file.tensors[item.key()] = parse_tensor(source, item.key(), item.value(), bytes.substr(8 + length));
            }
        }
    } catch (const nlohmann::json::exception& error) {
        source.fail("has a damaged header: ", error.what());
    }
    return file;
}

MEANDER_API std::string to_safetensors(const TensorFile& file) {
    nlohmann::json header{{"__metadata__", file.metadata}};
    std::vector<const Tensor*> order;
    std::size_t size = 0;
    // The widest types come first, so that every array is aligned.
    for (const std::size_t item : {8, 4, 2, 1}) {
        for (const auto& [name, tensor] : file.tensors) {
            if (bytes_of(tensor.type) != item) continue;
            header[name] = {{"dtype", name_of(tensor.type)},
                            {"shape", tensor.shape},
                            {"data_offsets", {size, size + tensor.bytes.size()}}};
            size += tensor.bytes.size();
            order.push_back(&tensor);
        }
    }
    std::string text = header.dump();
    text.resize(round_up(std::ssize(text), 8), ' ');
    const std::uint64_t length = text.size();
    std::string bytes = Tensor::of({1}, &length).bytes + text;
    bytes.reserve(bytes.size() + size);
    for (const Tensor* tensor : order) bytes += tensor->bytes;
    return bytes;
}

}  // namespace meander::detail
