/// What a column of a table holds, which settles what its header leaves open.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <meander/core/detail/finite.hpp>
#include <meander/core/distinct.hpp>
#include <meander/graph/names.hpp>
#include <meander/io/detail/row_reader.hpp>
#include <meander/table/detail/cells.hpp>

namespace meander::detail {

struct ColumnCensus {
    /// Fewer rows can all differ by chance.
    static constexpr Index enough_rows = 8;

    /// Rows in which the column is not empty.
    Index filled = 0;
    /// The different fields, sorted.
    std::vector<std::string> values;
    /// Each field that is a number, ascending.
    std::vector<double> numbers;

    /// Of at most `most` rows of each reader.
    ColumnCensus(std::vector<RowReader> readers, Index column, Index most = std::numeric_limits<Index>::max()) {
        for (RowReader& rows : readers) {
            rows.need_only(column);
            for (Index count = 0; count < most && rows.next(); ++count) {
                if (rows[column].empty()) continue;
                values.emplace_back(rows[column]);
                std::optional<double> read = to_number_with_comma(rows[column]);
                if (!read && rows[column].find_first_of(",.$") != std::string_view::npos)
                    read = NumberSpelling()(rows[column]);
                if (const double number = read.value_or(NAN); !is_nan(number)) numbers.push_back(number);
            }
        }
        filled = std::ssize(values);
        values = distinct(std::move(values));
        std::sort(numbers.begin(), numbers.end());
    }

    [[nodiscard]] Index different() const { return std::ssize(values); }
    /// Whether it tells the rows apart, as a name does.
    [[nodiscard]] bool identifies() const { return different() == filled && filled >= enough_rows; }
    /// Whether most of it is numbers.
    [[nodiscard]] bool numeric() const { return 2 * std::ssize(numbers) > filled; }
    [[nodiscard]] bool has_fractions() const {
        return std::ranges::any_of(numbers, [](double number) { return number != std::floor(number); });
    }
    [[nodiscard]] bool integers() const { return filled > 0 && std::ssize(numbers) == filled && !has_fractions(); }
    [[nodiscard]] bool has(const std::string& value) const { return std::ranges::binary_search(values, value); }

    /// How many of its different values the other has too.
    [[nodiscard]] Index shared_with(const ColumnCensus& other) const {
        return std::ranges::count_if(values, [&](const std::string& value) { return other.has(value); });
    }

    /// How many of its different values name a node.
    [[nodiscard]] Index among(const NodeNames& names) const {
        return std::ranges::count_if(values, [&](const std::string& value) { return names.contains(value); });
    }
};

}  // namespace meander::detail
