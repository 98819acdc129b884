/// Communities within communities, each with its natural scale, and no resolution to choose: split a graph, keep of the
/// split what there is evidence for, and do the same within each part.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <meander/community/stability.hpp>
#include <meander/core/config.hpp>
#include <meander/graph/node_table.hpp>
#include <meander/walk/walk.hpp>

namespace meander {

enum class NaturalScales : std::uint8_t {
    /// By walks on the whole graph, for each community.
    exact,
    /// By walks on the community, with all the rest of the graph as one node.
    local,
    none
};

constexpr std::array<std::string_view, 3> names_of(NaturalScales) { return {"exact", "local", "none"}; }

struct CommunityOptions {
    std::optional<NaturalScales> scales{};
    std::optional<bool> thorough{};
    std::optional<bool> batched{};
    std::optional<double> time{};
    bool scan = false;
    std::optional<bool> linearized{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static constexpr Situation on_stability = "on Markov Stability";
    static constexpr Situation on_hierarchy = "without a `time` or a `scan`";
    static constexpr Situation on_factions = "on a signed graph";
    static constexpr Situation on_scan = "on a `scan`";
    static constexpr Situation on_exact = "unless Markov Stability is `linearized`";
    static constexpr Situation with_time = "with a `time`, which gives one partition";

    [[nodiscard]] OptionFields declared() const {
        return {
            {scales,
             {.name = "scales",
              .help = "How natural scales are found: exact if that takes a few seconds at most, and otherwise local",
              .chosen = true,
              .unused = {on_stability, on_factions},
              .neutral = "none"}},
            {thorough,
             {.name = "thorough",
              .help = "Try more splits of each part, as up to 100,000 edges",
              .chosen = true,
              .unused = {on_stability}}},
            {batched,
             {.name = "batched",
              .help = "Move nodes in batches on all threads, by Louvain's method on large parts, as from a million "
                      "edges on",
              .chosen = true,
              .unused = {on_scan, on_exact, on_factions},
              .neutral = "false"}},
            {time,
             {.name = "time",
              .help = "In place of the hierarchy, Markov Stability at this time",
              .range = markov_times,
              .unused = {on_factions}}},
            {scan,
             {.name = "scan",
              .help = "In place of the hierarchy, Markov Stability at the times where it is robust",
              .unused = {with_time, on_factions}}},
            {linearized,
             {.name = "linearized",
              .help = "Markov Stability to first order, which is modularity, as beyond 1000 nodes",
              .chosen = true,
              .unused = {on_hierarchy}}}};
    }
};

struct Community {
    /// -1 at the top.
    Node parent = -1;
    /// The level at which it first appears, from 0.
    int level = 0;
    Index size = 0;
    /// NaN if it has none, as for a whole component, or if it is above 256.
    double natural_scale = NAN;
};

struct Communities {
    /// Each node's smallest community: the flat answer. They are numbered 0 .. count - 1, largest first.
    std::vector<Node> labels{};
    Index count = 0;
    /// Each node's community at each level, coarsest first. One that does not divide keeps its number, so the last
    /// level is `labels`. The levels of a scan are its robust scales, which need not be nested, and `labels` is the
    /// most robust; or if there is none, the partition of the longest time.
    std::vector<std::vector<Node>> levels{};
    /// By number. Those that divide come after the first `count`.
    std::vector<Community> tree{};
    /// By Markov Stability there is no tree, but each level has a time and a stability.
    std::vector<double> times{};
    std::vector<double> stabilities{};
    StabilityScan scan{};
    /// For the factions of a signed graph, which are one level without a tree: see disagreement().
    double disagreement = NAN;
    CommunityOptions choices{};
};

/// For a directed graph, the undirected one whose weights are the PageRank walk's flow along the arcs, in both
/// directions together. A set's flow across its border is the same in both. Otherwise the graph itself.
[[nodiscard]] Graph flow_graph(const Graph& graph, int threads = 0);

/// Every community is connected. Self-loops play no part in the splits. A directed graph has those of its flow_graph,
/// and a signed graph has factions.
[[nodiscard]] Communities communities(const Graph& graph, const CommunityOptions& options = {});

/// The columns community, level1, level2, ...
[[nodiscard]] NodeTable to_table(const Communities& found);

/// A row for each community, with the columns parent, level (from 1), size and natural_scale.
[[nodiscard]] NodeTable tree_table(const Communities& found);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/community/detail/hierarchy.ipp>
#endif
