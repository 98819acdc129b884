/// Modularity on large networks: the Louvain method (Blondel, Guillaume, Lambiotte and Lefebvre, 2008), with moves on
/// the way back down too, and on all threads.
///
/// Nodes are dealt into batches by a hash. Those of one batch choose together, on the groups as they were before it,
/// and then move one by one if that still gains. So the result does not depend on the threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include <meander/community/detail/flow_quality.hpp>

namespace meander::detail {

/// Borrows its arguments.
class BatchedMoves {
public:
    BatchedMoves(const Network<double>& network, std::span<const double> volumes, double chance,
                 std::vector<Node>& groups)
        : network_(network),
          volumes_(volumes),
          chance_(chance),
          groups_(groups),
          totals_(std::ssize(groups)),
          awake_(groups.size(), 1) {
        std::ranges::fill(totals_.span(), 0.0);
        for (Node u = 0; u < network.size(); ++u) totals_[groups[u]] += volumes[u];
    }

    /// Sweeps until hardly any node moves.
    void run(Random& random, const ProgressCallback& progress, Workspace& workspace) {
        constexpr int most_sweeps = 32;
        const Index size = network_.size();
        std::vector<Node> batch_of(size);
        for (Node& batch : batch_of) batch = static_cast<Node>(random.bits() % batches);
        const Members members(batch_of, batches);
        for (Index sweep = 0, moves = size; sweep < most_sweeps && 2000 * moves > size; ++sweep) {
            report(progress, "moving nodes", 1 - static_cast<double>(moves) / static_cast<double>(size));
            // While many move, all are soon awake, and waking them would cost as much as choosing.
            const bool all_awake = 8 * moves > size;
            moves = 0;
            for (Node batch = 0; batch < batches; ++batch) moves += run_batch(members[batch], all_awake, workspace);
            if (all_awake && 8 * moves <= size) wake_around(moved_, workspace);
            moved_.clear();
        }
    }

private:
    static constexpr Node batches = 64;
    static constexpr Index grain = 256;

    struct Wish {
        Node node;
        Node group;
        /// The node's link to that group, less its link to its own.
        double link;
    };
    struct Sum {
        Node group = -1;
        double link = 0;
    };

    Index run_batch(std::span<const Node> nodes, bool all_awake, Workspace& workspace) {
        wishes_.clear();
        for (const Node u : nodes) {
            if (std::exchange(awake_[u], 0) != 0 || all_awake) wishes_.push_back({u, -1, 0});
        }
        workspace.for_ranges(std::ssize(wishes_), grain,
                             [&](Index begin, Index end) { choose(std::span(wishes_).subspan(begin, end - begin)); });
        const std::size_t before = moved_.size();
        for (const auto [u, to, link] : wishes_) {
            if (to < 0 || link - chance_ * volumes_[u] * (totals_[to] - totals_[groups_[u]] + volumes_[u]) <= 1e-10)
                continue;
            // An empty group has moved too, perhaps the other way.
            if (totals_[to] < 1e-10) continue;
            totals_[groups_[u]] -= volumes_[u];
            totals_[groups_[u] = to] += volumes_[u];
            moved_.push_back(u);
        }
        if (!all_awake) wake_around(std::span(moved_).subspan(before), workspace);
        return static_cast<Index>(moved_.size() - before);
    }

    void wake_around(std::span<const Node> nodes, Workspace& workspace) {
        workspace.for_ranges(std::ssize(nodes), grain, [&](Index begin, Index end) {
            for (const Node u : nodes.subspan(begin, end - begin)) {
                for (const Node v : network_.neighbors(u)) {
                    if (groups_[v] != groups_[u]) std::atomic_ref(awake_[v]).store(1, std::memory_order_relaxed);
                }
            }
        });
    }

    void fetch_ahead(std::span<const Wish> wishes, std::size_t k) const {
        const auto later = [&](std::size_t ahead) { return wishes[std::min(k + ahead, wishes.size() - 1)].node; };
        prefetch(&network_.offsets[later(12)]);
        prefetch(&volumes_[later(12)]);
        const Index first = network_.offsets[later(6)];
        for (Index e = first; e < std::min(network_.offsets[later(6) + 1], first + 64); e += 8) {
            prefetch(&network_.targets[e]);
            prefetch(&network_.links[e]);
        }
        if (network_.size() < 100'000) return;
        for (const Node v : network_.neighbors(later(3))) prefetch(&groups_[v]);
        for (const Node v : network_.neighbors(later(1))) prefetch(&totals_[groups_[v]]);
    }

    /// Sums each node's links by group in a hash table, which unlike an array over all groups stays in the cache.
    void choose(std::span<Wish> wishes) const {
        std::vector<Sum> table;
        std::vector<std::uint32_t> used;
        for (std::size_t k = 0; k < wishes.size(); ++k) {
            fetch_ahead(wishes, k);
            Wish& wish = wishes[k];
            const std::span<const Node> neighbors = network_.neighbors(wish.node);
            const double* const links = network_.links.data() + network_.offsets[wish.node];
            if (table.size() < 4 * neighbors.size() + 1) {
                table.resize(std::max<std::size_t>(1024, std::bit_ceil(4 * neighbors.size() + 1)));
                used.resize(table.size());
            }
            const auto mask = static_cast<std::uint32_t>(table.size() - 1);
            const auto place = [&](Node group) {
                std::uint32_t at = static_cast<std::uint32_t>(group * std::uint64_t{0x9e3779b97f4a7c15} >> 32U) & mask;
                // One test for both an empty place and the group's own, which come in no order that can be predicted.
                while (std::min<std::uint32_t>(table[at].group + 1, table[at].group ^ group) != 0) at = (at + 1) & mask;
                return at;
            };
            std::size_t count = 0;
            for (std::size_t e = 0; e < neighbors.size(); ++e) {
                const Node group = groups_[neighbors[e]];
                Sum& sum = table[used[count] = place(group)];
                count += sum.group < 0 ? 1 : 0;
                sum = {group, sum.link + links[e]};
            }
            const Node own = groups_[wish.node];
            const double own_link = table[place(own)].link;
            const double pull = chance_ * volumes_[wish.node];
            double best = own_link - pull * (totals_[own] - volumes_[wish.node]);
            Sum chosen;
            for (const std::uint32_t at : std::span(used).first(count)) {
                const Sum sum = std::exchange(table[at], {});
                const double gain = sum.link - pull * totals_[sum.group];
                chosen = gain > best ? sum : chosen;
                best = std::max(best, gain);
            }
            wish = {wish.node, chosen.group, chosen.link - own_link};
        }
    }

    const Network<double>& network_;
    std::span<const double> volumes_;
    double chance_;
    std::vector<Node>& groups_;
    Buffer<double> totals_;
    std::vector<std::uint8_t> awake_;
    std::vector<Wish> wishes_;
    /// In this sweep.
    std::vector<Node> moved_;
};

/// Its groups need not be connected. Once the network between them is small, the Leiden algorithm takes over.
inline std::vector<Node> louvain(const Network<double>& network, std::span<const double> volumes, double chance,
                                 Random& random, const ProgressCallback& progress, Workspace& workspace) {
    constexpr Index most_entries_for_leiden = 4000;
    std::vector<Node> groups = all_nodes(network.size());
    BatchedMoves(network, volumes, chance, groups).run(random, progress, workspace);
    const Node count = renumber(groups);
    if (count == network.size()) return groups;
    std::vector<double> totals(count);
    for (Node u = 0; u < network.size(); ++u) totals[groups[u]] += volumes[u];
    const Network<double> between = aggregated(network, groups, count, workspace);
    const std::vector<Node> coarse = std::ssize(between.targets) > most_entries_for_leiden
                                         ? louvain(between, totals, chance, random, progress, workspace)
                                         : leiden(between, totals, FlowQuality<double>{chance}, 2, random);
    for (Node& group : groups) group = coarse[group];
    BatchedMoves(network, volumes, chance, groups).run(random, progress, workspace);
    return groups;
}

/// Connected communities, numbered from 0.
inline std::vector<Node> connected_louvain(const Network<double>& network, std::span<const double> volumes,
                                           double resolution, Random& random, const ProgressCallback& progress,
                                           Workspace& workspace) {
    const double total = std::accumulate(volumes.begin(), volumes.end(), 0.0);
    std::vector<Node> groups =
        louvain(network, volumes, total > 0 ? resolution / total : 0, random, progress, workspace);
    split_disconnected(network, groups);
    return groups;
}

/// From this many edges on, moves are batched by default.
inline constexpr Index fewest_edges_to_batch = 1'000'000;

}  // namespace meander::detail
