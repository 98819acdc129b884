#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <meander/core/workspace.hpp>
#include <meander/io/source.hpp>

namespace meander {

/// A file that appears whole or not at all: it is written beside its destination, and renamed by commit().
/// Open it before a long computation, so that an unwritable path fails first. The path "-" is standard output.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path) : path_(std::move(path)) {
        namespace fs = std::filesystem;
        if (path_ == "-") return;
        std::error_code error;
        const fs::file_status status = fs::status(path_, error);
        if (fs::exists(status)) {
            // Appending changes nothing, but fails on a folder or a protected file.
            file_.reset(std::fopen(path_.string().c_str(), "ab"));
            if (!file_) detail::fail_with_errno("write", path_);
            if (!fs::is_regular_file(status)) return;  // A pipe or a device must not be replaced.
        }
        destination_ = fs::weakly_canonical(path_, error);
        if (error || !destination_.has_filename()) throw FileError(concat("cannot write '", path_.string(), "'"));
        for (int attempt = 0; temporary_.empty(); ++attempt) {
            const fs::path candidate = destination_.parent_path() / concat(".meander-", attempt, ".part");
            file_.reset(std::fopen(candidate.string().c_str(), "wbx"));
            if (!file_ && errno != EEXIST) detail::fail_with_errno("write", path_);
            if (file_) temporary_ = candidate;
        }
        if (fs::exists(status)) fs::permissions(temporary_, status.permissions(), error);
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
        if (bytes.empty()) return;
        if (std::fwrite(bytes.data(), 1, bytes.size(), stream()) != bytes.size())
            detail::fail_with_errno("write", path_);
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
        if (std::fflush(stream()) != 0) detail::fail_with_errno("write", path_);
    }

    void commit() {
        flush();
        if (file_ && std::fclose(file_.release()) != 0) detail::fail_with_errno("write", path_);
        if (temporary_.empty()) return;
        std::error_code error;
        std::filesystem::rename(temporary_, destination_, error);
        if (error) throw FileError(concat("cannot write ", path_.string(), ": ", error.message()));
        temporary_.clear();
    }

private:
    [[nodiscard]] std::FILE* stream() const {
        if (!file_ && path_ != "-") throw FileError(concat(path_.string(), " is already committed"));
        return file_ ? file_.get() : stdout;
    }

    std::filesystem::path path_;
    std::filesystem::path destination_;
    std::filesystem::path temporary_;
    detail::FileHandle file_;
};

/// Replaces the file in one step, so that it is whole whenever the program stops.
inline void write_file(const std::filesystem::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace meander
