#pragma once

#include <string_view>
#include <type_traits>

namespace meander {

/// An enumeration with a function names_of(value), which lists the names of all its values in order.
template <class E>
concept NamedEnum = std::is_enum_v<E> && requires(E value) { names_of(value).size(); };

template <NamedEnum E>
[[nodiscard]] constexpr std::string_view name_of(E value) {
    return names_of(value)[static_cast<std::size_t>(value)];
}

}  // namespace meander
