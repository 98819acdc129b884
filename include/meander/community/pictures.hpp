/// A hierarchy, a scan over time, and quality curves, as SVG.
#pragma once

#include <string>

#include <meander/community/hierarchy.hpp>
#include <meander/community/quality.hpp>
#include <meander/core/config.hpp>
#include <meander/io/svg.hpp>

namespace meander {

/// A row for each level, in which a community is as wide as it has nodes, and lies under its parent.
[[nodiscard]] std::string hierarchy_svg(const Communities& found);

[[nodiscard]] Chart scan_chart(const StabilityScan& scan);

/// The PMI quality of the largest communities at any level, per pair so that they can share an axis.
[[nodiscard]] Chart quality_chart(const Graph& graph, const Communities& found, const QualityOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/community/detail/pictures.ipp>
#endif
