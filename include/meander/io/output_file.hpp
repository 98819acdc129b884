#pragma once

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <meander/core/workspace.hpp>
#include <meander/io/detail/file_system.hpp>
#include <meander/io/source.hpp>

namespace meander {

/// A file that appears whole or not at all: it is written beside its destination, and synced and renamed by commit().
/// A destination that cannot be replaced, such as a mounted file or one of another owner, is overwritten from the
/// finished copy. Pipes, devices and open descriptors are appended to, and the path "-" is standard output.
/// Open it before a long computation, so that an unwritable path fails first.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path) : path_(std::move(path)) {
        namespace fs = std::filesystem;
        const std::string name = path_.lexically_normal().string();
        const bool descriptor =
            name.starts_with("/dev/std") || name.starts_with("/dev/fd/") || name.starts_with("/proc/");
        if (name == "-" || (descriptor && detail::is_open_on(stdout, path_))) {
            standard_output_ = true;
            return;
        }
        std::error_code error;
        const fs::file_status status = fs::status(path_, error);
        if (fs::exists(status)) {
            // Appending changes nothing, but fails on a folder or a protected file.
            file_.reset(std::fopen(path_.string().c_str(), "ab"));
            if (!file_) detail::fail_with_errno("write", path_);
            if (descriptor || !fs::is_regular_file(status) || detail::is_open_on(stdout, path_) ||
                detail::is_open_on(stderr, path_))
                return;
        }
        destination_ = fs::weakly_canonical(fs::absolute(path_, error), error);
        if (error || !destination_.has_filename()) throw FileError(concat("cannot write '", path_.string(), "'"));
        if (!open_temporary(destination_.parent_path())) {
            if (!fs::exists(status) || !open_temporary(fs::temp_directory_path(error)))
                detail::fail_with_errno("write", path_);
            overwrite_ = true;
        }
        if (!fs::exists(status)) return;
        overwrite_ = overwrite_ || !detail::copy_owner(destination_, file_.get());
        fs::permissions(temporary_, overwrite_ ? fs::perms::owner_read | fs::perms::owner_write : status.permissions(),
                        error);
    }

    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    ~OutputFile() {
        file_.reset();
        std::error_code ignored;
        if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// What a signal handler should delete. Empty if nothing.
    [[nodiscard]] const std::filesystem::path& temporary_path() const { return temporary_; }

    void write(std::string_view bytes) {
        constexpr std::size_t piece = std::size_t{1} << 24U;
        for (; !bytes.empty(); bytes.remove_prefix(std::min(piece, bytes.size()))) {
            const std::size_t size = std::min(piece, bytes.size());
            if (std::fwrite(bytes.data(), 1, size, stream()) != size) detail::fail_with_errno("write", path_);
            written_ += size;
            if (written_ % piece < size && !temporary_.empty()) detail::start_synchronizing(stream());
        }
    }

    /// Writes what format(row, text) appends for each row. Printing numbers is slow, so it runs on all threads.
    void write_rows(Index rows, Workspace& workspace, FunctionRef<void(Index row, std::string& text)> format) {
        constexpr Index rows_per_piece = 256;
        std::vector<std::string> pieces(8 * static_cast<std::size_t>(workspace.threads()));
        for (Index first = 0; first < rows; first += std::ssize(pieces) * rows_per_piece) {
            workspace.for_each(std::ssize(pieces), [&](Index piece, Workspace&) {
                std::string text = std::move(pieces[piece]);
                text.clear();
                const Index begin = first + piece * rows_per_piece;
                for (Index row = begin; row < std::min(rows, begin + rows_per_piece); ++row) format(row, text);
                pieces[piece] = std::move(text);
            });
            for (const std::string& text : pieces) write(text);
        }
    }

    /// Shows a full disk now. Of files that belong together, flush all before committing any.
    void flush() {
        if (std::fflush(stream()) != 0 || (!temporary_.empty() && !detail::synchronize(stream())))
            detail::fail_with_errno("write", path_);
    }

    void commit() {
        flush();
        if (file_ && std::fclose(file_.release()) != 0) detail::fail_with_errno("write", path_);
        if (temporary_.empty()) return;
        std::error_code error;
        if (!overwrite_) std::filesystem::rename(temporary_, destination_, error);
        if (overwrite_ || (error && std::filesystem::is_regular_file(destination_))) {
            overwrite();
            return;
        }
        if (error) throw FileError(concat("cannot write ", path_.string(), ": ", error.message()));
        temporary_.clear();
        // The new name is safe only once its folder is.
        if (const detail::FileHandle folder(std::fopen(destination_.parent_path().string().c_str(), "rb")); folder)
            detail::synchronize(folder.get());
    }

private:
    bool open_temporary(const std::filesystem::path& folder) {
        for (int attempt = 0;; ++attempt) {
            const std::filesystem::path candidate = folder / concat(".meander-", attempt, ".part");
            detail::FileHandle opened(std::fopen(candidate.string().c_str(), "wbx"));
            if (!opened && errno == EEXIST) continue;
            if (!opened) return false;
            file_ = std::move(opened);
            temporary_ = candidate;
            return true;
        }
    }

    /// If this fails, the finished copy is kept.
    void overwrite() {
        const std::filesystem::path finished = std::exchange(temporary_, {});
        const std::uintmax_t size = std::filesystem::file_size(finished);
        const detail::FileHandle from(std::fopen(finished.string().c_str(), "rb"));
        const detail::FileHandle to(std::fopen(destination_.string().c_str(), "r+b"));
        bool good = from && to && detail::reserve_space(to.get(), size);
        std::string buffer(std::size_t{1} << 20U, '\0');
        for (std::uintmax_t left = size; good && left > 0;) {
            const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), from.get());
            good = count > 0 && std::fwrite(buffer.data(), 1, count, to.get()) == count;
            left -= count;
        }
        std::error_code error;
        good = good && std::fflush(to.get()) == 0;
        if (good) std::filesystem::resize_file(destination_, size, error);
        if (!good || error || !detail::synchronize(to.get())) {
            throw FileError(concat("cannot write ", path_.string(), ": ", std::generic_category().message(errno),
                                   "; the result is in ", finished.string()));
        }
        std::filesystem::remove(finished, error);
    }

    [[nodiscard]] std::FILE* stream() const {
        if (!file_ && !standard_output_) throw FileError(concat(path_.string(), " is already committed"));
        return file_ ? file_.get() : stdout;
    }

    std::filesystem::path path_;
    std::filesystem::path destination_;
    std::filesystem::path temporary_;
    detail::FileHandle file_;
    std::size_t written_ = 0;
    bool standard_output_ = false;
    bool overwrite_ = false;
};

/// Replaces the file in one step, so that it is whole whenever the program stops.
inline void write_file(const std::filesystem::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace meander
