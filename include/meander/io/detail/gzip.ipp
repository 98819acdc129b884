#pragma once

#include <algorithm>
#include <memory>
#include <string_view>

#include <zlib.h>

#include <meander/io/gzip.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API Source decompressed(Source packed) {
    constexpr std::string_view magic = "\x1f\x8b";
    constexpr int gzip_only = MAX_WBITS + 16;
    if (!packed.bytes.starts_with(magic)) return packed;
    z_stream stream{};
    if (inflateInit2(&stream, gzip_only) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_streamp)> closer(&stream, inflateEnd);
    std::size_t position = 0;
    bool between_members = false;
    Source plain = read_source(packed.name, [&](char* buffer, Index capacity) {
        stream.next_out = reinterpret_cast<Bytef*>(buffer);
        stream.avail_out = static_cast<uInt>(capacity);
        while (stream.avail_out > 0) {
            const std::string_view rest = std::string_view(packed.bytes).substr(position);
            if (between_members && rest.find_first_not_of('\0') == std::string_view::npos) break;
            if (between_members && !rest.starts_with(magic))
                packed.fail("has ", rest.size(), " plain bytes after its gzipped part; compress all of it, or none");
            if (between_members) inflateReset(&stream);
            stream.next_in = reinterpret_cast<Bytef*>(packed.bytes.data() + position);
            const uInt offered = stream.avail_in = static_cast<uInt>(std::min<std::size_t>(rest.size(), 1U << 30U));
            const int status = inflate(&stream, Z_NO_FLUSH);
            position += offered - stream.avail_in;
            between_members = status == Z_STREAM_END;
            if (status != Z_OK && !between_members)
                packed.fail("cannot be decompressed: ", stream.msg != nullptr ? stream.msg : "unexpected end of file");
        }
        return capacity - static_cast<Index>(stream.avail_out);
    });
    plain.open = packed.open;
    return plain;
}

MEANDER_API Source read_any_source(const std::filesystem::path& path) {
    Source source = decompressed(read_source(path));
    source.open = read_any_source;
    return source;
}

}  // namespace meander
