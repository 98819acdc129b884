#pragma once

#include <meander/io/detail/table_reader.hpp>
#include <meander/io/graph_file.hpp>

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
    return text + (weight_column >= 0 ? "weights in column " + named(weight_column)
                   : weighted         ? "weighted"
                                      : "unweighted");
}

}  // namespace meander
