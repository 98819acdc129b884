/// Labels: `node label` rows, with a node repeated or several labels in a row for multi-label data; or a column of 0
/// and 1 for each class.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>
#include <meander/graph/labels.hpp>
#include <meander/io/source.hpp>
#include <meander/io/table.hpp>

namespace meander {

struct LabelFile {
    Labels labels;
    /// Rows whose node is not among the given names.
    Index unmatched_rows = 0;
    /// The name of the column that was read, if it was one among others under a header.
    std::string column{};
};

/// A row with a node and no label, or a mark such as N/A, leaves that node unlabelled. Only one column is read if
/// `label_column` gives its name or its position from 1, or if there are several under a header.
[[nodiscard]] LabelFile parse_labels(const Source& source, const NodeNames& names, TableOptions options = {},
                                     std::string_view label_column = {});

[[nodiscard]] inline Labels read_labels(const std::filesystem::path& path, const NodeNames& names,
                                        const TableOptions& options = {}, std::string_view label_column = {}) {
    return parse_labels(read_source(path), names, options, label_column).labels;
}

/// The graph with the types of its nodes, from `node type` rows. Each node needs one.
[[nodiscard]] Graph parse_node_types(const Source& source, const Graph& graph, const TableOptions& options = {});

[[nodiscard]] inline Graph read_node_types(const std::filesystem::path& path, const Graph& graph,
                                           const TableOptions& options = {}) {
    return parse_node_types(read_source(path), graph, options);
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/io/detail/labels.ipp>
#endif
