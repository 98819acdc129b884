#pragma once

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <meander/core/detail/memory.hpp>
#include <meander/io/source.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API void fail_with_errno(std::string_view action, const std::filesystem::path& path) {
    const std::string reason = std::generic_category().message(errno);
    throw FileError(concat("cannot ", action, ' ', path.string(), ": ", reason));
}

}  // namespace detail

MEANDER_API std::string extension_of(const std::filesystem::path& path) {
    return detail::lowercase(path.extension().string());
}

MEANDER_API Source read_source(const std::filesystem::path& path, FunctionRef<Index(char*, Index)> read) {
    constexpr Index piece = Index{1} << 20;
    Source source{.name = path.string(), .bytes = {}};
    std::error_code unknown;
    const auto file_size = static_cast<Index>(std::filesystem::file_size(path, unknown));
    const Index expected = unknown ? 0 : file_size;
    for (Index received = 1; received > 0;) {
        const Index size = std::ssize(source.bytes);
        if (size + piece > static_cast<Index>(source.bytes.capacity())) {
            const Index capacity = std::max(expected, 2 * size) + piece;
            detail::require_memory(2.0 * static_cast<double>(capacity), detail::concat("reading ", source.name),
                                   "use a smaller file");
            source.bytes.reserve(capacity);
            detail::prefer_huge_pages(source.bytes.data(), capacity);
        }
        source.bytes.resize(size + piece);
        received = read(source.bytes.data() + size, piece);
        source.bytes.resize(size + received);
    }
    return source;
}

MEANDER_API Source read_source(const std::filesystem::path& path) {
    const detail::FileHandle file(path == "-" ? nullptr : std::fopen(path.string().c_str(), "rb"));
    if (!file && path != "-") detail::fail_with_errno("read", path);
    std::FILE* const stream = file ? file.get() : stdin;
    return read_source(file ? path : "standard input", [&](char* buffer, Index capacity) {
        const std::size_t received = std::fread(buffer, 1, capacity, stream);
        if (std::ferror(stream) != 0) detail::fail_with_errno("read", path);
        return static_cast<Index>(received);
    });
}

}  // namespace meander
