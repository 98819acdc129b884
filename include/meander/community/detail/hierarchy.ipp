#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include <meander/community/detail/splitting.hpp>
#include <meander/community/factions.hpp>
#include <meander/community/hierarchy.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/community/quality.hpp>
#include <meander/graph/transform.hpp>
#include <meander/walk/pagerank.hpp>

namespace meander {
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

MEANDER_API Graph flow_graph(const Graph& graph, int threads) {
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

MEANDER_API Communities communities(const Graph& graph, const CommunityOptions& options) {
    const bool by_time = options.time || options.scan;
    const bool linearized = options.linearized.value_or(graph.size() > detail::most_nodes_for_exact_scan);
    detail::check_options(options, {{graph.negative_edge().has_value(), CommunityOptions::on_factions},
                                    {options.time.has_value(), CommunityOptions::with_time},
                                    {by_time, CommunityOptions::on_stability},
                                    {!by_time, CommunityOptions::on_hierarchy},
                                    {options.scan, CommunityOptions::on_scan},
                                    {by_time && !linearized, CommunityOptions::on_exact}});
    const ProgressScope scope(options.progress);
    if (graph.negative_edge()) {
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

MEANDER_API NodeTable to_table(const Communities& found) {
    NodeTable table{{{"community", found.labels}}};
    for (const std::vector<Node>& level : found.levels)
        table.columns.push_back({detail::concat("level", table.columns.size()), level});
    return table;
}

MEANDER_API NodeTable tree_table(const Communities& found) {
    std::vector<Node> parents;
    std::vector<Node> levels;
    std::vector<Node> sizes;
    std::vector<float> scales;
    for (const Community& community : found.tree) {
        parents.push_back(community.parent);
        levels.push_back(community.level + 1);
        sizes.push_back(static_cast<Node>(community.size));
        scales.push_back(static_cast<float>(community.natural_scale));
    }
    return {.columns = {{"parent", parents}, {"level", levels}, {"size", sizes}, {"natural_scale", scales}},
            .key = "community"};
}

}  // namespace meander
