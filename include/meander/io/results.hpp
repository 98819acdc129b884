/// Results as the command writes them. The extension picks the format.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>
#include <meander/graph/node_table.hpp>
#include <meander/io/output_file.hpp>

namespace meander {

/// Whether the path ends with .graphml or .gexf, which hold a graph with its results.
[[nodiscard]] inline bool holds_graph(const std::filesystem::path& path) {
    return extension_of(path) == ".graphml" || extension_of(path) == ".gexf";
}

/// Whether a table may go there: .tsv, .csv, .txt, or no extension, as for standard output.
[[nodiscard]] bool holds_table(const std::filesystem::path& path);

/// A table has the node, its results, and then its side and its display name if there are any. GraphML and GEXF have
/// the graph, with those columns as attributes of its nodes. The caller commits.
void write_results(OutputFile& file, const Graph& graph, const NodeTable& table,
                   std::span<const std::string> display_names, Workspace& workspace);

void write_results(const std::filesystem::path& path, const Graph& graph, const NodeTable& table,
                   std::span<const std::string> display_names = {}, int threads = 0);

/// The columns of a table of pairs.
struct PairHeader {
    std::array<std::string_view, 3> names{"source", "target", "score"};
    /// Whether to say which side each node is on, if there are two.
    bool sides = true;
    /// If there are any, one for each pair, in a column `positive`.
    std::span<const float> positive{};
};

inline constexpr PairHeader recommendation_header{.names = {"user", "item", "score"}, .sides = false};

/// A table of both nodes and the score, and then their sides and display names if there are any. The source -1,
/// a new user, is written "(new)". The caller commits.
void write_pairs(OutputFile& file, const NodeNames& names, std::span<const ScoredPair> pairs,
                 std::span<const std::string> display_names, const PairHeader& columns, Workspace& workspace);

void write_pairs(const std::filesystem::path& path, const NodeNames& names, std::span<const ScoredPair> pairs,
                 std::span<const std::string> display_names = {}, const PairHeader& columns = {}, int threads = 0);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/io/detail/results.ipp>
#endif
