/// Communities within communities, each with its natural scale, and no resolution to choose: split a graph, keep of the
/// split what there is evidence for, and do the same within each part.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <vector>

#include <meander/community/detail/splitting.hpp>
#include <meander/community/quality.hpp>
#include <meander/core/progress.hpp>

namespace meander {

enum class NaturalScales : std::uint8_t {
    /// Exact if that takes a few seconds at most, and otherwise local.
    automatic,
    /// By walks on the whole graph, for each community.
    exact,
    /// By walks on the community, with all the rest of the graph as one node.
    local,
    none
};

struct CommunityOptions {
    NaturalScales scales = NaturalScales::automatic;
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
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
    /// level is `labels`.
    std::vector<std::vector<Node>> levels{};
    /// By number. Those that divide come after the first `count`.
    std::vector<Community> tree{};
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
    HierarchyBuilder(const Graph& graph, const CommunityOptions& options)
        : graph_(graph), options_(options), workspace_(options.threads), deepest_(graph.size()) {}

    Communities run() {
        std::vector<Part> open = components();
        std::vector<Part> parts_of_splits;
        for (int level = 0; !open.empty(); ++level) {
            std::vector<std::vector<Part>> children(open.size());
            const std::string stage = concat("splitting level ", level + 1);
            for_each_with_progress(
                std::ssize(open), workspace_, options_.progress, stage, [&](Index p, Workspace& local) {
                    Random random(options_.seed + level, p);
                    const SplitRules rules{.whole_component = level == 0,
                                           .thorough = graph_.adjacency().nonZeros() <= most_entries_for_thorough};
                    children[p] = parts_of(open[p], divide(open[p].network, rules, random, local), local);
                    open[p].network = {};
                });
            std::vector<Part> next;
            for (std::size_t p = 0; p < open.size(); ++p) {
                if (children[p].empty() && level == 0) record(open[p], -1, 0);
                for (Part& child : children[p]) {
                    record(child, open[p].id, level);
                    parts_of_splits.push_back({.id = child.id, .nodes = child.nodes});
                    next.push_back(std::move(child));
                }
            }
            if (options_.scales == NaturalScales::local || options_.scales == NaturalScales::automatic)
                find_scales(next, false);
            open = std::move(next);
        }
        // The two estimates differ, so one of them serves the whole tree.
        const bool affordable = std::ssize(parts_of_splits) * graph_.adjacency().nonZeros() < 30'000'000;
        if (options_.scales == NaturalScales::exact || (options_.scales == NaturalScales::automatic && affordable))
            find_scales(parts_of_splits, true);
        return numbered();
    }

private:
    static constexpr Index most_entries_for_thorough = 200'000;

    std::vector<Part> components() {
        const Part whole{.nodes = all_nodes(graph_.size()), .network = network_of(graph_)};
        std::vector<Node> groups(graph_.size());
        split_disconnected(whole.network, groups);
        return parts_of(whole, groups, workspace_);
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

        Communities result{.labels = deepest_, .count = std::ranges::count(divides, false)};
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
    const CommunityOptions& options_;
    Workspace workspace_;
    std::vector<Community> tree_;
    std::vector<Node> deepest_;
};

}  // namespace detail

/// Every community is connected. Self-loops play no part in the splits.
[[nodiscard]] inline Communities communities(const Graph& graph, const CommunityOptions& options = {}) {
    require_undirected(graph, "community detection");
    require_unsigned(graph, "community detection");
    return detail::HierarchyBuilder(graph, options).run();
}

}  // namespace meander
