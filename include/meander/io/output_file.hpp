#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

#include <meander/core/config.hpp>
#include <meander/core/workspace.hpp>
#include <meander/io/source.hpp>

namespace meander {

/// A file that appears whole or not at all: it is written beside its destination, and synced and renamed by commit().
/// A destination that cannot be replaced, such as a mounted file or one of another owner, is overwritten from the
/// finished copy. Pipes, devices and open descriptors are appended to, and the path "-" is standard output.
/// Open it before a long computation, so that an unwritable path fails first.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);

    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    ~OutputFile();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// What a signal handler should delete. Empty if nothing.
    [[nodiscard]] const std::filesystem::path& temporary_path() const { return temporary_; }

    void write(std::string_view bytes);

    /// Writes what format(row, text) appends for each row. Printing numbers is slow, so it runs on all threads.
    void write_rows(Index rows, Workspace& workspace, FunctionRef<void(Index row, std::string& text)> format);

    /// Shows a full disk now. Of files that belong together, flush all before committing any.
    void flush();

    void commit();

private:
    bool open_temporary(const std::filesystem::path& folder);

    /// If this fails, the finished copy is kept.
    void overwrite();

    [[nodiscard]] std::FILE* stream() const;

    std::filesystem::path path_;
    std::filesystem::path destination_;
    std::filesystem::path temporary_;
    detail::FileHandle file_;
    std::size_t written_ = 0;
    bool standard_output_ = false;
    bool overwrite_ = false;
};

/// Replaces the file in one step, so that it is whole whenever the program stops.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/io/detail/output_file.ipp>
#endif
