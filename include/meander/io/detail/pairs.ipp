#pragma once

#include <optional>
#include <string_view>

#include <meander/io/detail/edge_layout.hpp>
#include <meander/io/pairs.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API std::vector<NodePair> parse_pairs(const Source& source, const NodeNames& names,
                                              const TableOptions& options) {
    const ReadOptions reading{.unweighted = true, .bipartite = false, .timestamps = false, .table = options};
    const detail::TableReader table = detail::edge_table(source, reading);
    const GraphLayout layout = table.header().empty() ? GraphLayout() : detail::choose_edge_layout(table, reading);
    const auto is_side = [&](Index column, int side) {
        return detail::ColumnName(layout.header[column]).stem() == detail::ColumnName(names.sides().names[side]).stem();
    };
    const bool swapped = names.two_sided() && !layout.header.empty() && !is_side(layout.source_column, 0) &&
                         (is_side(layout.source_column, 1) || is_side(layout.target_column, 0));
    std::vector<NodePair> pairs;
    for (detail::RowReader rows = table.rows(); rows.next();) {
        const auto node = [&](Index column, bool second) {
            const std::string_view name = rows[column];
            if (name.empty()) rows.fail("a pair needs two nodes");
            const int side = names.two_sided() && second != swapped ? 1 : 0;
            std::optional<Node> found = names.find(name, side);
            if (const auto plain = found ? std::nullopt : detail::respelt_integer(name))
                found = names.find(*plain, side);
            if (!found) {
                rows.fail("the graph has no ",
                          names.two_sided() ? names.sides().names[second != swapped ? 1 : 0] : "node", " named ",
                          detail::excerpt(name), pairs.empty() ? "; if this is a header, set `header = true`" : "");
            }
            return *found;
        };
        pairs.push_back({node(layout.source_column, false), node(layout.target_column, true)});
        if (swapped) std::swap(pairs.back().source, pairs.back().target);
    }
    return pairs;
}

}  // namespace meander
