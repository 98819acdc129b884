#pragma once

#include <algorithm>
#include <utility>

#include <meander/table/detail/cells.hpp>
#include <meander/table/table.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API TableColumn::TableColumn(std::string name, IntegerCells cells)
    : name_(std::move(name)), type_(ColumnType::integer), size_(std::ssize(cells.values)), integers_(std::move(cells)) {
    detail::require(integers_.blanks.empty() || std::ssize(integers_.blanks) == size_, "the column '", name_, "' has ",
                    integers_.blanks.size(), " blanks for ", size_, " cells");
}

MEANDER_API TableColumn::TableColumn(std::string name, NumberCells cells)
    : name_(std::move(name)), type_(cells.type), size_(std::ssize(cells.values)), numbers_(std::move(cells)) {
    detail::require(type_ != ColumnType::integer && !holds_text(), "the column '", name_,
                    "' has numbers, but another type");
}

MEANDER_API TableColumn::TableColumn(std::string name, TextCells cells)
    : name_(std::move(name)), type_(cells.type), size_(std::ssize(cells.codes)), texts_(std::move(cells)) {
    const auto names_a_value = [&](Node code) { return code >= -1 && code < std::ssize(texts_.values); };
    detail::require(holds_text() && std::ranges::all_of(texts_.codes, names_a_value), "the column '", name_,
                    "' has a cell that is none of its values");
}

MEANDER_API std::string_view TableColumn::text(Index row, std::string& buffer) const {
    if (holds_text()) return texts_.codes[row] < 0 ? std::string_view() : texts_.values[texts_.codes[row]];
    const double value = number(row);
    buffer.clear();
    if (detail::is_nan(value)) return buffer;
    if (type_ == ColumnType::truth) return value != 0 ? "True" : "False";
    if (type_ == ColumnType::time) return buffer = detail::iso_time(value);
    if (type_ == ColumnType::integer) {
        detail::append(buffer, integers_.values[row]);
    } else if (detail::is_exact_integer(value)) {
        detail::append(buffer, static_cast<std::int64_t>(value));
    } else {
        detail::append(buffer, value);
    }
    return buffer;
}

MEANDER_API Table::Table(std::vector<TableColumn> columns)
    : columns_(std::make_shared<const std::vector<TableColumn>>(std::move(columns))) {
    for (const TableColumn& column : *columns_)
        detail::require(column.size() == rows(), "the column '", column.name(), "' has ", column.size(),
                        " rows, but the first has ", rows());
}

MEANDER_API std::vector<std::string> Table::header() const {
    std::vector<std::string> names;
    for (const TableColumn& column : *columns_) names.push_back(column.name());
    if (std::ranges::all_of(names, &std::string::empty)) names.clear();
    return names;
}

}  // namespace meander
