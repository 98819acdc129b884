/// Files of one named vector per node: tables, word2vec text, and .npy with the names beside it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/graph/named_vectors.hpp>
#include <meander/io/detail/column_census.hpp>
#include <meander/io/npy.hpp>
#include <meander/io/table.hpp>
#include <meander/io/table_format.hpp>

namespace meander {

enum class VectorFormat : std::uint8_t { table, word2vec, npy };

/// Standard output and devices take a table.
[[nodiscard]] inline VectorFormat vector_format(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".txt" || extension == ".emb") return VectorFormat::word2vec;
    if (extension == ".npy") return VectorFormat::npy;
    require(extension == ".tsv" || extension == ".csv" || path == "-" || path.string().starts_with("/dev/"),
            "cannot tell a format from '", path.string(), "'; end it with .tsv, .csv, .npy, .txt or .emb");
    return VectorFormat::table;
}

/// Where the names of a .npy file are kept, one on a line: out.names.txt for out.npy.
[[nodiscard]] inline std::filesystem::path names_path(std::filesystem::path npy_path) {
    return npy_path.replace_extension(".names.txt");
}

/// Throws unless the format of `path` can hold every name.
inline void require_writable_names(const std::filesystem::path& path, const NodeNames& names) {
    const VectorFormat format = vector_format(path);
    if (format == VectorFormat::table) return;
    const std::string_view forbidden = format == VectorFormat::word2vec ? " \t\r\n" : "\r\n";
    for (const std::string& name : names) {
        if (!name.empty() && name.find_first_of(forbidden) == std::string::npos) continue;
        throw InvalidInput(concat("a ", extension_of(path), " file cannot hold the node name ", detail::excerpt(name),
                                  ", because of its white space; write .tsv or .csv"));
    }
}

/// Writes in the format of the file's extension; `names_file` is needed for .npy alone. The caller commits.
template <Real Scalar>
void write_vectors(OutputFile& file, OutputFile* names_file, const NodeNames& names, View<const Scalar> vectors,
                   Workspace& workspace) {
    require(names.size() == vectors.rows(), "there are ", names.size(), " names for ", vectors.rows(), " vectors");
    require_writable_names(file.path(), names);
    const VectorFormat kind = vector_format(file.path());
    if (kind == VectorFormat::npy) {
        require(names_file != nullptr, "a .npy file needs a second file for its names");
        write_npy(file, vectors);
        for (const std::string& name : names) names_file->write(name + '\n');
        return;
    }
    const bool table = kind == VectorFormat::table;
    const TableFormat format = table ? TableFormat(file.path()) : TableFormat(' ');
    std::string header;
    if (table) {
        format.add(header, "node");
        for (Index j = 0; j < vectors.cols(); ++j) format.add(header, concat('x', j));
        TableFormat::end_row(header);
    } else {
        format.add_row(header, vectors.rows(), vectors.cols());
    }
    file.write(header);
    file.write_rows(vectors.rows(), workspace, [&](Index i, std::string& text) {
        if (table) {
            format.add(text, names[i]);
        } else {
            text.append(names[i]).push_back(' ');
        }
        for (Index j = 0; j < vectors.cols(); ++j) format.add(text, vectors(i, j));
        TableFormat::end_row(text);
    });
}

/// Writes one row per node in the format of the extension. Numbers read back exactly.
template <Real Scalar>
void write_embedding(const std::filesystem::path& path, const NodeNames& names, const Matrix<Scalar>& vectors,
                     int threads = 0) {
    Workspace workspace(threads);
    std::optional<OutputFile> names_file;
    if (vector_format(path) == VectorFormat::npy) names_file.emplace(names_path(path));
    OutputFile file(path);
    write_vectors(file, names_file ? &*names_file : nullptr, names, view(vectors), workspace);
    file.flush();
    if (names_file) names_file->commit();
    file.commit();
}

namespace detail {

inline NodeNames distinct_names(const Source& source, std::vector<std::string> names) {
    try {
        return names;
    } catch (const InvalidInput& error) {
        source.fail(error.what(), "; each row needs its own node, in the first column");
    }
}

/// A matrix without a column of nodes would lose its first dimension, and measurements would be taken for names.
inline void reject_bare_matrix(const Source& source, const NodeNames& names, const TableOptions& options) {
    const auto measured = [](const std::string& name) {
        const double number = to_number(name).value_or(0);
        return std::abs(number - std::round(number)) > 0;
    };
    // Identifiers such as 0704.0001 have no sign.
    const auto negative = [&](const std::string& name) { return name.starts_with('-') && measured(name); };
    const auto example = std::ranges::find_if(names, negative);
    if (example == names.end() || 2 * std::ranges::count_if(names, measured) <= names.size()) return;
    if (const Table table(source, options, 1); column_with(table.header(), Role::node) >= 0) return;
    source.fail("the first column must be the node, but holds numbers such as ", excerpt(*example),
                "; add a column named node");
}

/// Rows that, from column `first` on, hold a name in column `key` and `dimensions` numbers.
template <Real Scalar>
NamedVectors<Scalar> read_named_rows(const Source& source, RowReader& rows, Index key, Index first, Index dimensions) {
    std::vector<std::string> names;
    std::vector<Scalar> numbers;
    while (rows.next()) {
        if (rows.size() - first - 1 != dimensions) {
            rows.fail("expected a node and ", dimensions, " numbers, but found ", rows.size() - first - 1, " numbers");
        }
        if (rows[key].empty()) rows.fail("the node is missing");
        names.emplace_back(rows[key]);
        for (Index j = first; j < rows.size(); ++j) {
            if (j == key) continue;
            const double value = rows.number(rows[j], "value");
            if (std::abs(value) > std::nextafter(std::numeric_limits<Scalar>::max(), 0))
                rows.fail("the value ", value, " is too large");
            numbers.push_back(static_cast<Scalar>(value));
        }
    }
    if (numbers.empty()) source.fail("has no vectors");
    Matrix<Scalar> vectors(std::ssize(names), dimensions);
    std::copy(numbers.begin(), numbers.end(), vectors.data());
    return {.names = distinct_names(source, std::move(names)), .vectors = std::move(vectors)};
}

/// The header's words above the numbers, unless one is missing or repeated.
inline NodeNames value_columns(const Table& table, Index first, Index key, Index dimensions) {
    std::vector<std::string> words;
    for (Index j = first; j < std::ssize(table.header()); ++j) {
        if (j != key && !table.header()[j].empty()) words.push_back(table.header()[j]);
    }
    return std::ssize(distinct(words)) == dimensions ? NodeNames(std::move(words)) : NodeNames();
}

template <Real Scalar>
struct VectorFile {
    NamedVectors<Scalar> rows;
    NodeNames columns{};
};

/// Whether the unnamed first column is pandas' index alone, since the second names each of the nodes once.
inline bool nodes_follow_index(const Table& table, const NodeNames& nodes) {
    if (nodes.size() == 0 || table.header().size() < 3 || !table.header()[0].empty() || table.node_column() != 0)
        return false;
    const ColumnCensus second(table, 1, nodes);
    return second.identifies() && second.nodes == nodes.size();
}

/// `nodes` are those that should have rows, if that is known.
template <Real Scalar>
VectorFile<Scalar> parse_vector_file(const Source& source, const TableOptions& options, const NodeNames& nodes = {}) {
    RowReader rows(source, text_of(source), {.quotes = false, .comments = false});
    if (rows.next() && rows.size() == 2 && is_digits(rows[0]) && is_digits(rows[1])) {
        const Index count = rows.whole_number(0, "number of vectors");
        const Index dimensions = rows.whole_number(1, "number of dimensions");
        RowReader second = rows;
        const bool one_column_table = second.next() && second.size() == 2 && dimensions != 1;
        if (!one_column_table) {
            NamedVectors<Scalar> result = read_named_rows<Scalar>(source, rows, 0, 0, dimensions);
            if (result.names.size() != count)
                source.fail("declares ", count, " vectors, but holds ", result.names.size());
            return {.rows = std::move(result)};
        }
    }
    const Table table(source, options, 1);
    RowReader body = table.rows();
    const bool indexed = nodes_follow_index(table, nodes);
    const Index key = indexed ? 1 : table.node_column();
    const Index first = indexed ? 1 : table.first_column();
    const Index dimensions = std::max(table.width(), std::ssize(table.header())) - first - 1;
    return {.rows = read_named_rows<Scalar>(source, body, key, first, dimensions),
            .columns = value_columns(table, first, key, dimensions)};
}

}  // namespace detail

/// A table whose first column is the node, or word2vec text, which starts with a line of its two sizes.
template <Real Scalar>
[[nodiscard]] NamedVectors<Scalar> parse_vectors(const Source& source, const TableOptions& options = {}) {
    return detail::parse_vector_file<Scalar>(source, options).rows;
}

/// The vectors in `source`; if that is a .npy file, with the names beside the path in its name.
template <Real Scalar = float>
[[nodiscard]] NamedVectors<Scalar> parse_embedding(const Source& source, const TableOptions& options = {}) {
    if (!is_npy(source)) {
        NamedVectors<Scalar> read = parse_vectors<Scalar>(source, options);
        detail::reject_bare_matrix(source, read.names, options);
        return read;
    }
    Matrix<Scalar> vectors = parse_npy<Scalar>(source);
    if (!exists(names_path(source.name)))
        source.fail("needs its nodes' names, one on a line, in ", names_path(source.name).string());
    const Source listed = read_source(names_path(source.name));
    const std::vector<std::string_view> lines = detail::split(detail::text_of(listed), "\r\n");
    if (std::ssize(lines) != vectors.rows()) {
        listed.fail("has ", lines.size(), " names for the ", vectors.rows(), " rows of ", source.name);
    }
    return {.names = detail::distinct_names(listed, {lines.begin(), lines.end()}), .vectors = std::move(vectors)};
}

template <Real Scalar = float>
[[nodiscard]] NamedVectors<Scalar> read_embedding(const std::filesystem::path& path, const TableOptions& options = {}) {
    return parse_embedding<Scalar>(read_source(path), options);
}

}  // namespace meander
