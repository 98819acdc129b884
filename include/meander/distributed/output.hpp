/// One .npy file, and the names beside it, of which each rank writes its rows.
#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include <meander/distributed/petsc.hpp>
#include <meander/io/detail/npy.hpp>
#include <meander/io/vectors.hpp>

namespace meander::distributed {
namespace detail {

/// Rank 0 owns the temporary file, and all write to it. The ranks must share a file system.
class SharedFile {
public:
    SharedFile(MPI_Comm comm, const std::filesystem::path& path) : comm_(comm), name_(path.string()) {
        together(comm, [&] {
            if (rank_in(comm) == 0) temporary_ = file_.emplace(path).temporary_path().string();
            require(!file_ || !temporary_.empty(), "several ranks can write only to a regular file, and ", name_,
                    " is none");
        });
        broadcast(comm, temporary_, 0);
        together(comm, [&] { close(open()); });
    }

    /// Rank 0's header, and then each rank's bytes in turn.
    void write(std::string_view header, std::string_view bytes) {
        const Index offset = std::ssize(header) + sum_before(comm_, std::ssize(bytes));
        together(comm_, [&] {
            MPI_File file = open();
            const bool written = write_at(file, 0, file_ ? header : "") && write_at(file, offset, bytes);
            close(file);
            if (!written) throw FileError(concat("cannot write all of ", name_, "; is the disk full?"));
        });
    }

    void commit() {
        together(comm_, [&] {
            if (file_) file_->commit();
        });
    }

private:
    [[nodiscard]] MPI_File open() const {
        MPI_File file = MPI_FILE_NULL;
        if (MPI_File_open(MPI_COMM_SELF, temporary_.c_str(), MPI_MODE_WRONLY, MPI_INFO_NULL, &file) != MPI_SUCCESS)
            throw FileError(
                concat("rank ", rank_in(comm_), " cannot write ", name_, "; do all ranks share that folder?"));
        return file;
    }

    void close(MPI_File file) const {
        if (MPI_File_close(&file) != MPI_SUCCESS) throw FileError(concat("cannot finish writing ", name_));
    }

    static bool write_at(MPI_File file, Index offset, std::string_view bytes) {
        constexpr Index most = Index{1} << 30;
        for (Index done = 0; done < std::ssize(bytes); done += most) {
            const auto length = static_cast<int>(std::min(most, std::ssize(bytes) - done));
            MPI_Status status;
            int count = 0;
            if (MPI_File_write_at(file, offset + done, &bytes[done], length, MPI_BYTE, &status) != MPI_SUCCESS ||
                MPI_Get_count(&status, MPI_BYTE, &count) != MPI_SUCCESS || count != length)
                return false;
        }
        return true;
    }

    MPI_Comm comm_;
    std::string name_;
    std::string temporary_;
    std::optional<OutputFile> file_;
};

inline std::filesystem::path npy_path(const std::filesystem::path& path) {
    require(extension_of(path) == ".npy", "several ranks write .npy only, so end '", path.string(), "' with that");
    return path;
}

}  // namespace detail

/// Both files appear whole or not at all. Make it before the work, so that a bad path fails first.
class EmbeddingFile {
public:
    EmbeddingFile(MPI_Comm comm, const std::filesystem::path& path)
        : comm_(comm), vectors_(comm, detail::npy_path(path)), names_(comm, names_path(path)) {}

    /// Takes this rank's rows. meander::read_embedding reads the result.
    template <Real Scalar>
    void write(std::span<const PetscInt> ids, const Matrix<Scalar>& rows) {
        detail::together(comm_, [&] {
            detail::require(std::ssize(ids) == rows.rows(), "there are ", ids.size(), " ids for ", rows.rows(),
                            " rows");
        });
        const auto nodes = static_cast<Index>(detail::reduced(comm_, static_cast<double>(rows.rows()), MPI_SUM));
        std::string lines;
        for (const PetscInt id : ids) lines += detail::concat(id, '\n');
        vectors_.write(detail::npy_header<Scalar>(nodes, rows.cols()),
                       {reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(Scalar)});
        names_.write("", lines);
        names_.commit();
        vectors_.commit();
    }

private:
    MPI_Comm comm_;
    detail::SharedFile vectors_;
    detail::SharedFile names_;
};

}  // namespace meander::distributed
