/// Tables as people save them: any common delimiter, quotes, comments, blank rows, and perhaps a title and a header.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/io/source.hpp>
#include <meander/io/table_options.hpp>

namespace meander {

/// A file as columns of integers, numbers and text.
[[nodiscard]] Table parse_table(const Source& source, const TableOptions& options = {});

[[nodiscard]] inline Table read_table(const std::filesystem::path& path, const TableOptions& options = {}) {
    return parse_table(read_source(path), options);
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/io/detail/table.ipp>
#endif
