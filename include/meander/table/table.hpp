/// Typed columns in memory: what a data frame, a C++ container or a file becomes. Every reader takes one in place of a
/// file, and gives its columns their roles by the same rules.
///
///     meander::Table edges({{"source", sources}, {"target", targets}, {"amount", amounts}});
///     meander::Graph graph = meander::read_graph(edges);
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/detail/finite.hpp>
#include <meander/core/error.hpp>

namespace meander {

/// A time is in seconds since 1970. Text may spell numbers or dates, where a category never does.
enum class ColumnType : std::uint8_t { integer, number, truth, time, text, category };

struct IntegerCells {
    std::vector<std::int64_t> values{};
    /// One for each value, or none if no cell is blank.
    std::vector<bool> blanks{};
};

struct NumberCells {
    /// NaN is a blank.
    std::vector<double> values{};
    ColumnType type = ColumnType::number;
    /// The precision in which they were held, beyond which an id has lost digits.
    int bits = std::numeric_limits<double>::digits;
};

struct TextCells {
    /// For each row, a position in `values`, or -1 for a blank.
    std::vector<Node> codes{};
    std::vector<std::string> values{};
    ColumnType type = ColumnType::text;
    /// Whether the values that spell integers were integers.
    bool has_integers = false;
    /// Whether they were lists, now spelt as tags, "a|b|c". Those are no ids.
    bool are_lists = false;
};

template <class T>
concept Cell = std::is_arithmetic_v<T> || std::convertible_to<const T&, std::string_view>;

class TableColumn {
public:
    TableColumn(std::string name, IntegerCells cells);
    TableColumn(std::string name, NumberCells cells);
    TableColumn(std::string name, TextCells cells);

    /// Copies integers, numbers, truth values or text. NaN and empty text are blanks.
    template <std::ranges::input_range Cells>
        requires Cell<std::ranges::range_value_t<Cells>>
    TableColumn(std::string name, const Cells& cells) : TableColumn(std::move(name), cells_of(cells)) {}

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] ColumnType type() const { return type_; }
    [[nodiscard]] Index size() const { return size_; }
    [[nodiscard]] bool holds_text() const { return type_ >= ColumnType::text; }

    /// Only those of its type are filled.
    [[nodiscard]] const IntegerCells& integers() const { return integers_; }
    [[nodiscard]] const NumberCells& numbers() const { return numbers_; }
    [[nodiscard]] const TextCells& texts() const { return texts_; }

    /// NaN for a blank, and for text.
    [[nodiscard]] double number(Index row) const {
        if (type_ != ColumnType::integer) return holds_text() ? NAN : numbers_.values[row];
        return !integers_.blanks.empty() && integers_.blanks[row] ? NAN : static_cast<double>(integers_.values[row]);
    }

    /// As a file would have it; empty for a blank. It may lie in the buffer.
    [[nodiscard]] std::string_view text(Index row, std::string& buffer) const;

private:
    template <std::ranges::input_range Cells>
    static auto cells_of(const Cells& cells) {
        using T = std::ranges::range_value_t<Cells>;
        if constexpr (std::same_as<T, bool>) {
            return NumberCells{.values = {std::begin(cells), std::end(cells)}, .type = ColumnType::truth};
        } else if constexpr (std::floating_point<T>) {
            return NumberCells{.values = {std::begin(cells), std::end(cells)}, .bits = std::numeric_limits<T>::digits};
        } else if constexpr (std::integral<T> && std::numeric_limits<T>::digits < 64) {
            return IntegerCells{.values = {std::begin(cells), std::end(cells)}};
        } else {
            TextCells texts{.has_integers = std::integral<T>};
            for (const auto& cell : cells) {
                texts.codes.push_back(static_cast<Node>(texts.values.size()));
                texts.values.push_back(detail::concat(cell));
            }
            return texts;
        }
    }

    std::string name_;
    ColumnType type_;
    Index size_;
    IntegerCells integers_;
    NumberCells numbers_;
    TextCells texts_;
};

namespace detail {

/// Whether even a cell that spells an integer is text.
[[nodiscard]] inline bool holds_only_text(const TableColumn& column) {
    return column.holds_text() && !column.texts().has_integers;
}

}  // namespace detail

/// Immutable; copies share their storage.
class Table {
public:
    /// Columns that all lack a name are like a file without a header.
    explicit Table(std::vector<TableColumn> columns);

    [[nodiscard]] Index rows() const { return columns_->empty() ? 0 : columns_->front().size(); }
    [[nodiscard]] std::span<const TableColumn> columns() const { return *columns_; }
    /// Empty if no column has a name.
    [[nodiscard]] std::vector<std::string> header() const;

private:
    std::shared_ptr<const std::vector<TableColumn>> columns_;
};

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/table/detail/table.ipp>
#endif
