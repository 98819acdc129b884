/// Anomalies as a table, as a picture, and against the truth.
#pragma once

#include <span>
#include <vector>

#include <meander/anomaly/detect.hpp>
#include <meander/core/config.hpp>
#include <meander/graph/node_table.hpp>
#include <meander/io/svg.hpp>

namespace meander {

/// The columns score, scale, group and reason. A node in no group has the scale 1 and the group -1.
[[nodiscard]] NodeTable to_table(const Anomalies& found);

/// Injected cliques stand out by degree alone, and injected features by their norm, so a method must beat those.
struct AnomalyAucs {
    double score = 0;
    double degree = 0;
    double feature_norm = 0;
};

/// On the nodes that have a class in `test`, as anomaly_classes gives them, and none in `given`.
[[nodiscard]] AnomalyAucs evaluate_anomalies(const Anomalies& found, const Graph& graph, const Features& features,
                                             std::vector<Node> test, std::span<const Node> given = {});

/// The spectra of the features of single anomalies, of small and of large groups, and of all nodes.
[[nodiscard]] Chart energy_chart(const Anomalies& found, const Graph& graph, const Features& features,
                                 const AnomalyOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/anomaly/detail/report.ipp>
#endif
