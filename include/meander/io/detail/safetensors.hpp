/// Named arrays in the safetensors format. This header needs nlohmann/json, so meander.hpp leaves it out.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/io/source.hpp>

namespace meander::detail {

enum class TensorType : std::uint8_t { f16, bf16, f32, f64, boolean, u8, u16, u32, u64, i8, i16, i32, i64 };

constexpr std::array<std::string_view, 13> names_of(TensorType) {
    return {"F16", "BF16", "F32", "F64", "BOOL", "U8", "U16", "U32", "U64", "I8", "I16", "I32", "I64"};
}

template <class T>
concept TensorValue = Real<T> || (std::integral<T> && !std::same_as<T, bool>);

template <TensorValue T>
constexpr TensorType tensor_type() {
    if (Real<T>) return sizeof(T) == 4 ? TensorType::f32 : TensorType::f64;
    const TensorType narrowest = std::is_signed_v<T> ? TensorType::i8 : TensorType::u8;
    return static_cast<TensorType>(static_cast<int>(narrowest) + std::countr_zero(sizeof(T)));
}

/// Between this machine's order of bytes and the file's, which is little-endian.
void swap_byte_order(std::span<char> bytes, std::size_t item);

struct Tensor {
    std::vector<Index> shape{};
    TensorType type = TensorType::f32;
    /// As in the file.
    std::string bytes{};

    template <TensorValue T>
    [[nodiscard]] static Tensor of(std::vector<Index> extents, const T* values) {
        std::size_t count = 1;
        for (const Index extent : extents) count *= static_cast<std::size_t>(extent);
        Tensor tensor{std::move(extents), tensor_type<T>(), std::string(count * sizeof(T), '\0')};
        if (count > 0) std::memcpy(tensor.bytes.data(), values, tensor.bytes.size());
        swap_byte_order(tensor.bytes, sizeof(T));
        return tensor;
    }

    [[nodiscard]] Index size() const;
    [[nodiscard]] bool holds_integers() const;

    /// For an array of another type than its reader wants.
    [[nodiscard]] double as_double(Index position) const;
};

struct TensorFile {
    std::map<std::string, std::string> metadata{};
    std::map<std::string, Tensor> tensors{};
};

[[nodiscard]] TensorFile parse_safetensors(const Source& source);

[[nodiscard]] std::string to_safetensors(const TensorFile& file);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/io/detail/safetensors.ipp>
#endif
