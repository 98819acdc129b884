/// Edit scripts: the steps from one labelled graph to another, each of which costs 1.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/labelled_graph.hpp>

namespace meander {

/// Nodes keep their numbers throughout a script, and each new one takes the next.
struct Edit {
    enum class Kind : std::uint8_t { remove_edge, remove_node, relabel, add_node, add_edge, relabel_edge };

    Kind kind = Kind::relabel;
    Node node = 0;
    /// The other end of an edge.
    Node other = -1;
    /// The new label, of a node or an edge that is added or relabelled.
    Label label = 0;

    friend bool operator==(const Edit&, const Edit&) = default;
};

/// The edits that turn `from` into `to`, if node i becomes node mapping[i], or is removed where that is -1.
[[nodiscard]] std::vector<Edit> edit_script(const LabelledGraph& from, const LabelledGraph& to,
                                            std::span<const Node> mapping);

/// Replays a script, and throws InvalidInput at a step that cannot be taken. The nodes that remain keep their order.
[[nodiscard]] LabelledGraph apply_edits(const LabelledGraph& graph, std::span<const Edit> edits);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/explain/detail/edits.ipp>
#endif
