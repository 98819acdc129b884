/// The Leiden algorithm (Traag, Waltman and van Eck, 2019) for any quality: move nodes, refine each community into
/// connected parts, and go on with the parts as nodes.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <meander/community/detail/network.hpp>
#include <meander/core/progress.hpp>
#include <meander/core/random.hpp>

namespace meander::detail {

/// `Totals` is what a quality needs to know about a set of nodes. `gain` is the change from joining two sets with that
/// link between them, `join` does so, and `detach` undoes it. A quality starts with every node alone, and
/// `counts_links` says whether its totals depend on those links.
template <class Q>
concept Quality = AdditiveLink<typename Q::Link> && std::copyable<Q> &&
                  requires(Q quality, typename Q::Totals set, const typename Q::Link link) {
                      { quality.gain(set, set, link) } -> std::convertible_to<double>;
                      { Q::counts_links } -> std::convertible_to<bool>;
                      quality.join(set, set, link);
                      quality.detach(set, set, link);
                  };

/// A random order that stays within one stretch of memory for a while.
inline std::vector<Node> visiting_order(Node size, Random& random) {
    constexpr Node stretch = 4096;
    std::vector<Node> order;
    order.reserve(size);
    for (const Node block : random.permutation(ceil_div(size, stretch))) {
        for (const Node k : random.permutation(std::min(stretch, size - block * stretch)))
            order.push_back(block * stretch + k);
    }
    return order;
}

/// A partition with the totals of its groups. It borrows the network and the totals of its nodes.
template <Quality Q>
class Grouping {
public:
    using Link = typename Q::Link;
    using Totals = typename Q::Totals;

    /// Every node alone.
    Grouping(const Network<Link>& network, std::span<const Totals> nodes, Q quality)
        : network_(network),
          nodes_(nodes),
          quality_(std::move(quality)),
          groups_(all_nodes(network.size())),
          totals_(nodes.begin(), nodes.end()),
          sizes_(network.size(), 1),
          sums_(network.size()) {}

    Grouping(const Network<Link>& network, std::span<const Totals> nodes, Q quality, std::vector<Node> groups)
        : Grouping(network, nodes, std::move(quality)) {
        groups_ = std::move(groups);
        std::ranges::fill(sizes_, 0);
        for (Node u = 0; u < network.size(); ++u) {
            checkpoint(u);
            Link link{};
            for (Index e = network.offsets[u]; Q::counts_links && e < network.offsets[u + 1]; ++e) {
                if (network.targets[e] < u && groups_[network.targets[e]] == groups_[u]) link += network.links[e];
            }
            enter(u, groups_[u], link);
        }
    }

    [[nodiscard]] const std::vector<Node>& groups() const { return groups_; }
    [[nodiscard]] const Totals& totals(Node group) const { return totals_[group]; }
    [[nodiscard]] const Q& quality() const { return quality_; }

    /// Moves nodes to adjacent groups, or out on their own, while that gains. Returns how many moves there were.
    Index move_nodes(Random& random) {
        const Node size = network_.size();
        std::vector<Node> queue = visiting_order(size, random);
        std::vector<Node> later;
        std::vector<std::uint8_t> queued(size, 1);
        std::vector<Node> vacant = all_nodes(size);
        std::erase_if(vacant, [&](Node group) { return sizes_[group] > 0; });
        Index moves = 0;
        // The bound on the passes ends a cycle that rounding might sustain.
        for (int pass = 0; pass < 200 && !queue.empty(); ++pass, queue = std::exchange(later, {})) {
            for (std::size_t k = 0; k < queue.size(); ++k) {
                checkpoint(static_cast<Index>(k));
                fetch_ahead(queue, k);
                const Node u = queue[k];
                queued[u] = 0;
                if (!move(u, vacant)) continue;
                ++moves;
                for (const Node v : network_.neighbors(u)) {
                    if (groups_[v] != groups_[u] && std::exchange(queued[v], 1) == 0) later.push_back(v);
                }
            }
        }
        return moves;
    }

    /// Lets each node that is still alone join an adjacent group within its community. Near ties are broken at random,
    /// or else the parts would all form around the nodes of least degree.
    void refine(std::span<const Node> communities, Random& random) {
        const std::vector<Node> order = visiting_order(network_.size(), random);
        for (std::size_t k = 0; k < order.size(); ++k) {
            checkpoint(static_cast<Index>(k));
            fetch_ahead(order, k);
            const Node u = order[k];
            if (sizes_[u] != 1) continue;
            for (Index e = network_.offsets[u]; e < network_.offsets[u + 1]; ++e) {
                const Node v = network_.targets[e];
                if (communities[v] == communities[u]) sums_.add(groups_[v], network_.links[e]);
            }
            if (const Node best = best_group(u, u, 0, &random); best != u) {
                sizes_[u] = 0;
                enter(u, best, sums_[best]);
            }
            sums_.clear();
        }
    }

private:
    static constexpr double tolerance = 1e-10;
    static constexpr Node nodes_in_cache = 50'000;

    void fetch_ahead(const std::vector<Node>& order, std::size_t k) const {
        if (k + 8 >= order.size()) return;
        const Index far = network_.offsets[order[k + 8]];
        prefetch(network_.targets.data() + far);
        prefetch(network_.links.data() + far);
        for (const Node v : network_.neighbors(order[k + 3])) prefetch(&groups_[v]);
        if (network_.size() < nodes_in_cache) return;
        for (const Node v : network_.neighbors(order[k + 1])) {
            prefetch(&totals_[groups_[v]]);
            sums_.fetch(groups_[v]);
        }
    }

    void enter(Node u, Node group, const Link& link) {
        groups_[u] = group;
        if (sizes_[group]++ == 0) {
            totals_[group] = nodes_[u];
        } else {
            quality_.join(totals_[group], nodes_[u], link);
        }
    }

    /// Among those in `sums_`; `fallback` unless one gains more than `to_beat`.
    [[nodiscard]] Node best_group(Node u, Node fallback, double to_beat, Random* jitter = nullptr) const {
        Node best = fallback;
        to_beat += tolerance;
        for (std::size_t k = 0; k < sums_.nodes().size(); ++k) {
            const Node group = sums_.nodes()[k];
            const Link& link = sums_.values()[k];
            if (group == groups_[u] || !adjacent(link)) continue;
            const double gain =
                quality_.gain(totals_[group], nodes_[u], link) * (jitter == nullptr ? 1 : 1 + 0.02 * jitter->uniform());
            if (gain > to_beat) std::tie(best, to_beat) = std::pair(group, gain);
        }
        return best;
    }

    bool move(Node u, std::vector<Node>& vacant) {
        for (Index e = network_.offsets[u]; e < network_.offsets[u + 1]; ++e)
            sums_.add(groups_[network_.targets[e]], network_.links[e]);
        const Node from = groups_[u];
        double staying = 0;
        if (--sizes_[from] > 0) {
            quality_.detach(totals_[from], nodes_[u], sums_[from]);
            staying = quality_.gain(totals_[from], nodes_[u], sums_[from]);
        }
        const Node to = staying < -tolerance ? best_group(u, vacant.back(), 0) : best_group(u, from, staying);
        if (to != from && sizes_[to] == 0) vacant.pop_back();
        if (to != from && sizes_[from] == 0) vacant.push_back(from);
        enter(u, to, sums_[to]);
        sums_.clear();
        return to != from;
    }

    const Network<Link>& network_;
    std::span<const Totals> nodes_;
    Q quality_;
    std::vector<Node> groups_;
    std::vector<Totals> totals_;
    std::vector<Node> sizes_;
    SparseSums<Link> sums_;
};

/// One pass down through the levels. Returns how many moves it made.
template <Quality Q>
Index improve_partition(const Network<typename Q::Link>& network, std::span<const typename Q::Totals> nodes,
                        const Q& quality, std::vector<Node>& groups, Random& random) {
    Index moves = 0;
    {
        Grouping<Q> communities(network, nodes, quality, std::move(groups));
        moves = communities.move_nodes(random);
        groups = communities.groups();
    }
    if (renumber(groups) == network.size()) return moves;
    Grouping<Q> refined(network, nodes, quality);
    refined.refine(groups, random);
    std::vector<Node> parts = refined.groups();
    const Node count = renumber(parts);
    if (count == network.size()) return moves;

    std::vector<typename Q::Totals> totals(count);
    std::vector<Node> coarse(count);
    for (Node u = 0; u < network.size(); ++u) {
        totals[parts[u]] = refined.totals(refined.groups()[u]);
        coarse[parts[u]] = groups[u];
    }
    moves += improve_partition<Q>(aggregated(network, parts, count), totals, refined.quality(), coarse, random);
    for (Node u = 0; u < network.size(); ++u) groups[u] = coarse[parts[u]];
    return moves;
}

/// Connected communities, numbered from 0.
template <Quality Q>
std::vector<Node> leiden(const Network<typename Q::Link>& network, std::span<const typename Q::Totals> nodes,
                         const Q& quality, int passes, Random& random, const ProgressCallback& progress = {}) {
    std::vector<Node> groups = all_nodes(network.size());
    for (int pass = 0; pass < passes; ++pass) {
        report(progress, "moving nodes", static_cast<double>(pass) / passes);
        if (improve_partition(network, nodes, quality, groups, random) == 0) break;
    }
    split_disconnected(network, groups);
    return groups;
}

}  // namespace meander::detail
