/// Files of one named vector per node: tables, word2vec text, and .npy with the names beside it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/named_vectors.hpp>
#include <meander/io/detail/table_reader.hpp>
#include <meander/io/output_file.hpp>

namespace meander {

enum class VectorFormat : std::uint8_t { table, word2vec, npy };

/// Standard output and devices take a table.
[[nodiscard]] VectorFormat vector_format(const std::filesystem::path& path);

/// Where the names of a .npy file are kept, one on a line: out.names.txt for out.npy.
[[nodiscard]] inline std::filesystem::path names_path(const std::filesystem::path& npy_path) {
    return detail::without_gz(npy_path).replace_extension(".names.txt");
}

/// Throws unless the format of `path` can hold every name.
void require_writable_names(const std::filesystem::path& path, const NodeNames& names);

/// Writes in the format of the file's extension; `names_file` is needed for .npy alone, and only a table shows
/// display names. The caller commits.
template <Real Scalar>
void write_vectors(OutputFile& file, OutputFile* names_file, const NodeNames& names, View<const Scalar> vectors,
                   Workspace& workspace, std::span<const std::string> display_names = {});

/// Writes one row per node in the format of the extension. Numbers read back exactly.
template <Real Scalar>
void write_embedding(const std::filesystem::path& path, const NodeNames& names, const Matrix<Scalar>& vectors,
                     int threads = 0);

namespace detail {

/// Which columns of a file of vectors hold what.
struct VectorColumns {
    /// The node and the numbers are in those from `first` to before `end`.
    Index first = 0;
    Index end = 0;
    Index key = 0;
    /// After the numbers, as in the tables that are written here. -1 for none.
    Index side = -1;
    Index display_name = -1;
    bool tab_marks_text = false;

    [[nodiscard]] Index dimensions() const { return end - first - 1; }
};

template <Real Scalar>
struct VectorFile {
    NamedVectors<Scalar> rows;
    /// The header's words above the numbers, unless one is missing or repeated.
    NodeNames columns{};
};

/// `nodes` are those that should have rows, if that is known.
template <Real Scalar>
VectorFile<Scalar> parse_vector_file(const Source& source, const TableOptions& options, const NodeNames& nodes = {});

}  // namespace detail

/// A table whose first column is the node, or word2vec text, which starts with a line of its two sizes.
template <Real Scalar>
[[nodiscard]] NamedVectors<Scalar> parse_vectors(const Source& source, const TableOptions& options = {});

/// The vectors in `source`; if that is a .npy file, with the names beside the path in its name.
template <Real Scalar = float>
[[nodiscard]] NamedVectors<Scalar> parse_embedding(const Source& source, const TableOptions& options = {});

template <Real Scalar = float>
[[nodiscard]] NamedVectors<Scalar> read_embedding(const std::filesystem::path& path, const TableOptions& options = {});

namespace detail {

/// The file of an array's names, gzipped or not, if there is one.
std::optional<std::filesystem::path> names_beside(const Source& array);

NodeNames distinct_names(const Source& source, std::vector<std::string> names, Sides sides = {},
                         std::vector<bool> integers = {});

/// Those in the file beside a matrix.
NodeNames names_of_rows(const Source& matrix, Index rows);

/// Whether it starts with word2vec's line of two counts.
bool is_word2vec(const Source& source);

VectorColumns vector_columns(const TableReader& table, const NodeNames& nodes);

/// False if it is a third.
bool add_side(std::string_view name, Sides& sides);

NodeNames value_names(const std::vector<std::string>& header, const VectorColumns& columns);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/io/detail/vectors.ipp>
#endif
