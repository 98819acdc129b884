#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>
#include <utility>

#include <meander/core/error.hpp>

namespace meander::detail {

/// The length of the UTF-8 character at the start of the text, or 0 if there is none that XML allows.
inline std::size_t xml_character_length(std::string_view text) {
    const auto byte = [&](std::size_t k) -> unsigned {
        return k < text.size() ? static_cast<unsigned char>(text[k]) : 0;
    };
    if (byte(0) < 0x80) return byte(0) >= 0x20 ? 1 : 0;
    const std::size_t length = byte(0) < 0xe0 ? 2 : byte(0) < 0xf0 ? 3 : 4;
    unsigned code = byte(0) & (0x7fU >> length);
    for (std::size_t k = 1; k < length; ++k) {
        if ((byte(k) & 0xc0U) != 0x80) return 0;
        code = code << 6U | (byte(k) & 0x3fU);
    }
    const unsigned least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    const bool allowed = code >= least && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) && (code | 1U) != 0xffff;
    return byte(0) >= 0xc0 && byte(0) < 0xf8 && allowed ? length : 0;
}

/// Any bytes as XML text. One that XML cannot hold would make the whole file unreadable, so it shows as U+FFFD.
inline std::string xml_text(std::string_view text) {
    std::string escaped;
    while (!text.empty()) {
        const std::size_t length = xml_character_length(text);
        const char c = text[0];
        escaped += c == '\t' || c == '\n' || c == '\r' ? concat("&#", int{c}, ';')
                   : length == 0                       ? "\xef\xbf\xbd"
                   : c == '<'                          ? "&lt;"
                   : c == '>'                          ? "&gt;"
                   : c == '&'                          ? "&amp;"
                   : c == '"'                          ? "&quot;"
                                                       : std::string(text.substr(0, length));
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return escaped;
}

/// Text with its character entities, such as &amp; and &#233;, in UTF-8. Others stay as they are.
inline std::string without_entities(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, unsigned>, 5> named{
        {{"amp", '&'}, {"quot", '"'}, {"apos", '\''}, {"lt", '<'}, {"gt", '>'}}};
    std::string plain;
    while (!text.empty()) {
        const std::size_t end = text[0] == '&' ? text.substr(0, 10).find(';') : std::string_view::npos;
        const std::string_view entity = end == std::string_view::npos ? "" : text.substr(1, end - 1);
        unsigned code = 0;
        if (const bool hex = entity.starts_with("#x"); entity.starts_with('#'))
            std::from_chars(entity.data() + (hex ? 2 : 1), entity.data() + entity.size(), code, hex ? 16 : 10);
        for (const auto& [name, value] : named) code = entity == name ? value : code;
        const bool known = code > 0 && code <= 0x10ffff;
        const unsigned following = !known || code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        const unsigned lead = following == 0 ? 0 : 0xff80U >> following;
        plain += known ? static_cast<char>(lead | code >> (6 * following)) : text[0];
        for (unsigned k = following; k-- > 0;) plain += static_cast<char>(0x80U | (code >> (6 * k) & 0x3fU));
        text.remove_prefix(known ? end + 1 : 1);
    }
    return plain;
}

}  // namespace meander::detail
