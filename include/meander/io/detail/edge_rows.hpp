/// Takes the edges of one piece of a table, with their types and times.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <meander/io/detail/edge_parser.hpp>
#include <meander/io/detail/name_table.hpp>

namespace meander::detail {

/// The codes of the ids in a column in memory, without printing those that are small integers.
class ColumnCodes {
public:
    /// Borrows both.
    ColumnCodes(const TableColumn& column, NameCodes& codes)
        : column_(column), codes_(codes), known_(column.texts().values.size()) {}

    Node operator()(const RowReader& rows) {
        const Index row = rows.row();
        if (column_.holds_text()) {
            const Node value = column_.texts().codes[row];
            if (value < 0 || column_.texts().values[value].empty()) rows.fail("an edge lacks one of its nodes");
            if (!known_[value]) known_[value] = codes_(column_.texts().values[value]);
            return *known_[value];
        }
        const double number = column_.number(row);
        if (is_nan(number)) rows.fail("an edge lacks one of its nodes");
        const bool whole = column_.type() == ColumnType::integer ||
                           (column_.type() == ColumnType::number && number == std::trunc(number));
        if (whole && column_.type() == ColumnType::number && !is_exact_integer(number, column_.numbers().bits))
            rows.fail("the id ", number, " is a float too large to be exact; keep the ids as integers or as text");
        const std::optional<Node> code =
            whole && std::abs(number) < 0x1p31 ? codes_.of_number(static_cast<std::int64_t>(number)) : std::nullopt;
        return code ? *code : codes_.copying(column_.text(row, buffer_));
    }

private:
    const TableColumn& column_;
    NameCodes& codes_;
    std::vector<std::optional<Node>> known_;
    std::string buffer_;
};

/// Reads the cells of a column of times.
class TimeSpelling {
public:
    TimeSpelling(const TableReader& table, Index column) {
        if (column < 0) return;
        const EdgeSample sample(table);
        numeric_ = sample[column].numeric();
        if (numeric_) return;
        dates_ = DateSpelling(sample[column].values);
        // A sample of one month's first days leaves their order open.
        if (!std::ranges::all_of(sample[column].values,
                                 [&](const std::string& cell) { return dates_(cell).has_value(); }))
            dates_ = DateSpelling(table.census(column).values);
    }

    /// NaN if it is no time.
    double operator()(std::string_view cell) const { return (numeric_ ? to_number(cell) : dates_(cell)).value_or(NAN); }

private:
    bool numeric_ = false;
    DateSpelling dates_;
};

struct EdgeRows {
    CodedEdges ends;
    /// Its nodes are the rows' types.
    CodedEdges types;
    std::vector<double> timestamps{};

    explicit EdgeRows(const Source& source) : ends(source), types(source) {}
};

/// Borrows its arguments.
class EdgeRowReader {
public:
    EdgeRowReader(const TableReader& table, const GraphLayout& layout, const ReadOptions& options)
        : source_(table.source()),
          layout_(layout),
          parser_(table, layout, options),
          times_(table, layout.timestamp_column),
          insists_(!options.timestamp_column.empty()) {}

    [[nodiscard]] EdgeRows read(RowReader& rows) const {
        return source_.table ? read_in_memory(rows) : read_text(rows);
    }

private:
    [[nodiscard]] bool has_extras() const { return layout_.type_column >= 0 || layout_.timestamp_column >= 0; }

    static void add_type(std::string_view cell, EdgeRows& found) {
        found.types.nodes.push_back(found.types.codes.copying(cell.empty() ? "(none)" : cell));
    }

    void add_time(double time, const RowReader& rows, EdgeRows& found) const {
        if (insists_ && !is_finite(time))
            rows.fail("the timestamp is missing, or is no number or date whose order of day and month is plain");
        found.timestamps.push_back(time);
    }

    [[nodiscard]] EdgeRows read_text(RowReader& rows) const {
        EdgeRows found(source_);
        CodedEdges& own = found.ends;
        own.edges.pairs.reserve(rows.after_this_row().size() / 8);
        prefer_huge_pages(own.edges.pairs.data(), static_cast<Index>(own.edges.pairs.capacity()));
        parser_.for_each_edge(
            rows, [&, weighted = layout_.weighted, extras = has_extras()](auto from, auto to, double weight) {
                if (!weighted && weight == 0) return own.add_node(from);
                own.add_edge(from, to);
                if (weighted) own.edges.weights.push_back(weight);
                checkpoint(own.edges.size());
                if (!extras) return;
                if (layout_.type_column >= 0) add_type(rows[layout_.type_column], found);
                if (layout_.timestamp_column >= 0) add_time(times_(rows[layout_.timestamp_column]), rows, found);
            });
        return found;
    }

    [[nodiscard]] EdgeRows read_in_memory(RowReader& rows) const {
        const std::span<const TableColumn> columns = source_.table->columns();
        if (std::ssize(columns) < 2) source_.fail("needs a column of sources and one of targets");
        EdgeRows found(source_);
        EdgeList& edges = found.ends.edges;
        edges.pairs.reserve(rows.end_row() - rows.row());
        if (columns[layout_.source_column].texts().are_lists || columns[layout_.target_column].texts().are_lists)
            source_.fail("has lists in place of nodes; give each edge a row of its own");
        ColumnCodes sources(columns[layout_.source_column], found.ends.codes);
        ColumnCodes targets(columns[layout_.target_column], found.ends.codes);
        std::string buffer;
        for (Index row = rows.row() + 1; row < rows.end_row(); ++row) {
            checkpoint(row);
            rows.move_to(row);
            edges.pairs.push_back({sources(rows), targets(rows)});
            if (layout_.weighted) {
                const double weight = columns[layout_.weight_column].number(row);
                edges.weights.push_back(is_finite(weight) ? weight : printed_weight(rows));
            }
            if (layout_.type_column >= 0) add_type(columns[layout_.type_column].text(row, buffer), found);
            if (layout_.timestamp_column < 0) continue;
            const TableColumn& times = columns[layout_.timestamp_column];
            add_time(times.holds_text() ? times_(times.text(row, buffer)) : times.number(row), rows, found);
        }
        return found;
    }

    /// Text is read as in a file, and anything else is refused in the same words.
    [[nodiscard]] double printed_weight(RowReader& rows) const {
        rows.move_to(rows.row() - 1);
        rows.next();
        return parser_.weight_in(rows);
    }

    const Source& source_;
    const GraphLayout& layout_;
    EdgeParser parser_;
    TimeSpelling times_;
    bool insists_;
};

}  // namespace meander::detail
