/// An embedding as people look at it: as a chart, or as attributes for a graph viewer.
#pragma once

#include <span>
#include <string>

#include <meander/core/config.hpp>
#include <meander/embed/layout.hpp>
#include <meander/graph/labels.hpp>
#include <meander/graph/node_table.hpp>
#include <meander/io/svg.hpp>

namespace meander {

/// The largest classes get a colour each, and the other nodes are grey. The labels and the display names may be empty.
[[nodiscard]] Chart embedding_chart(std::span<const PlacedNode> placed, const NodeNames& names,
                                    const Labels& labels = {}, std::span<const std::string> display_names = {});

/// The columns x0, x1, ..., and the coordinates x and y from place_all.
[[nodiscard]] NodeTable to_table(View<const float> vectors, std::span<const PlacedNode> places);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/embed/detail/pictures.ipp>
#endif
