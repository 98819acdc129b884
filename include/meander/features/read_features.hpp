/// Node features, from Matrix Market, .npy, or a table with a column of the nodes' ids.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include <meander/core/config.hpp>
#include <meander/graph/features.hpp>
#include <meander/io/source.hpp>
#include <meander/io/table_options.hpp>

namespace meander {

/// Rows of features before they are matched to a graph.
struct FeatureRows {
    /// What to call them in messages.
    std::string name = "the features";
    Features features{};
    /// Without them, row i is for the node whose id is i: from 0, or from 1 where only that fits.
    std::optional<NodeNames> ids{};
    /// For people: where the ids were, and what was left out.
    std::string remark{};
};

/// The nodes help to find the column of ids.
[[nodiscard]] FeatureRows parse_feature_rows(const Source& source, const NodeNames& nodes,
                                             const TableOptions& options = {});

/// Matches rows to nodes by their ids. A row for a node without edges adds it to the graph. Each part must have a row
/// for every node of each type or side that it has any for, or without those for every node. Each has its own columns,
/// which are zero for the other nodes.
[[nodiscard]] AttributedGraph attach_features(const Graph& graph, std::span<const FeatureRows> parts, int threads = 0);

[[nodiscard]] AttributedGraph parse_features(const Source& source, const Graph& graph, const TableOptions& options = {},
                                             int threads = 0);

[[nodiscard]] inline AttributedGraph read_features(const std::filesystem::path& path, const Graph& graph,
                                                   const TableOptions& options = {}, int threads = 0) {
    return parse_features(read_source(path), graph, options, threads);
}

[[nodiscard]] inline AttributedGraph read_features(const Table& table, const Graph& graph,
                                                   const TableOptions& options = {}, int threads = 0) {
    return parse_features(source_of(table), graph, options, threads);
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/features/detail/read_features.ipp>
#endif
