#pragma once

#include <algorithm>
#include <optional>

#include <meander/io/detail/node_rows.hpp>
#include <meander/io/display_names.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

/// The column called name, title or the like, or else the only one of text.
inline Index display_column(const TableReader& table, const NodeRows& nodes) {
    std::vector<Index> textual;
    for (Index column = 0; column < std::max(table.width(), std::ssize(table.header())); ++column) {
        if (nodes.holds_values(column) && !table.census(column).numeric()) textual.push_back(column);
    }
    if (textual.empty()) table.source().fail("has no names; each row needs a node and its name");
    for (const std::string_view word : {"name", "title", "label"}) {
        std::vector<Index> named = textual;
        std::erase_if(named, [&](Index column) {
            return column >= std::ssize(table.header()) || !lowercase(table.header()[column]).ends_with(word);
        });
        if (named.size() == 1) return named[0];
        if (!named.empty()) break;
    }
    if (textual.size() > 1) {
        table.source().fail("the names may be in ", table.describe(textual[0]), " or in ", table.describe(textual[1]),
                            "; say which with `name_column`");
    }
    return textual[0];
}

}  // namespace detail

MEANDER_API std::vector<std::string> parse_display_names(const Source& source, const NodeNames& names,
                                                         const TableOptions& options, std::string_view name_column) {
    const detail::TableReader table(source, options, {.nodes = names, .requests = {std::string(name_column)}});
    detail::NodeRows nodes(table, names, options.side);
    // Under no more than "id name", or under nothing, a name with spaces is the rest of its line.
    const bool whole_line =
        !source.table && name_column.empty() && table.dialect().delimiter == ' ' && table.header().size() <= 2;
    const Index column = whole_line            ? 1 - table.node_column() % 2
                         : name_column.empty() ? detail::display_column(table, nodes)
                                               : table.requested_column(name_column, "names");
    std::vector<std::string> shown(names.size());
    for (detail::RowReader rows = table.rows(); rows.next();) {
        const std::optional<Node> node = nodes.find(rows);
        if (!node) continue;
        shown[*node] = rows[column];
        for (Index more = 2; whole_line && more < rows.size(); ++more) shown[*node] += detail::concat(' ', rows[more]);
    }
    nodes.require_match();
    return shown;
}

MEANDER_API Node find_node(std::string_view wanted, const NodeNames& names, std::span<const std::string> shown) {
    const auto found = std::find(shown.begin(), shown.end(), wanted);
    if (found == shown.end() || names.contains(wanted)) return names.at(wanted);
    const auto twin = std::find(found + 1, shown.end(), wanted);
    if (twin != shown.end()) {
        throw InvalidInput(detail::concat("several nodes are shown as '", wanted, "', such as ",
                                          names.unique(found - shown.begin()), " and ",
                                          names.unique(twin - shown.begin()), "; give one of those"));
    }
    return static_cast<Node>(found - shown.begin());
}

}  // namespace meander
