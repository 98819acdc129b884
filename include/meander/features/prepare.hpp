/// Features as they come from a spreadsheet or a database: numbers, truth values, dates, categories, tags and blanks.
#pragma once

#include <span>

#include <meander/core/config.hpp>
#include <meander/core/function_ref.hpp>
#include <meander/graph/features.hpp>
#include <meander/table/detail/cells.hpp>
#include <meander/table/table.hpp>

namespace meander {

/// A row for each of the table's. A column of quantities stays one, and a date counts in days since 1970. Its blanks
/// get the median, and a column "name=" of their own. Any other column becomes one "name=value" for each category or
/// tag.
[[nodiscard]] Features prepare_features(const Table& table);

namespace detail {

/// The same for the first `rows` of some columns. `reject` gets a cell that does not fit the quantities around it.
[[nodiscard]] Features prepare_columns(const Table& table, std::span<const Index> columns, Index rows, DecimalHint hint,
                                       FunctionRef<void(Index column, Index row)> reject);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/features/detail/prepare.ipp>
#endif
