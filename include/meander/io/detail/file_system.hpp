/// What safe output needs of the operating system beyond the standard library. Without POSIX, it does without.
#pragma once

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <filesystem>

#if __has_include(<unistd.h>)
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace meander::detail {

#if __has_include(<unistd.h>)

/// Whether the stream is open on the file at this path.
inline bool is_open_on(std::FILE* stream, const std::filesystem::path& path) {
    struct stat open{};
    struct stat named{};
    return fstat(fileno(stream), &open) == 0 && stat(path.c_str(), &named) == 0 && open.st_dev == named.st_dev &&
           open.st_ino == named.st_ino;
}

/// False if the owner or the group of `original` cannot be given to the open file.
inline bool copy_owner(const std::filesystem::path& original, std::FILE* stream) {
    struct stat status{};
    return stat(original.c_str(), &status) == 0 && fchown(fileno(stream), status.st_uid, status.st_gid) == 0;
}

/// Waits until what was flushed is on the disk. Some file systems cannot, which is no failure.
inline bool synchronize(std::FILE* stream) { return fsync(fileno(stream)) == 0 || errno == EINVAL || errno == ENOTSUP; }

/// Lets the disk begin, so that little is left to wait for.
inline void start_synchronizing([[maybe_unused]] std::FILE* stream) {
#ifdef SYNC_FILE_RANGE_WRITE
    sync_file_range(fileno(stream), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

/// False if the disk has no room for a file of this size. The contents stay as they are.
inline bool reserve_space([[maybe_unused]] std::FILE* stream, [[maybe_unused]] std::uintmax_t bytes) {
#ifdef FALLOC_FL_KEEP_SIZE
    return bytes == 0 || fallocate(fileno(stream), FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(bytes)) == 0 ||
           errno == EOPNOTSUPP;
#else
    return true;
#endif
}

#else

inline bool is_open_on(std::FILE*, const std::filesystem::path&) { return false; }
inline bool copy_owner(const std::filesystem::path&, std::FILE*) { return true; }
inline bool synchronize(std::FILE*) { return true; }
inline void start_synchronizing(std::FILE*) {}
inline bool reserve_space(std::FILE*, std::uintmax_t) { return true; }

#endif

}  // namespace meander::detail
