#pragma once

#include <optional>
#include <string>
#include <vector>

#include <meander/core/options.hpp>

namespace meander {

/// Settles what a file leaves ambiguous. What is not set is detected, or the file is refused.
struct TableOptions {
    /// A space stands for any run of spaces and tabs.
    std::optional<char> delimiter{};
    /// Whether the first row is no data.
    std::optional<bool> header{};
    /// Whether lines that start with # or % are comments. Unless it is set they are, if none could be a row.
    std::optional<bool> comments{};
    /// In labels, what means "no label" beside the usual marks. Unless it is set, a file in which NA or -1 could also
    /// be a class is refused. An empty list makes every text a class.
    std::optional<std::vector<std::string>> missing{};
    std::string id_column{};
    std::string side{};

    /// Those for a table with a row for each node.
    [[nodiscard]] OptionFields declared() const {
        return {{id_column,
                 {.name = "id_column",
                  .help = "The column of ids in tables of features, labels and names, by name or from 1"}},
                {side, {.name = "side", .help = "In a graph with two sides, the one that those tables are about"}}};
    }
};

}  // namespace meander
