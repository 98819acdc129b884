#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <meander/io/detail/npy.hpp>
#include <meander/io/table_format.hpp>
#include <meander/io/vectors.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API std::optional<std::filesystem::path> names_beside(const Source& array) {
    for (const char* ending : {"", ".gz"}) {
        if (std::filesystem::path path = names_path(array.name) += ending; exists(path)) return path;
    }
    return std::nullopt;
}

MEANDER_API NodeNames distinct_names(const Source& source, std::vector<std::string> names, Sides sides,
                                     std::vector<bool> integers) {
    try {
        return {std::move(names), std::move(sides), std::move(integers)};
    } catch (const InvalidInput& error) {
        source.fail(error.what(), "; each row needs its own node, in the first column or the `id_column`");
    }
}

/// Whether the ids' spelling would not tell which are text, so that the file must.
inline bool needs_id_types(const NodeNames& names) {
    const bool all_spell = std::ranges::all_of(names, spells_integer);
    const auto misleads = [&](Node u) { return spells_integer(names[u]) && !names.is_integer(u); };
    return (all_spell || names.two_sided()) && std::ranges::any_of(names.in_order(), misleads);
}

/// For a .npy file, as a comment in its header: the first row and the one past the last whose ids are text.
inline constexpr std::string_view text_ids_mark = "# text ids ";

inline std::string text_ids_comment(const NodeNames& names) {
    if (!needs_id_types(names)) return "";
    Index first = 0;
    Index end = names.size();
    while (names.is_integer(first)) ++first;
    while (names.is_integer(end - 1)) --end;
    return concat(' ', text_ids_mark, first, ' ', end);
}

MEANDER_API NodeNames names_of_rows(const Source& matrix, Index rows) {
    const std::optional<std::filesystem::path> beside = names_beside(matrix);
    if (!beside) matrix.fail("needs its nodes' names, one on a line, in ", names_path(matrix.name).string());
    const Source listed = matrix.open ? matrix.open(*beside) : read_source(*beside);
    const std::vector<std::string_view> lines = split(text_of(listed), "\r\n");
    if (std::ssize(lines) != rows) listed.fail("has ", lines.size(), " names for the ", rows, " rows of ", matrix.name);
    const std::string_view header =
        std::string_view(matrix.bytes).substr(0, std::min<std::size_t>(matrix.bytes.find('\n', 10), 512));
    std::vector<bool> integers;
    if (const std::size_t mark = header.find(text_ids_mark); mark != std::string_view::npos) {
        std::vector<std::string_view> range = split(header.substr(mark + text_ids_mark.size()), " ");
        range.resize(2);
        const Index first = parse_setting<Index>(range[0]).value_or(0);
        const Index end = parse_setting<Index>(range[1]).value_or(0);
        for (Index i = 0; i < rows; ++i) integers.push_back(spells_integer(lines[i]) && (i < first || i >= end));
    }
    return distinct_names(listed, {lines.begin(), lines.end()}, {}, std::move(integers));
}

MEANDER_API bool is_word2vec(const Source& source) {
    RowReader rows(source, text_of(source), {.quotes = false, .comments = false});
    if (!rows.next() || rows.size() != 2 || !is_digits(rows[0]) || !is_digits(rows[1])) return false;
    const bool one_dimension = rows[1] == "1";
    return !rows.next() || rows.size() != 2 || one_dimension;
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
    if (const TableReader table(source, options); column_with(table.header(), Role::node) >= 0) return;
    source.fail("the first column must be the node, but holds numbers such as ", excerpt(*example),
                "; add a column named node");
}

MEANDER_API VectorColumns vector_columns(const TableReader& table, const NodeNames& nodes) {
    const std::vector<std::string>& header = table.header();
    VectorColumns columns{
        .first = table.first_column(), .end = std::max(table.width(), std::ssize(header)), .key = table.node_column()};
    const bool ours = header.size() > 2 && header[1] == "x0";
    if (std::ssize(header) != columns.end || header.size() <= 2 || (!ours && !nodes.two_sided())) return columns;
    if (ours && header.back() == "name") columns.display_name = --columns.end;
    if (header[columns.end - 1] == "side") columns.side = --columns.end;
    return columns;
}

MEANDER_API bool add_side(std::string_view name, Sides& sides) {
    const int side = sides.of_node.empty() || name == sides.names[0] ? 0 : 1;
    if (name.empty() || (!sides.names[side].empty() && sides.names[side] != name)) return false;
    sides.names[side] = name;
    sides.of_node.push_back(static_cast<std::uint8_t>(side));
    return true;
}

template <Real Scalar>
NamedVectors<Scalar> read_named_rows(const Source& source, RowReader& rows, const VectorColumns& columns) {
    const Index widest = std::max({columns.end, columns.side + 1, columns.display_name + 1});
    std::vector<std::string> names;
    Sides sides;
    std::vector<Scalar> numbers;
    std::vector<bool> integers;
    bool any_marked = false;
    while (rows.next()) {
        if (rows.size() < columns.end || rows.size() > widest) {
            rows.fail("expected a node and ", columns.dimensions(), " numbers, but found ",
                      rows.size() - columns.first - 1, " numbers");
        }
        if (rows[columns.key].empty()) rows.fail("the node is missing");
        names.emplace_back(rows[columns.key]);
        if (columns.side >= 0 && !add_side(rows[columns.side], sides))
            rows.fail("the side ", excerpt(rows[columns.side]), " is not one of two");
        // An id that only looks like an integer is written in quotation marks, or in word2vec's format with a tab after
        // its row.
        const bool marked = rows.quoted(columns.key) || (columns.tab_marks_text && rows.ends_with('\t'));
        integers.push_back(spells_integer(names.back()) && !marked);
        any_marked = any_marked || (marked && spells_integer(names.back()));
        for (Index j = columns.first; j < columns.end; ++j) {
            if (j == columns.key) continue;
            const double value = rows.number(rows[j], "value");
            if (std::abs(value) > std::nextafter(std::numeric_limits<Scalar>::max(), 0))
                rows.fail("the value ", value, " is too large");
            numbers.push_back(static_cast<Scalar>(value));
        }
    }
    if (numbers.empty()) source.fail("has no vectors");
    Matrix<Scalar> vectors(std::ssize(names), columns.dimensions());
    std::copy(numbers.begin(), numbers.end(), vectors.data());
    return {.names =
                distinct_names(source, std::move(names), std::move(sides), any_marked ? integers : std::vector<bool>()),
            .vectors = std::move(vectors)};
}

MEANDER_API NodeNames value_names(const std::vector<std::string>& header, const VectorColumns& columns) {
    std::vector<std::string> words;
    for (Index j = columns.first; j < std::min(columns.end, std::ssize(header)); ++j) {
        if (j != columns.key && !header[j].empty()) words.push_back(header[j]);
    }
    return std::ssize(distinct(words)) == columns.dimensions() ? NodeNames(std::move(words)) : NodeNames();
}

template <Real Scalar>
VectorFile<Scalar> parse_vector_file(const Source& source, const TableOptions& options, const NodeNames& nodes) {
    if (is_word2vec(source)) {
        RowReader rows(source, text_of(source), {.quotes = false, .comments = false});
        rows.next();
        const Index count = rows.whole_number(0, "number of vectors");
        const Index dimensions = rows.whole_number(1, "number of dimensions");
        NamedVectors<Scalar> result = read_named_rows<Scalar>(
            source, rows, {.end = std::min(dimensions, std::ssize(source.bytes)) + 1, .tab_marks_text = true});
        if (result.names.size() != count) source.fail("declares ", count, " vectors, but holds ", result.names.size());
        return {.rows = std::move(result)};
    }
    const TableReader table(source, options, {.nodes = nodes});
    RowReader body = table.rows();
    const VectorColumns columns = vector_columns(table, nodes);
    return {.rows = read_named_rows<Scalar>(source, body, columns), .columns = value_names(table.header(), columns)};
}

}  // namespace detail

MEANDER_API VectorFormat vector_format(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".txt" || extension == ".emb") return VectorFormat::word2vec;
    if (extension == ".npy") return VectorFormat::npy;
    detail::require(extension == ".tsv" || extension == ".csv" || path == "-" || path.string().starts_with("/dev/"),
                    "cannot tell a format from '", path.string(), "'; end it with .tsv, .csv, .npy, .txt or .emb");
    return VectorFormat::table;
}

MEANDER_API void require_writable_names(const std::filesystem::path& path, const NodeNames& names) {
    const VectorFormat format = vector_format(path);
    if (format == VectorFormat::table) return;
    const std::string_view forbidden = format == VectorFormat::word2vec ? " \t\r\n" : "\r\n";
    for (Node node = 0; node < names.size(); ++node) {
        const std::string name = names.unique(node);
        if (!name.empty() && name.find_first_of(forbidden) == std::string::npos) continue;
        throw InvalidInput(detail::concat("a ", extension_of(path), " file cannot hold the node name ",
                                          detail::excerpt(name), ", because of its white space; write .tsv or .csv"));
    }
}

template <Real Scalar>
void write_vectors(OutputFile& file, OutputFile* names_file, const NodeNames& names, View<const Scalar> vectors,
                   Workspace& workspace, std::span<const std::string> display_names) {
    detail::require(names.size() == vectors.rows(), "there are ", names.size(), " names for ", vectors.rows(),
                    " vectors");
    require_writable_names(file.path(), names);
    const VectorFormat kind = vector_format(file.path());
    if (kind == VectorFormat::npy) {
        detail::require(names_file != nullptr, "a .npy file needs a second file for its names");
        detail::write_npy(file, vectors, detail::text_ids_comment(names));
        for (Node node = 0; node < names.size(); ++node) names_file->write(names.unique(node) + '\n');
        return;
    }
    const bool table = kind == VectorFormat::table;
    const bool marks_text = detail::needs_id_types(names);
    const TableFormat format = table ? TableFormat(file.path()) : TableFormat(' ');
    const NodeDetails details(names, display_names);
    std::string header;
    if (table) {
        format.add(header, "node");
        for (Index j = 0; j < vectors.cols(); ++j) format.add(header, detail::concat('x', j));
        details.add_header(format, header);
        TableFormat::end_row(header);
    } else {
        format.add_row(header, vectors.rows(), vectors.cols());
    }
    file.write(header);
    file.write_rows(vectors.rows(), workspace, [&](Index i, std::string& text) {
        const bool marked = marks_text && detail::spells_integer(names[i]) && !names.is_integer(i);
        if (table) {
            marked ? format.add_quoted(text, names[i]) : format.add(text, names[i]);
        } else {
            text.append(names.unique(i)).push_back(' ');
        }
        for (Index j = 0; j < vectors.cols(); ++j) format.add(text, vectors(i, j));
        if (table) details.add(format, text, i);
        if (marked && !table) text.insert(text.size() - 1, "\t");
        TableFormat::end_row(text);
    });
}

template <Real Scalar>
void write_embedding(const std::filesystem::path& path, const NodeNames& names, const Matrix<Scalar>& vectors,
                     int threads) {
    Workspace workspace(threads);
    std::optional<OutputFile> names_file;
    if (vector_format(path) == VectorFormat::npy) names_file.emplace(names_path(path));
    OutputFile file(path);
    write_vectors(file, names_file ? &*names_file : nullptr, names, view(vectors), workspace);
    file.flush();
    if (names_file) names_file->commit();
    file.commit();
}

template <Real Scalar>
NamedVectors<Scalar> parse_vectors(const Source& source, const TableOptions& options) {
    return detail::parse_vector_file<Scalar>(source, options).rows;
}

template <Real Scalar>
NamedVectors<Scalar> parse_embedding(const Source& source, const TableOptions& options) {
    if (!detail::is_npy(source)) {
        NamedVectors<Scalar> read = parse_vectors<Scalar>(source, options);
        detail::reject_bare_matrix(source, read.names, options);
        return read;
    }
    Matrix<Scalar> vectors = detail::parse_npy<Scalar>(source);
    return {.names = detail::names_of_rows(source, vectors.rows()), .vectors = std::move(vectors)};
}

template <Real Scalar>
NamedVectors<Scalar> read_embedding(const std::filesystem::path& path, const TableOptions& options) {
    return parse_embedding<Scalar>(read_source(path), options);
}

}  // namespace meander

#ifdef MEANDER_COMPILED
namespace meander {

template void write_vectors<float>(OutputFile& file, OutputFile* names_file, const NodeNames& names,
                                   View<const float> vectors, Workspace& workspace,
                                   std::span<const std::string> display_names);
template void write_vectors<double>(OutputFile& file, OutputFile* names_file, const NodeNames& names,
                                    View<const double> vectors, Workspace& workspace,
                                    std::span<const std::string> display_names);
template void write_embedding<float>(const std::filesystem::path& path, const NodeNames& names,
                                     const Matrix<float>& vectors, int threads);
template void write_embedding<double>(const std::filesystem::path& path, const NodeNames& names,
                                      const Matrix<double>& vectors, int threads);

namespace detail {

template VectorFile<float> parse_vector_file<float>(const Source& source, const TableOptions& options,
                                                    const NodeNames& nodes);
template VectorFile<double> parse_vector_file<double>(const Source& source, const TableOptions& options,
                                                      const NodeNames& nodes);

}  // namespace detail

template NamedVectors<float> parse_vectors<float>(const Source& source, const TableOptions& options);
template NamedVectors<double> parse_vectors<double>(const Source& source, const TableOptions& options);
template NamedVectors<float> parse_embedding<float>(const Source& source, const TableOptions& options);
template NamedVectors<double> parse_embedding<double>(const Source& source, const TableOptions& options);
template NamedVectors<float> read_embedding<float>(const std::filesystem::path& path, const TableOptions& options);
template NamedVectors<double> read_embedding<double>(const std::filesystem::path& path, const TableOptions& options);

}  // namespace meander
#endif
