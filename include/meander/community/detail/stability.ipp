#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <numeric>
#include <span>
#include <utility>

#include <meander/community/detail/flow_quality.hpp>
#include <meander/community/detail/louvain.hpp>
#include <meander/community/stability.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/eval/agreement.hpp>
#include <meander/walk/continuous.hpp>
#include <meander/walk/standard.hpp>

namespace meander {
namespace detail {

/// The flow diag(pi) P(t) between all pairs, in units of a node's mean share. What is far below chance is left out.
inline Network<Weights<double, 2>> exact_flow(const Graph& graph, double time, const ProgressCallback& progress,
                                              Workspace& workspace) {
    constexpr Index block = 64;
    const Index size = graph.size();
    require_memory(32 * std::pow(size, 2), "exact Markov Stability", "use the linearized one");
    const StandardWalk walk(graph);
    const auto reach = transition(continuous_walk(walk), {.time = time});
    const std::span<const double> pi = walk.stationary();
    const std::vector<Node> nodes = all_nodes(size);
    Matrix<float> flows(size, size);
    for_each_with_progress(ceil_div(size, block), workspace, progress, "walking", [&](Index b, Workspace& local) {
        const Scratch<double> columns(local, size, std::min(block, size - b * block));
        columns_of(reach, std::span(nodes).subspan(b * block, columns.cols()), columns, local);
        scale_rows(pi, columns, columns, local);
        copy(columns, view(flows).middle_cols(b * block, columns.cols()), local);
    });
    Network<Weights<double, 2>> network;
    network.reserve(size * size);
    for (Node u = 0; u < size; ++u, network.end_row()) {
        for (Node v = 0; v < size; ++v) {
            const float flow = flows(std::min(u, v), std::max(u, v));
            const bool edge = graph.weight(u, v) != 0;
            if (u != v && (edge || flow > 1e-7 * pi[u] * pi[v]))
                network.add(v, {{flow * static_cast<double>(size), edge ? 1.0 : 0.0}});
        }
    }
    return network;
}

/// The best partitions at one time, from each of several seeds. Only a single run may have a progress callback.
inline std::vector<Partition> stable_partitions(const Graph& graph, const StabilityOptions& options, Index runs,
                                                Workspace& workspace) {
    require_undirected(graph, "Markov Stability");
    require_unsigned(graph, "Markov Stability");
    require_time(MarkovTime<double>{.time = options.time});
    require(options.passes >= 1, "there must be at least one pass, not ", options.passes);
    std::vector<double> volumes(graph.size());
    for (Node u = 0; u < graph.size(); ++u) volumes[u] = graph.degree(u) / graph.largest_weight();
    const double total = std::accumulate(volumes.begin(), volumes.end(), 0.0);
    std::vector<Partition> partitions(runs);
    const auto best_split = [&]<class Link>(const Network<Link>& network, double resolution, Random& random,
                                            Workspace& local) {
        if constexpr (std::same_as<Link, double>) {
            if (options.batched.value_or(graph.edge_count() >= fewest_edges_to_batch)) {
                Split split{.groups = connected_louvain(network, volumes, resolution, random, options.progress, local)};
                split.quality = modularity(network, volumes, resolution, split.groups);
                return split;
            }
        }
        return maximize_modularity(network, volumes, resolution, options.passes, random, options.progress);
    };
    // At the time t, the linearized stability is 1 - t + t * modularity. `leaning` is a small bias towards merging.
    const auto optimize = [&](const auto& network, double t, double leaning) {
        workspace.for_each(runs, [&](Index run, Workspace& local) {
            Random random(options.seed, run);
            Split split = best_split(network, (1 - leaning) / t, random, local);
            if (leaning > 0) split.quality = modularity(network, volumes, 1 / t, split.groups);
            const Index count = split.groups.empty() ? 0 : std::ranges::max(split.groups) + 1;
            partitions[run] = {std::move(split.groups), count, options.time, total > 0 ? 1 - t + t * split.quality : 0};
        });
    };
    if (options.linearized || total == 0) {
        optimize(network_of(graph), options.time, 0);
    } else {
        for (double& volume : volumes) volume *= static_cast<double>(graph.size()) / total;
        // Once the walk has mixed, only rounding is left of the autocovariance, and it must not divide anything.
        optimize(exact_flow(graph, options.time, options.progress, workspace), 1, 1e-5);
    }
    return partitions;
}

/// A scale is robust if it is the steadiest of its stretch of similar partitions. Longer stretches rank first.
inline std::vector<Index> robust_scales(const StabilityScan& scan, Index components) {
    constexpr double similar = 0.1;
    const Index times = std::ssize(scan.partitions);
    const auto unrest = [&](Index k) { return scan.among_runs[k] + scan.across_times[k] / 2; };
    std::vector<Node> order = all_nodes(times);
    std::ranges::sort(order, {}, [&](Node k) { return std::pair(unrest(k), k); });
    std::vector<bool> claimed(times);
    std::vector<std::pair<Index, Index>> stretches;
    for (const Node k : order) {
        const Partition& own = scan.partitions[k];
        // When most nodes are alone, any two partitions agree.
        const bool trivial =
            own.count <= components || 2 * (own.count - components) > std::ssize(own.labels) - components;
        if (claimed[k] || trivial || scan.among_runs[k] > similar) continue;
        Index length = 0;
        for (Index other = 0; other < times; ++other) {
            if (variation_of_information(own.labels, scan.partitions[other].labels) > 2 * similar) continue;
            length += claimed[other] ? 0 : 1;
            claimed[other] = true;
        }
        if (length > 1) stretches.emplace_back(-length, k);
    }
    std::ranges::sort(stretches);
    std::vector<Index> robust(stretches.size());
    std::ranges::transform(stretches, robust.begin(), &std::pair<Index, Index>::second);
    return robust;
}

}  // namespace detail

MEANDER_API Partition markov_stability(const Graph& graph, const StabilityOptions& options) {
    const ProgressScope scope(options.progress);
    Workspace workspace(options.threads);
    return std::move(detail::stable_partitions(graph, options, 1, workspace)[0]);
}

MEANDER_API StabilityScan scan_stability(const Graph& graph, const ScanOptions& options) {
    detail::require(options.runs >= 2, "a scan needs at least 2 runs, not ", options.runs);
    detail::require(graph.size() > 0, "the graph has no nodes");
    detail::require(std::ranges::is_sorted(options.times), "the times must be ascending");
    const ProgressScope scope(options.progress);
    std::vector<double> times = options.times;
    // At about the time that equals the density, neighbours begin to join.
    const double density = static_cast<double>(graph.adjacency().nonZeros() + 1) / std::pow(graph.size(), 2);
    for (int k = std::min(-10, static_cast<int>(2 * std::log2(density))); k <= 16 && options.times.empty(); ++k)
        times.push_back(std::exp2(k / 2.0));
    const Index components = connected_components(graph).count();
    Workspace workspace(options.threads);
    StabilityScan scan;
    for (const double time : times) {
        detail::report(options.progress, "scanning",
                       static_cast<double>(scan.partitions.size()) / static_cast<double>(times.size()));
        const std::vector<Partition> runs = detail::stable_partitions(
            graph,
            {.time = time,
             .linearized = options.linearized.value_or(graph.size() > detail::most_nodes_for_exact_scan),
             .seed = options.seed},
            options.runs, workspace);
        const Partition& best =
            scan.partitions.emplace_back(*std::ranges::max_element(runs, {}, &Partition::stability));
        double& among_runs = scan.among_runs.emplace_back();
        for (const Partition& run : runs)
            among_runs += variation_of_information(best.labels, run.labels) / static_cast<double>(options.runs - 1);
        if (options.times.empty() && best.count == components) break;
    }
    const std::size_t count = scan.partitions.size();
    scan.across_times.resize(count);
    for (std::size_t k = 1; k < count; ++k) {
        const double variation = variation_of_information(scan.partitions[k - 1].labels, scan.partitions[k].labels);
        scan.across_times[k - 1] += variation / (k == 1 ? 1 : 2);
        scan.across_times[k] += variation / (k + 1 == count ? 1 : 2);
    }
    scan.robust = detail::robust_scales(scan, components);
    return scan;
}

}  // namespace meander
