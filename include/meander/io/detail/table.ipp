#pragma once

#include <meander/io/detail/whole_table.hpp>
#include <meander/io/table.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API Table parse_table(const Source& source, const TableOptions& options) {
    const detail::TableReader reader(source, options);
    return detail::whole_table(reader, -1);
}

}  // namespace meander
