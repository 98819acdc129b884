/// Communities within communities, each with its natural scale, and no resolution to choose: split a graph, keep of the
/// split what there is evidence for, and do the same within each part.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <vector>

#include <meander/community/detail/splitting.hpp>
#include <meander/community/factions.hpp>
#include <meander/community/quality.hpp>
#include <meander/community/stability.hpp>
#include <meander/core/options.hpp>
#include <meander/graph/node_table.hpp>
#include <meander/graph/transform.hpp>
#include <meander/walk/pagerank.hpp>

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
    /// Unless given, exact if that takes a few seconds at most, and otherwise local.
    std::optional<NaturalScales> scales{};
    /// Try more splits of each part. Unless given, up to 100,000 edges.
    std::optional<bool> thorough{};
    /// Move nodes in batches, on all threads, with the Louvain method in place of Leiden's on large parts. Unless
    /// given, from a million edges on.
    std::optional<bool> batched{};
    /// In place of the hierarchy: Markov Stability at one time, or at the times where it is robust.
    std::optional<double> time{};
    bool scan = false;
    /// For those two. Unless given, it is exact up to 1,000 nodes.
    std::optional<bool> linearized{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static void each_choice(auto& self, const auto& visit) {
        visit("scales", self.scales);
        visit("thorough", self.thorough);
        visit("batched", self.batched);
        visit("linearized", self.linearized);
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

namespace detail {

/// A community that is yet to be split.
struct Part {
    /// In the tree; -1 for a component, which is a community only if it stays whole.
    Node id = -1;
    std::vector<Node> nodes{};
    Network<double> network{};
};

inline std::vector<Part> parts_of(const Part& whole, std::span<const Node> groups, Workspace& workspace) {
    if (groups.empty()) return {};
    std::vector<Part> parts(std::ranges::max(groups) + 1);
    const Members members(groups, static_cast<Node>(parts.size()));
    workspace.for_each(std::ssize(parts), [&](Index p, Workspace&) {
        for (const Node u : members[static_cast<Node>(p)]) parts[p].nodes.push_back(whole.nodes[u]);
        parts[p].network = inside(whole.network, groups, members, static_cast<Node>(p));
    });
    return parts;
}

/// Walks within one community, which leave for a single node that has the rest of the graph's volume.
inline Graph with_surroundings(const Part& part, const Graph& graph, double volume) {
    const Node rest = part.network.size();
    const std::vector<double> inner = degrees_of(part.network);
    EdgeList edges = edges_of(part.network);
    for (Node u = 0; u < rest; ++u) {
        const Node node = part.nodes[u];
        const double degree = graph.degree(node) / graph.largest_weight();
        const double loop = graph.weight(node, node) / graph.largest_weight();
        const double leaving = degree - loop - inner[u];
        edges.add({u, u}, loop);
        if (leaving > 1e-12 * degree) edges.add({u, rest}, leaving);
        volume -= degree + leaving;
    }
    if (volume > 1e-9) edges.add({rest, rest}, volume);
    return {NodeNames::numbered(rest + 1), edges, Direction::undirected, 1};
}

class HierarchyBuilder {
public:
    HierarchyBuilder(const Graph& graph, CommunityOptions options)
        : graph_(graph), options_(std::move(options)), workspace_(options_.threads), deepest_(graph.size()) {
        settle(options_.thorough, graph.adjacency().nonZeros() <= most_entries_for_thorough);
        settle(options_.batched, graph.edge_count() >= fewest_edges_to_batch);
    }

    Communities run() {
        std::vector<Part> open = components();
        std::vector<Part> parts_of_splits;
        for (int level = 0; !open.empty(); ++level) {
            std::vector<std::vector<Part>> children(open.size());
            const std::string stage = concat("splitting level ", level + 1);
            const auto split = [&](Index p, Workspace& workspace) {
                Random random(options_.seed + level, p);
                const SplitRules rules{
                    .whole_component = level == 0, .thorough = *options_.thorough, .batched = *options_.batched};
                children[p] = parts_of(open[p], divide(open[p].network, rules, random, workspace), workspace);
                open[p].network = {};
            };
            // A large part takes all threads, and the small ones take one each.
            const auto large = [&](Index p) {
                return *options_.batched && 4 * std::ssize(open[p].nodes) > graph_.size();
            };
            for_each_with_progress(std::ssize(open), workspace_, options_.progress, stage,
                                   [&](Index p, Workspace& local) {
                                       if (!large(p)) split(p, local);
                                   });
            for (Index p = 0; p < std::ssize(open); ++p) {
                if (large(p)) split(p, workspace_);
            }
            std::vector<Part> next;
            for (std::size_t p = 0; p < open.size(); ++p) {
                if (children[p].empty() && level == 0) record(open[p], -1, 0);
                for (Part& child : children[p]) {
                    record(child, open[p].id, level);
                    parts_of_splits.push_back({.id = child.id, .nodes = child.nodes});
                    next.push_back(std::move(child));
                }
            }
            if (options_.scales == NaturalScales::local || !options_.scales) find_scales(next, false);
            open = std::move(next);
        }
        // The two estimates differ, so one of them serves the whole tree.
        const bool affordable = std::ssize(parts_of_splits) * graph_.adjacency().nonZeros() < 30'000'000;
        if (settle(options_.scales, affordable ? NaturalScales::exact : NaturalScales::local) == NaturalScales::exact)
            find_scales(parts_of_splits, true);
        return numbered();
    }

private:
    static constexpr Index most_entries_for_thorough = 200'000;

    std::vector<Part> components() {
        Part whole{.nodes = all_nodes(graph_.size()), .network = network_of(graph_)};
        std::vector<Node> groups(graph_.size());
        if (split_disconnected(whole.network, groups) != 1) return parts_of(whole, groups, workspace_);
        std::vector<Part> one;
        one.push_back(std::move(whole));
        return one;
    }

    void record(Part& part, Node parent, int level) {
        part.id = static_cast<Node>(tree_.size());
        tree_.push_back({.parent = parent, .level = level, .size = std::ssize(part.nodes)});
        for (const Node node : part.nodes) deepest_[node] = part.id;
    }

    void find_scales(const std::vector<Part>& parts, bool exact) {
        if (parts.empty()) return;
        const QualityOptions defaults;
        const StandardWalk whole(graph_);
        const double volume = (graph_.adjacency() / graph_.largest_weight()).sum();
        for_each_with_progress(
            std::ssize(parts), workspace_, options_.progress, "natural scales", [&](Index p, Workspace& local) {
                const Part& part = parts[p];
                const StandardWalk walk = exact ? whole : StandardWalk(with_surroundings(part, graph_, volume));
                tree_[part.id].natural_scale =
                    natural_scale(PmiQualities(walk, exact ? part.nodes : all_nodes(part.network.size()),
                                               defaults.sample, Random(options_.seed, p), local),
                                  defaults.longest_time);
            });
    }

    [[nodiscard]] Communities numbered() const {
        std::vector<bool> divides(tree_.size());
        int depth = 0;
        for (const Community& community : tree_) {
            if (community.parent >= 0) divides[community.parent] = true;
            depth = std::max(depth, community.level);
        }
        std::vector<Node> order = all_nodes(std::ssize(tree_));
        std::ranges::sort(order, {},
                          [&](Node id) { return std::tuple(static_cast<bool>(divides[id]), -tree_[id].size, id); });
        std::vector<Node> number(order.size());
        for (Node k = 0; k < std::ssize(order); ++k) number[order[k]] = k;

        Communities result{.labels = deepest_, .count = std::ranges::count(divides, false), .choices = kept(options_)};
        for (const Node id : order) {
            Community& community = result.tree.emplace_back(tree_[id]);
            if (community.parent >= 0) community.parent = number[community.parent];
        }
        for (Node& label : result.labels) label = number[label];
        result.levels.assign(depth + 1, result.labels);
        for (int level = 0; level < depth; ++level) {
            for (Node& id : result.levels[level]) {
                while (result.tree[id].level > level) id = result.tree[id].parent;
            }
        }
        return result;
    }

    const Graph& graph_;
    CommunityOptions options_;
    Workspace workspace_;
    std::vector<Community> tree_;
    std::vector<Node> deepest_;
};

inline Communities by_stability(const Graph& graph, const CommunityOptions& options) {
    Communities found{.choices = kept(options)};
    const bool linearized = settle(found.choices.linearized, graph.size() > most_nodes_for_exact_scan);
    std::vector<Partition> partitions;
    if (options.time) {
        partitions = {markov_stability(
            graph, run_as<StabilityOptions>(
                       options, {.time = *options.time,
                                 .linearized = linearized,
                                 .batched = settle(found.choices.batched,
                                                   linearized && graph.edge_count() >= fewest_edges_to_batch)}))};
    } else {
        found.scan = scan_stability(graph, run_as<ScanOptions>(options, {.linearized = linearized}));
        for (const Index k : found.scan.robust) partitions.push_back(found.scan.partitions[k]);
        if (partitions.empty()) partitions.push_back(found.scan.partitions.back());
    }
    found.labels = partitions[0].labels;
    found.count = partitions[0].count;
    std::ranges::sort(partitions, std::greater<>(), &Partition::time);
    for (Partition& partition : partitions) {
        found.times.push_back(partition.time);
        found.stabilities.push_back(partition.stability);
        found.levels.push_back(std::move(partition.labels));
    }
    return found;
}

}  // namespace detail

/// For a directed graph, the undirected one whose weights are the PageRank walk's flow along the arcs, in both
/// directions together. A set's flow across its border is the same in both. Otherwise the graph itself.
[[nodiscard]] inline Graph flow_graph(const Graph& graph, int threads = 0) {
    if (!graph.directed() || graph.edge_count() == 0) return without_directions(graph, threads);
    const PageRankWalk walk = pagerank_walk(graph, {.threads = threads});
    EdgeList flows;
    for (Node u = 0; u < graph.size(); ++u) {
        const double each = walk.stationary()[u] / graph.degree(u);
        for (std::size_t k = 0; k < graph.neighbors(u).size(); ++k) {
            const Node v = graph.neighbors(u)[k];
            flows.add({std::min(u, v), std::max(u, v)}, each * graph.weights(u)[k]);
        }
    }
    return {graph.names(), flows, Direction::undirected, threads};
}

/// Every community is connected. Self-loops play no part in the splits. A directed graph has those of its flow_graph,
/// and a signed graph has factions.
[[nodiscard]] inline Communities communities(const Graph& graph, const CommunityOptions& options = {}) {
    const bool by_time = options.time || options.scan;
    detail::refuse(options.time && options.scan, "scan", "with a `time`, which gives one partition");
    detail::refuse(by_time && (options.thorough || options.scales.value_or(NaturalScales::none) != NaturalScales::none),
                   options.thorough ? "thorough" : "scales", "on Markov Stability");
    detail::refuse(!by_time && options.linearized, "linearized", "without a `time` or a `scan`");
    if (graph.negative_edge()) {
        detail::refuse(by_time, options.scan ? "scan" : "time", "on a signed graph");
        const Graph signs = without_directions(graph, options.threads);
        Communities found{.choices = detail::kept(options)};
        const Index starts = detail::settle(found.choices.thorough, signs.edge_count() <= 100'000) ? 16 : 2;
        found.labels = detail::factions(signs, starts, options.seed, options.threads, options.progress);
        found.count = std::ranges::max(found.labels) + 1;
        found.levels = {found.labels};
        found.disagreement = disagreement(graph, found.labels);
        return found;
    }
    const Graph flows = flow_graph(graph, options.threads);
    return by_time ? detail::by_stability(flows, options) : detail::HierarchyBuilder(flows, options).run();
}

/// The columns community, level1, level2, ...
[[nodiscard]] inline NodeTable to_table(const Communities& found) {
    NodeTable table{{{"community", found.labels}}};
    for (const std::vector<Node>& level : found.levels)
        table.columns.push_back({concat("level", table.columns.size()), level});
    return table;
}

}  // namespace meander
