#pragma once

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include <meander/core/error.hpp>
#include <meander/core/function_ref.hpp>
#include <meander/core/memory.hpp>

namespace meander {

/// The contents of a file, and what to call it in messages.
struct Source {
    std::string name;
    std::string bytes;
    /// For messages, where the bytes are a later part of the file.
    Index first_line = 1;
    /// Reads a file that belongs to this one, such as the names beside an array. By default, read_source.
    std::function<Source(const std::filesystem::path&)> open{};

    template <Printable... Parts>
    [[noreturn]] void fail(const Parts&... parts) const {
        throw FileError(concat(name, ": ", parts...));
    }
};

namespace detail {

[[nodiscard]] inline std::string lowercase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return lower;
}

}  // namespace detail

/// The extension in lower case, with its dot.
[[nodiscard]] inline std::string extension_of(const std::filesystem::path& path) {
    return detail::lowercase(path.extension().string());
}

namespace detail {

[[nodiscard]] inline std::filesystem::path without_gz(std::filesystem::path path) {
    return extension_of(path) == ".gz" ? path.replace_extension() : path;
}

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using FileHandle = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] inline void fail_with_errno(std::string_view action, const std::filesystem::path& path) {
    const std::string reason = std::generic_category().message(errno);
    throw FileError(concat("cannot ", action, ' ', path.string(), ": ", reason));
}

}  // namespace detail

/// Collects what read(buffer, capacity) delivers until it returns 0. `path` names it, and its size is a hint.
[[nodiscard]] inline Source read_source(const std::filesystem::path& path, FunctionRef<Index(char*, Index)> read) {
    constexpr Index piece = Index{1} << 20;
    Source source{.name = path.string(), .bytes = {}};
    std::error_code unknown;
    const auto file_size = static_cast<Index>(std::filesystem::file_size(path, unknown));
    const Index expected = unknown ? 0 : file_size;
    for (Index received = 1; received > 0;) {
        const Index size = std::ssize(source.bytes);
        if (size + piece > static_cast<Index>(source.bytes.capacity())) {
            const Index capacity = std::max(expected, 2 * size) + piece;
            detail::require_memory(2.0 * static_cast<double>(capacity), concat("reading ", source.name),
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

/// The path "-" is standard input.
[[nodiscard]] inline Source read_source(const std::filesystem::path& path) {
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
