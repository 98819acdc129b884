#pragma once

#include <string>
#include <string_view>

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
        escaped += length == 0 ? "\xef\xbf\xbd"
                   : c == '<'  ? "&lt;"
                   : c == '>'  ? "&gt;"
                   : c == '&'  ? "&amp;"
                               : text.substr(0, length);
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return escaped;
}

}  // namespace meander::detail
