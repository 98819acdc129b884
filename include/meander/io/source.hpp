#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <meander/core/config.hpp>
#include <meander/core/detail/text.hpp>
#include <meander/core/error.hpp>
#include <meander/core/function_ref.hpp>
#include <meander/table/table.hpp>

namespace meander {

/// The contents of a file, and what to call it in messages.
struct Source {
    std::string name;
    std::string bytes;
    /// For messages, where the bytes are a later part of the file.
    Index first_line = 1;
    /// Reads a file that belongs to this one, such as the names beside an array. By default, read_source.
    std::function<Source(const std::filesystem::path&)> open{};
    /// In place of the bytes.
    std::optional<Table> table{};

    template <detail::Printable... Parts>
    [[noreturn]] void fail(const Parts&... parts) const {
        throw FileError(detail::concat(name, ": ", parts...));
    }
};

/// Lets every reader of tables take one that is in memory.
[[nodiscard]] inline Source source_of(Table table, std::string name = "the table") {
    return {.name = std::move(name), .bytes = {}, .table = std::move(table)};
}

/// The extension in lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

namespace detail {

[[nodiscard]] inline std::filesystem::path without_gz(std::filesystem::path path) {
    return extension_of(path) == ".gz" ? path.replace_extension() : path;
}

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

using FileHandle = std::unique_ptr<std::FILE, CloseFile>;

}  // namespace detail

/// Collects what read(buffer, capacity) delivers until it returns 0. `path` names it, and its size is a hint.
[[nodiscard]] Source read_source(const std::filesystem::path& path, FunctionRef<Index(char*, Index)> read);

/// The path "-" is standard input.
[[nodiscard]] Source read_source(const std::filesystem::path& path);

namespace detail {

[[noreturn]] void fail_with_errno(std::string_view action, const std::filesystem::path& path);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/io/detail/source.ipp>
#endif
