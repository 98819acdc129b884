#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <meander/core/types.hpp>

namespace meander {

struct Column {
    using Values = std::variant<std::vector<Node>, std::vector<float>, std::vector<double>, std::vector<std::string>>;

    std::string name;
    Values values;
};

/// Results by node, as they are written to a file.
struct NodeTable {
    std::vector<Column> columns{};
    /// The node of each row, unless there is a row for every node in turn.
    std::optional<std::vector<Node>> nodes{};
    /// What a table calls its first column.
    std::string key = "node";

    [[nodiscard]] Index rows(Index graph_size) const { return nodes ? std::ssize(*nodes) : graph_size; }
    [[nodiscard]] Index node(Index row) const { return nodes ? (*nodes)[row] : row; }
};

}  // namespace meander
