/// All the rows of a file as typed columns. Edges are too many for that, and are taken as they are read.
#pragma once

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <meander/io/detail/table_reader.hpp>
#include <meander/table/detail/cells.hpp>

namespace meander::detail {

/// Takes a column's cells for as long as they are plain numbers.
struct NumberColumn {
    std::vector<double> values{};
    bool plain = true;
    bool integers = true;

    void add(std::string_view cell, DecimalHint hint) {
        const double value = to_number(cell).value_or(NAN);
        if (is_finite(value)) {
            const bool integer = spells_integer(cell);
            // Text keeps the zeros of 007, the digits of a long id, and a point that may stand between thousands.
            plain = integer ? is_exact_integer(value)
                            : !is_digits(cell) && (hint == DecimalHint::none || !could_be_thousands(cell, '.'));
            integers = integers && integer;
        } else {
            plain = is_missing(cell, true);
        }
        values.push_back(value);
    }

    [[nodiscard]] TableColumn finish(std::string name) && {
        if (!integers) return {std::move(name), NumberCells{std::move(values)}};
        IntegerCells cells;
        for (const double value : std::exchange(values, {})) {
            cells.values.push_back(is_nan(value) ? 0 : static_cast<std::int64_t>(value));
            cells.blanks.push_back(is_nan(value));
        }
        return {std::move(name), std::move(cells)};
    }
};

/// The column of `ids` stays text.
[[nodiscard]] inline Table whole_table(const TableReader& reader, Index ids) {
    if (reader.source().table) return *reader.source().table;
    const std::vector<std::string>& header = reader.header();
    const Index width = header.empty() ? reader.width() : std::ssize(header);
    const DecimalHint hint = reader.decimal_hint();
    std::vector<NumberColumn> numbers(width);
    if (ids >= 0) numbers[ids].plain = false;
    for (RowReader rows = reader.rows(); rows.next();) {
        checkpoint(std::ssize(numbers.back().values));
        if (rows.size() > width || rows.written() < width)
            rows.fail("this row has ", rows.written(), " fields, but the ", header.empty() ? "first" : "header",
                      " has ", width);
        for (Index j = 0; j < width; ++j) {
            if (numbers[j].plain) numbers[j].add(rows[j], hint);
        }
    }

    std::vector<TextCells> texts(width, {.has_integers = true});
    std::vector<std::unordered_map<std::string_view, Node>> codes(width);
    RowReader rows = reader.rows();
    for (Index row = 0; rows.next(); ++row) {
        checkpoint(row);
        for (Index j = 0; j < width; ++j) {
            if (numbers[j].plain) continue;
            const auto next = static_cast<Node>(texts[j].values.size());
            const Node code = j == ids ? next : codes[j].try_emplace(rows[j], next).first->second;
            if (code == next) texts[j].values.emplace_back(rows[j]);
            texts[j].codes.push_back(code);
        }
    }
    std::vector<TableColumn> columns;
    for (Index j = 0; j < width; ++j) {
        std::string name = header.empty() ? "" : header[j];
        texts[j].has_integers = std::ranges::all_of(texts[j].values, spells_integer);
        columns.push_back(numbers[j].plain ? std::move(numbers[j]).finish(std::move(name))
                                           : TableColumn(std::move(name), std::move(texts[j])));
    }
    return Table(std::move(columns));
}

}  // namespace meander::detail
