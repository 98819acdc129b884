/// Polarization (Huang, Silva and Singh, WSDM 2022): the correlation between the signed and the unsigned walk's
/// arrivals at a node. It is high when the walks that reach the node most easily also reach it as friends.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>
#include <meander/graph/node_table.hpp>
#include <meander/graph/selection.hpp>
#include <meander/walk/walk.hpp>

namespace meander {

struct PolarizationOptions {
    double time = 10;
    /// Each costs two walks over the whole graph.
    NodeSelection nodes = NodeSelection::all();
    std::optional<Index> sample{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static constexpr Situation with_nodes = "where the nodes are given";

    [[nodiscard]] OptionFields declared() const {
        return {{time, {.name = "time", .help = "Walk length", .range = markov_times}},
                {sample,
                 {.name = "sample",
                  .help = "Only this many random nodes; 256 on a large graph",
                  .range = {2},
                  .chosen = true,
                  .unused = {with_nodes}}}};
    }
};

struct Polarization {
    std::vector<Node> nodes{};
    /// One for each of the nodes, from -1 to 1; 0 where the correlation is undefined.
    std::vector<double> values{};
    /// Their mean: the polarization of the graph, unless nodes were chosen.
    double mean = 0;
    /// If the nodes are a sample, the half-width of the mean's 95% confidence interval. Otherwise 0.
    double margin = 0;
    PolarizationOptions choices{};
};

[[nodiscard]] Polarization polarization(const Graph& graph, const PolarizationOptions& options = {});

[[nodiscard]] inline NodeTable to_table(const Polarization& result) {
    return {{{"polarization", result.values}}, result.nodes};
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/similarity/detail/polarization.ipp>
#endif
