/// Matrix Market files of real numbers, in coordinate or array form (Boisvert, Pozo and Remington, 1996).
#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include <meander/io/detail/row_reader.hpp>
#include <meander/io/graph_file.hpp>
#include <meander/table/detail/column_names.hpp>

namespace meander::detail {

struct MatrixEntries {
    Index rows = 0;
    Index cols = 0;
    /// (row, column) from 0. A pattern file has no weights.
    EdgeList entries{};
    /// Only one triangle is listed.
    bool symmetric = false;
    /// The other triangle has the opposite signs, and the diagonal is not listed.
    bool skew = false;

    /// Lists the other triangle too.
    void mirror() {
        for (Index entry = 0, listed = entries.size(); symmetric && entry < listed; ++entry) {
            const auto [row, col] = entries.pairs[entry];
            if (row == col) continue;
            entries.pairs.push_back({col, row});
            if (!entries.weights.empty()) entries.weights.push_back((skew ? -1 : 1) * entries.weights[entry]);
        }
        symmetric = false;
    }
};

[[nodiscard]] inline bool is_matrix_market(const Source& source) {
    return lowercase(std::string_view(source.bytes).substr(0, 32)).find("%matrixmarket") != std::string::npos;
}

inline void read_coordinates(RowReader& rows, bool pattern, MatrixEntries& matrix) {
    while (rows.next()) {
        if (rows.size() != (pattern ? 2 : 3)) rows.fail("expected ", pattern ? 2 : 3, " fields, not ", rows.size());
        const Index row = rows.whole_number(0, "row");
        const Index col = rows.whole_number(1, "column");
        if (row < 1 || row > matrix.rows || col < 1 || col > matrix.cols) {
            rows.fail("entry (", row, ", ", col, ") is outside the ", matrix.rows, " x ", matrix.cols,
                      " matrix; indices start at 1");
        }
        matrix.entries.pairs.push_back({static_cast<Node>(row - 1), static_cast<Node>(col - 1)});
        if (!pattern) matrix.entries.weights.push_back(rows.number(rows[2], "value"));
    }
}

/// Values come column by column. Returns how many there were.
inline Index read_array(RowReader& rows, MatrixEntries& matrix) {
    Index count = 0;
    for (NodePair position{matrix.skew ? 1 : 0, 0}; rows.next(); ++count) {
        if (rows.size() != 1) rows.fail("expected one value, not ", rows.size());
        if (const double value = rows.number(rows[0], "value"); value != 0) matrix.entries.add(position, value);
        if (++position.source < matrix.rows) continue;
        ++position.target;
        position.source = matrix.symmetric ? position.target + (matrix.skew ? 1 : 0) : 0;
    }
    return count;
}

[[nodiscard]] inline MatrixEntries parse_matrix_market(const Source& source) {
    RowReader banner(source, text_of(source), {.quotes = false, .comments = false});
    if (!is_matrix_market(source) || !banner.next()) source.fail("does not start with %%MatrixMarket");
    const std::string form = lowercase(banner[2]);
    const std::string field = lowercase(banner[3]);
    const std::string symmetry = lowercase(banner[4]);
    if ((form != "coordinate" && form != "array") || !among(symmetry, " general symmetric skew-symmetric ") ||
        (field != "real" && field != "double" && !field.ends_with("integer") && field != "pattern")) {
        banner.fail(
            "expected coordinate or array, then real, integer or pattern, then general, symmetric or skew-symmetric, "
            "not ",
            excerpt(concat(form, ' ', field, ' ', symmetry)));
    }

    RowReader rows(source, banner.after_this_row(), {.quotes = false});
    if (!rows.next()) source.fail("ends before the size of the matrix");
    MatrixEntries matrix{.rows = rows.whole_number(0, "number of rows"),
                         .cols = rows.whole_number(1, "number of columns"),
                         .symmetric = symmetry != "general",
                         .skew = symmetry == "skew-symmetric"};
    if (std::max(matrix.rows, matrix.cols) >= std::numeric_limits<Node>::max()) {
        rows.fail("a ", matrix.rows, " x ", matrix.cols, " matrix is beyond the limit of 2^31 - 2 rows and columns");
    }
    if (matrix.symmetric && matrix.rows != matrix.cols) rows.fail("a symmetric matrix must be square");
    if (matrix.skew && field == "pattern") banner.fail("a skew-symmetric matrix needs values");
    Index declared =
        matrix.symmetric ? matrix.rows * (matrix.rows + (matrix.skew ? -1 : 1)) / 2 : matrix.rows * matrix.cols;
    Index found = 0;
    if (form == "array") {
        found = read_array(rows, matrix);
    } else {
        declared = rows.whole_number(2, "number of entries");
        read_coordinates(rows, field == "pattern", matrix);
        found = matrix.entries.size();
    }
    if (found != declared) source.fail("declares ", declared, " entries, but holds ", found);
    return matrix;
}

/// The file's first row is the node named "0", and so is its first column if they are two sides, as in any matrix that
/// is not square. Entries are merged like the rows of an edge list.
[[nodiscard]] inline GraphFile parse_adjacency_matrix(const Source& source, const ReadOptions& options = {}) {
    MatrixEntries matrix = parse_matrix_market(source);
    const bool two_sided = options.bipartite.value_or(matrix.rows != matrix.cols);
    if (!two_sided && matrix.rows != matrix.cols)
        source.fail("a graph of one side needs a square matrix, not ", matrix.rows, " x ", matrix.cols);
    const Direction direction =
        options.direction.value_or(matrix.skew && !two_sided ? Direction::directed : Direction::undirected);
    if (matrix.skew && direction == Direction::undirected && !two_sided && !options.unweighted)
        source.fail("is skew-symmetric, so without directions its weights would cancel; set `unweighted`");
    const Index nodes = matrix.rows + (two_sided ? matrix.cols : 0);
    require_graph_size(static_cast<double>(nodes), static_cast<double>(matrix.entries.size()));
    if (direction == Direction::directed || two_sided) matrix.mirror();
    EdgeList& entries = matrix.entries;
    const Index rows = entries.size();
    const Index zero_rows = std::count(entries.weights.begin(), entries.weights.end(), 0.0);
    if (options.unweighted) {
        std::vector<NodePair> present;
        for (Index entry = 0; entry < rows; ++entry) {
            if (entries.weight(entry) != 0) present.push_back(entries.pairs[entry]);
        }
        entries = {.pairs = std::move(present)};
    }
    GraphLayout layout{.format = GraphFormat::matrix_market, .weighted = !entries.weights.empty()};
    std::vector<std::string> names;
    Sides sides;
    for (Index node = 0; node < nodes; ++node) {
        names.push_back(concat(node < matrix.rows ? node : node - matrix.rows));
        if (two_sided) sides.of_node.push_back(node < matrix.rows ? 0 : 1);
    }
    if (two_sided) {
        layout.sides = sides.names = {"row", "column"};
        for (NodePair& pair : entries.pairs) pair.target += static_cast<Node>(matrix.rows);
    }
    return {.graph = Graph({std::move(names), std::move(sides)}, entries, direction, options.threads),
            .layout = std::move(layout),
            .rows = rows,
            .zero_rows = zero_rows};
}

}  // namespace meander::detail
