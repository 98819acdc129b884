/// What a whole column of a table holds, which settles what its header leaves open.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/io/table.hpp>

namespace meander::detail {

struct ColumnCensus {
    /// Fewer rows can all differ by chance.
    static constexpr Index enough_rows = 8;

    /// Rows in which the column is not empty.
    Index filled = 0;
    Index different = 0;
    /// Those of the different values that name a node.
    Index nodes = 0;

    ColumnCensus(const Table& table, Index column, const NodeNames& names) {
        std::vector<std::string> values;
        for (RowReader rows = table.rows(); rows.next();) {
            if (!rows[column].empty()) values.emplace_back(rows[column]);
        }
        filled = std::ssize(values);
        values = distinct(std::move(values));
        different = std::ssize(values);
        nodes = std::ranges::count_if(values, [&](const std::string& value) { return names.find(value).has_value(); });
    }

    /// Whether it tells the rows apart, as a name does.
    [[nodiscard]] bool identifies() const { return different == filled && filled >= enough_rows; }
};

}  // namespace meander::detail
