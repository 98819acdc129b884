/// The values of options, and the settings of models, as text.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <meander/core/detail/finite.hpp>
#include <meander/core/error.hpp>
#include <meander/core/named_enum.hpp>

namespace meander::detail {

template <class T>
concept Setting = std::is_arithmetic_v<T> || NamedEnum<T> || std::same_as<T, std::string>;

template <Setting T>
[[nodiscard]] std::optional<T> parse_setting(std::string_view text) {
    if constexpr (std::same_as<T, std::string>) {
        return T(text);
    } else if constexpr (std::same_as<T, bool>) {
        return text == "true" || text == "false" ? std::optional(text == "true") : std::nullopt;
    } else if constexpr (std::same_as<T, char>) {
        if (text == "tab" || text == "\\t") return '\t';
        if (text == "space") return ' ';
        return text.size() == 1 ? std::optional(text[0]) : std::nullopt;
    } else if constexpr (NamedEnum<T>) {
        const auto names = names_of(T{});
        const auto position = std::find(names.begin(), names.end(), text) - names.begin();
        return position < std::ssize(names) ? std::optional(static_cast<T>(position)) : std::nullopt;
    } else {
        if constexpr (std::integral<T>) {
            // A large count is often written as 1e7.
            const auto number =
                text.find_first_of("eE") != std::string_view::npos ? parse_setting<double>(text) : std::nullopt;
            constexpr double exact_up_to = 0x1p53;
            if (number && *number == std::trunc(*number) && std::abs(*number) <= exact_up_to)
                return parse_setting<T>(concat(static_cast<std::int64_t>(*number)));
        }
        T value{};
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
    }
}

template <Setting T>
[[nodiscard]] std::string setting_text(const T& value) {
    if constexpr (std::same_as<T, bool>) {
        return value ? "true" : "false";
    } else if constexpr (NamedEnum<T>) {
        return std::string(name_of(value));
    } else {
        return concat(value);
    }
}

template <class Field>
struct FieldValue {
    using Type = Field;
};

template <class T>
struct FieldValue<std::optional<T>> {
    using Type = T;
};

template <class Field>
using SettingOf = typename FieldValue<Field>::Type;

/// A setting, or an optional one.
template <class Field>
concept SettingField = Setting<SettingOf<Field>>;

/// A field with its type erased, so that the code for options is compiled once, and not for each task.
struct SettingAccess {
    std::optional<std::string> (*print)(const void* field);
    bool (*parse)(void* field, std::string_view text);
    std::vector<std::string_view> (*names)();
};

template <SettingField Field>
inline constexpr SettingAccess setting_access{.print = [](const void* field) -> std::optional<std::string> {
                                                  const std::optional<SettingOf<Field>> value =
                                                      *static_cast<const Field*>(field);
                                                  return value ? std::optional(setting_text(*value)) : std::nullopt;
                                              },
                                              .parse =
                                                  [](void* field, std::string_view text) {
                                                      const auto value = parse_setting<SettingOf<Field>>(text);
                                                      // NOLINTNEXTLINE(bugprone-optional-value-conversion)
                                                      if (value) *static_cast<Field*>(field) = *value;
                                                      return value.has_value();
                                                  },
                                              .names = []() -> std::vector<std::string_view> {
                                                  if constexpr (NamedEnum<SettingOf<Field>>) {
                                                      const auto names = names_of(SettingOf<Field>{});
                                                      return {names.begin(), names.end()};
                                                  } else {
                                                      return {};
                                                  }
                                              }};

}  // namespace meander::detail
