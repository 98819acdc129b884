/// One step of the hierarchy: whether and how a connected graph divides.
#pragma once

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include <meander/community/detail/louvain.hpp>
#include <meander/community/detail/pmi_split.hpp>
#include <meander/community/detail/pruning.hpp>

namespace meander::detail {

/// Swaps the ends of random pairs of edges, which keeps each node's number of neighbours (Maslov and Sneppen, 2002).
inline void rewire(EdgeList& edges, Node size, Random& random) {
    std::vector<bool> joined(static_cast<std::size_t>(size) * size);
    const auto entry = [&](NodePair pair) {
        return joined[std::min(pair.source, pair.target) * size + std::max(pair.source, pair.target)];
    };
    for (const NodePair pair : edges.pairs) entry(pair) = true;
    for (Index swap = 0; swap < 4 * edges.size(); ++swap) {
        NodePair& a = edges.pairs[random.below(edges.size())];
        NodePair& b = edges.pairs[random.below(edges.size())];
        if (random.below(2) == 0) std::swap(b.source, b.target);
        const NodePair new_a{a.source, b.target};
        const NodePair new_b{b.source, a.target};
        if (a.source == b.target || b.source == a.target || entry(new_a) || entry(new_b)) continue;
        entry(a) = entry(b) = false;
        entry(a = new_a) = entry(b = new_b) = true;
    }
}

/// Whether a modularity is far above that of every one of some rewirings. It is a sharper test than description
/// length, which on a few dozen nodes asks for more evidence than there can be.
inline bool beats_rewirings(const Network<double>& network, double found, Random& random) {
    constexpr int rewirings = 40;
    constexpr double deviations = 4;
    const NodeNames names = NodeNames::numbered(network.size());
    EdgeList edges = edges_of(network);
    double mean = 0;
    double square = 0;
    for (int trial = 0; trial < rewirings; ++trial) {
        rewire(edges, network.size(), random);
        const Network<double> null = network_of(Graph(names, edges, Direction::undirected, 1));
        const double quality = maximize_modularity(null, degrees_of(null), 1, 3, random).quality;
        if (quality >= found - 1e-9) return false;
        mean += quality / rewirings;
        square += quality * quality / rewirings;
    }
    return found > mean + deviations * std::sqrt(std::max(0.0, square - mean * mean));
}

struct SplitRules {
    /// A whole component was not picked by a search, so a test of significance is valid on it.
    bool whole_component = false;
    /// Whether the graph is small enough to try more than one split.
    bool thorough = false;
    /// Whether to move nodes in batches.
    bool batched = false;
};

/// Connected groups numbered from 0; or nothing, if the graph stays whole.
inline std::vector<Node> significant_split(const Network<double>& network, SplitRules rules, Random& random,
                                           Workspace& workspace) {
    constexpr Node most_for_pmi = 512;
    constexpr Node most_for_rewiring = 200;
    const std::vector<double> degrees = degrees_of(network);
    if (rules.batched && (rules.whole_component || network.size() > 1024)) {
        Split found =
            prune_by_merges(network, degrees, connected_louvain(network, degrees, 1, random, {}, workspace), workspace);
        if (found.quality > 0) return std::move(found.groups);
        // Moving single nodes wins some evidence, which matters only where little is lacking.
        if (network.size() > 1024 && found.quality < -0.02 * network.size()) return {};
    }
    Split modular = maximize_modularity(network, degrees, 1, 2, random);
    for (int run = 1; run < 8 && rules.thorough; ++run) {
        Split other = maximize_modularity(network, degrees, 1, 3, random);
        if (other.quality > modular.quality) modular = std::move(other);
    }
    Split best = prune(network, degrees, modular.groups, random, workspace);
    if (rules.thorough && network.size() <= most_for_pmi) {
        Split other = prune(network, degrees, pmi_split(network, random, workspace), random, workspace);
        if (other.quality > std::max(best.quality, 0.0)) best = std::move(other);
    }
    const bool significant =
        best.quality > 0 || (best.quality > no_evidence && rules.whole_component &&
                             network.size() <= most_for_rewiring && beats_rewirings(network, modular.quality, random));
    return significant ? std::move(best.groups) : std::vector<Node>();
}

/// A graph of similarities joins nearly all pairs, and its weights are no counts: 0.7 against 0.5 can be certain. What
/// it says is which of them are above their geometric mean.
inline Network<double> heavy_against_light(Network<double> network) {
    constexpr double light = 0.01;
    double mean = 0;
    for (const double link : network.links) mean += std::log(link) / static_cast<double>(network.links.size());
    for (double& link : network.links) link = std::log(link) > mean ? 1 : light;
    return network;
}

/// With the heaviest hundredth of the weights lowered to the next, so that no single one decides.
inline Network<double> without_extremes(Network<double> network) {
    std::vector<double> links(network.links.begin(), network.links.end());
    const auto cap = links.end() - 3 - std::ssize(links) / 100;
    std::nth_element(links.begin(), cap, links.end());
    for (double& link : network.links) link = std::min(link, *cap);
    return network;
}

/// As significant_split. Uneven weights leave less evidence than the bare edges, so a split of those is tried too. The
/// weights judge between the two, or can veto the second.
inline std::vector<Node> divide(const Network<double>& network, SplitRules rules, Random& random,
                                Workspace& workspace) {
    constexpr Node fewest_nodes = 6;
    if (network.size() < fewest_nodes) return {};
    std::vector<Node> groups = significant_split(network, rules, random, workspace);
    if (std::ranges::count(network.links, network.links[0]) == std::ssize(network.links)) return groups;
    Network<double> bare = network;
    std::ranges::fill(bare.links, 1);
    std::vector<Node> by_edges = significant_split(bare, rules, random, workspace);
    const auto quality = [](const Network<double>& on, const std::vector<Node>& split) {
        return modularity(on, degrees_of(on), 1, split);
    };
    if (!groups.empty())
        return !by_edges.empty() && quality(network, by_edges) > quality(network, groups) ? by_edges : groups;
    if (!by_edges.empty() && quality(without_extremes(network), by_edges) > quality(bare, by_edges) / 2)
        return by_edges;
    const bool dense = 4 * std::ssize(network.links) >= Index{network.size()} * network.size();
    if (!rules.whole_component || !dense) return {};
    return significant_split(heavy_against_light(network), {.thorough = rules.thorough}, random, workspace);
}

}  // namespace meander::detail
