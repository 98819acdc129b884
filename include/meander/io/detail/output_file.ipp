#pragma once

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <system_error>
#include <utility>
#include <vector>

#include <meander/io/detail/file_system.hpp>
#include <meander/io/output_file.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
    namespace fs = std::filesystem;
    const std::string name = path_.lexically_normal().string();
    const bool descriptor = name.starts_with("/dev/std") || name.starts_with("/dev/fd/") || name.starts_with("/proc/");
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
    if (error || !destination_.has_filename()) throw FileError(detail::concat("cannot write '", path_.string(), "'"));
    if (!open_temporary(destination_.parent_path())) {
        if (!fs::exists(status) || !open_temporary(fs::temp_directory_path(error)))
            detail::fail_with_errno("write", path_);
        overwrite_ = true;
    }
    if (!fs::exists(status)) return;
    overwrite_ = overwrite_ || !detail::copy_owner(destination_, file_.get()) ||
                 !detail::copy_access_list(destination_, file_.get());
    fs::permissions(temporary_, overwrite_ ? fs::perms::owner_read | fs::perms::owner_write : status.permissions(),
                    error);
}

MEANDER_API OutputFile::~OutputFile() {
    file_.reset();
    std::error_code ignored;
    if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
}

MEANDER_API void OutputFile::write(std::string_view bytes) {
    constexpr std::size_t piece = std::size_t{1} << 24U;
    for (; !bytes.empty(); bytes.remove_prefix(std::min(piece, bytes.size()))) {
        const std::size_t size = std::min(piece, bytes.size());
        if (std::fwrite(bytes.data(), 1, size, stream()) != size) detail::fail_with_errno("write", path_);
        written_ += size;
        if (written_ % piece < size && !temporary_.empty()) detail::start_synchronizing(stream());
    }
}

MEANDER_API void OutputFile::write_rows(Index rows, Workspace& workspace,
                                        FunctionRef<void(Index row, std::string& text)> format) {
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

MEANDER_API void OutputFile::flush() {
    if (std::fflush(stream()) != 0 || (!temporary_.empty() && !detail::synchronize(stream())))
        detail::fail_with_errno("write", path_);
}

MEANDER_API void OutputFile::commit() {
    flush();
    if (file_ && std::fclose(file_.release()) != 0) detail::fail_with_errno("write", path_);
    if (temporary_.empty()) return;
    std::error_code error;
    if (!overwrite_) std::filesystem::rename(temporary_, destination_, error);
    if (overwrite_ || (error && std::filesystem::is_regular_file(destination_))) {
        overwrite();
        return;
    }
    if (error) throw FileError(detail::concat("cannot write ", path_.string(), ": ", error.message()));
    temporary_.clear();
    // The new name is safe only once its folder is.
    if (const detail::FileHandle folder(std::fopen(destination_.parent_path().string().c_str(), "rb")); folder)
        detail::synchronize(folder.get());
}

MEANDER_API bool OutputFile::open_temporary(const std::filesystem::path& folder) {
    for (int attempt = 0;; ++attempt) {
        const std::filesystem::path candidate = folder / detail::concat(".meander-", attempt, ".part");
        detail::FileHandle opened(std::fopen(candidate.string().c_str(), "wbx"));
        if (!opened && errno == EEXIST) continue;
        if (!opened) return false;
        file_ = std::move(opened);
        temporary_ = candidate;
        return true;
    }
}

MEANDER_API void OutputFile::overwrite() {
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
        throw FileError(detail::concat("cannot write ", path_.string(), ": ", std::generic_category().message(errno),
                                       "; the result is in ", finished.string()));
    }
    std::filesystem::remove(finished, error);
}

MEANDER_API std::FILE* OutputFile::stream() const {
    if (!file_ && !standard_output_) throw FileError(detail::concat(path_.string(), " is already committed"));
    return file_ ? file_.get() : stdout;
}

MEANDER_API void write_file(const std::filesystem::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace meander
