/// Sets of labelled graphs in the format of the TUDataset collection (Morris et al., 2020).
#pragma once

#include <filesystem>
#include <optional>

#include <meander/core/config.hpp>
#include <meander/graph/labelled_graph.hpp>
#include <meander/io/source.hpp>

namespace meander {

/// The files NAME_A.txt, NAME_graph_indicator.txt and so on.
struct TuSources {
    Source edges;
    Source graph_indicator;
    /// Without it, every label is 0.
    std::optional<Source> node_labels{};
    std::optional<Source> graph_labels{};
    /// One for each row of the edges.
    std::optional<Source> edge_labels{};
};

/// Graph i of the result has the id i + 1, and its nodes are in the order of the files. Self-loops are dropped.
[[nodiscard]] GraphSet parse_tu(const TuSources& sources);

/// Reads the one set in a folder, or in its subfolder `raw`, where PyTorch Geometric keeps it.
[[nodiscard]] GraphSet read_tu(const std::filesystem::path& folder);

/// Rows of a node label's number and its name. The first name given to a number counts, since a TU set's readme goes on
/// to name edges and classes.
[[nodiscard]] LabelNames parse_label_names(const Source& source);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/io/detail/tu.ipp>
#endif
