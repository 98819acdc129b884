#pragma once

#include <algorithm>
#include <array>
#include <meander/io/detail/table_reader.hpp>
#include <meander/io/graph_file.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API std::string GraphLayout::describe() const {
    const auto named = [&](Index column) {
        return detail::concat(column + 1, column < std::ssize(header) ? detail::concat(" (", header[column], ')') : "");
    };
    std::string text;
    if (format != GraphFormat::edge_list) {
        text = detail::concat(name_of(format), ", ");
    } else if (!header.empty() || source_column != 0 || target_column != 1) {
        text = detail::concat("nodes in columns ", named(source_column), " and ", named(target_column), ", ");
    }
    if (sides) text += detail::concat("two sides named ", (*sides)[0], " and ", (*sides)[1], ", ");
    text += weight_column >= 0 ? "weights in column " + named(weight_column) : weighted ? "weighted" : "unweighted";
    if (type_column >= 0) text += ", types in column " + named(type_column);
    if (timestamp_column >= 0) text += ", timestamps in column " + named(timestamp_column);
    std::string unread;
    for (Index column = 0; column < std::ssize(header); ++column) {
        const std::array used{source_column, target_column, weight_column, type_column, timestamp_column};
        if (!header[column].empty() && std::ranges::count(used, column) == 0)
            unread += detail::concat(unread.empty() ? "" : ", ", header[column]);
    }
    return unread.empty() ? text : detail::concat(text, " (not read: ", unread, ')');
}

MEANDER_API std::string GraphFile::describe() const {
    const auto counted = [](Index count, std::string_view noun) {
        return detail::concat(count, ' ', noun, count == 1 ? "" : "s");
    };
    return detail::concat(
        counted(graph.size(), "node"), " and ", counted(graph.edge_count(), graph.directed() ? "arc" : "edge"), ": ",
        layout.describe(), ", ", counted(merged_rows(), "repeated row"), " merged",
        zero_rows > 0 ? detail::concat(", ", zero_rows, " of weight zero dropped") : "",
        untimed_rows > 0 ? ", no times kept since they are blank or unclear in " + counted(untimed_rows, "row") : "");
}

}  // namespace meander
