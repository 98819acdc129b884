/// What safe output needs of the operating system beyond the standard library. Without POSIX, it does without.
#pragma once

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>

#if __has_include(<unistd.h>)
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif
#ifdef __linux__
#include <sys/xattr.h>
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

/// False if the open file cannot be given the access control list of `original`, or its lack of one. Without the list,
/// the mode's middle bits would apply to the whole group; and a folder may hand down a list of its own.
inline bool copy_access_list([[maybe_unused]] const std::filesystem::path& original,
                             [[maybe_unused]] std::FILE* stream) {
#ifdef __linux__
    constexpr const char* name = "system.posix_acl_access";
    std::string list(std::size_t{1} << 16U, '\0');
    const ssize_t size = getxattr(original.c_str(), name, list.data(), list.size());
    if (size >= 0) return fsetxattr(fileno(stream), name, list.data(), size, 0) == 0;
    return errno == ENOTSUP || (errno == ENODATA && (fremovexattr(fileno(stream), name) == 0 || errno == ENODATA));
#else
    return true;
#endif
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
inline bool copy_access_list(const std::filesystem::path&, std::FILE*) { return true; }
inline bool synchronize(std::FILE*) { return true; }
inline void start_synchronizing(std::FILE*) {}
inline bool reserve_space(std::FILE*, std::uintmax_t) { return true; }

#endif

}  // namespace meander::detail
