/// What people call the nodes, such as the titles of films that the edges give by number.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/names.hpp>
#include <meander/io/source.hpp>
#include <meander/io/table.hpp>

namespace meander {

/// One for each node, and empty for a node without a row. They need not be distinct. `name_column` is a name in the
/// header, or a position from 1.
[[nodiscard]] std::vector<std::string> parse_display_names(const Source& source, const NodeNames& names,
                                                           const TableOptions& options = {},
                                                           std::string_view name_column = {});

[[nodiscard]] inline std::vector<std::string> read_display_names(const std::filesystem::path& path,
                                                                 const NodeNames& names,
                                                                 const TableOptions& options = {},
                                                                 std::string_view name_column = {}) {
    return parse_display_names(read_source(path), names, options, name_column);
}

/// The node with this name, or else the only one with this display name.
[[nodiscard]] Node find_node(std::string_view wanted, const NodeNames& names, std::span<const std::string> shown);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/io/detail/display_names.ipp>
#endif
