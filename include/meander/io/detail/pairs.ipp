#pragma once

#include <optional>
#include <string_view>

#include <meander/io/detail/edge_layout.hpp>
#include <meander/io/pairs.hpp>

namespace meander {

MEANDER_API std::vector<NodePair> parse_pairs(const Source& source, const NodeNames& names,
                                              const TableOptions& options) {
    const ReadOptions reading{.unweighted = true, .bipartite = false, .table = options};
    const detail::Table table = detail::edge_table(source, reading);
    const GraphLayout layout = table.header().empty() ? GraphLayout() : detail::choose_edge_layout(table, reading);
    const bool swapped = !layout.header.empty() && layout.header[layout.source_column] == names.sides().names[1];
    std::vector<NodePair> pairs;
    for (detail::RowReader rows = table.rows(); rows.next();) {
        const auto node = [&](Index column, bool second) {
            const std::string_view name = rows[column];
            if (name.empty()) rows.fail("a pair needs two nodes");
            const std::optional<Node> found = names.find(name, names.two_sided() && second != swapped ? 1 : 0);
            if (!found) {
                rows.fail("the graph has no ",
                          names.two_sided() ? names.sides().names[second != swapped ? 1 : 0] : "node", " named ",
                          detail::excerpt(name), pairs.empty() ? "; if this is a header, set `header = true`" : "");
            }
            return *found;
        };
        pairs.push_back({node(layout.source_column, false), node(layout.target_column, true)});
    }
    return pairs;
}

}  // namespace meander
