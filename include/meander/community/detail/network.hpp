/// The bare graphs that the optimiser works on, and partitions of them.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include <meander/graph/components.hpp>
#include <meander/linalg/detail/sparse_sums.hpp>

namespace meander::detail {

/// Several weights on one pair of nodes. The last is their weight in the graph, which is zero unless they are adjacent.
template <Real Scalar, std::size_t Count>
struct Weights {
    std::array<Scalar, Count> values{};

    Weights& operator+=(const Weights& other) {
        for (std::size_t k = 0; k < Count; ++k) values[k] += other.values[k];
        return *this;
    }
};

inline bool adjacent(double weight) { return weight > 0; }

template <Real Scalar, std::size_t Count>
bool adjacent(const Weights<Scalar, Count>& link) {
    return link.values.back() > 0;
}

template <class Link>
concept AdditiveLink = std::semiregular<Link> && requires(Link link) {
    link += link;
    { adjacent(link) } -> std::same_as<bool>;
};

/// Symmetric, and without self-loops.
template <AdditiveLink Link>
struct Network {
    std::vector<Index> offsets{0};
    std::vector<Node> targets{};
    std::vector<Link> links{};

    [[nodiscard]] Node size() const { return static_cast<Node>(offsets.size() - 1); }
    [[nodiscard]] std::span<const Node> neighbors(Node u) const {
        return {targets.data() + offsets[u], targets.data() + offsets[u + 1]};
    }

    void reserve(Index entries) {
        targets.reserve(entries);
        links.reserve(entries);
        prefer_huge_pages(targets.data(), entries);
        prefer_huge_pages(links.data(), entries);
    }

    void add(Node target, const Link& link) {
        targets.push_back(target);
        links.push_back(link);
    }
    void end_row() { offsets.push_back(std::ssize(targets)); }
};

/// Weights are taken relative to the largest.
inline Network<double> network_of(const Graph& graph) {
    Network<double> network;
    network.reserve(graph.adjacency().nonZeros());
    const SparseMatrix& matrix = graph.adjacency();
    network.targets.assign(matrix.innerIndexPtr(), matrix.innerIndexPtr() + matrix.nonZeros());
    network.links.assign(matrix.valuePtr(), matrix.valuePtr() + matrix.nonZeros());
    network.offsets.assign(matrix.outerIndexPtr(), matrix.outerIndexPtr() + graph.size() + 1);
    if (!graph.weighted() && graph.self_loop_count() == 0) return network;
    Index kept = 0;
    for (Node u = 0; u < graph.size(); network.offsets[++u] = kept) {
        checkpoint(u);
        for (std::size_t k = 0; k < graph.neighbors(u).size(); ++k) {
            network.targets[kept] = graph.neighbors(u)[k];
            network.links[kept] = graph.weights(u)[k] / graph.largest_weight();
            kept += graph.neighbors(u)[k] != u ? 1 : 0;
        }
    }
    network.targets.resize(kept);
    network.links.resize(kept);
    return network;
}

inline std::vector<double> degrees_of(const Network<double>& network) {
    std::vector<double> degrees(network.size());
    for (Node u = 0; u < network.size(); ++u)
        degrees[u] = std::accumulate(network.links.begin() + network.offsets[u],
                                     network.links.begin() + network.offsets[u + 1], 0.0);
    return degrees;
}

inline EdgeList edges_of(const Network<double>& network) {
    EdgeList edges;
    for (Node u = 0; u < network.size(); ++u) {
        for (Index e = network.offsets[u]; e < network.offsets[u + 1]; ++e) {
            if (u < network.targets[e]) edges.add({u, network.targets[e]}, network.links[e]);
        }
    }
    return edges;
}

/// Numbers the groups from 0 in the order of their first nodes, and counts them. Labels are below the number of nodes.
inline Node renumber(std::vector<Node>& groups) {
    std::vector<Node> numbers(groups.size(), -1);
    Node count = 0;
    for (Node& group : groups) group = numbers[group] < 0 ? numbers[group] = count++ : numbers[group];
    return count;
}

/// Splits the groups that are not connected, and renumbers all.
template <AdditiveLink Link>
Node split_disconnected(const Network<Link>& network, std::vector<Node>& groups) {
    DisjointSets sets(network.size());
    for (Node u = 0; u < network.size(); ++u) {
        checkpoint(u);
        for (Index e = network.offsets[u]; e < network.offsets[u + 1]; ++e) {
            const Node v = network.targets[e];
            if (v < u && groups[u] == groups[v] && adjacent(network.links[e])) sets.unite(u, v);
        }
    }
    for (Node u = 0; u < network.size(); ++u) groups[u] = sets.root(u);
    return renumber(groups);
}

/// The nodes of each group, ascending.
class Members {
public:
    Members(std::span<const Node> groups, Node count)
        : starts_(count + 1), nodes_(groups.size()), positions_(groups.size()) {
        for (std::size_t u = 0; u < groups.size(); ++u) positions_[u] = starts_[groups[u] + 1]++;
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (Node u = 0; u < std::ssize(groups); ++u) nodes_[starts_[groups[u]] + positions_[u]] = u;
    }

    [[nodiscard]] std::span<const Node> operator[](Node group) const {
        return {nodes_.data() + starts_[group], nodes_.data() + starts_[group + 1]};
    }
    /// Within its group.
    [[nodiscard]] Node position(Node node) const { return positions_[node]; }

private:
    std::vector<Node> starts_;
    std::vector<Node> nodes_;
    std::vector<Node> positions_;
};

/// The network within one group.
inline Network<double> inside(const Network<double>& network, std::span<const Node> groups, const Members& members,
                              Node group) {
    Network<double> part;
    Index entries = 0;
    for (const Node u : members[group]) entries += std::ssize(network.neighbors(u));
    part.reserve(entries);
    for (const Node& u : members[group]) {
        checkpoint(&u - members[group].data());
        const Node later = (&u)[std::min<Index>(4, &members[group].back() - &u)];
        prefetch(network.targets.data() + network.offsets[later]);
        prefetch(network.links.data() + network.offsets[later]);
        for (Index e = network.offsets[u]; e < network.offsets[u + 1]; ++e) {
            if (groups[network.targets[e]] == group) part.add(members.position(network.targets[e]), network.links[e]);
        }
        part.end_row();
    }
    return part;
}

/// Appends the rows of the groups from `first` to `last` in the network between all groups.
template <AdditiveLink Link>
void add_group_rows(const Network<Link>& network, std::span<const Node> groups, const Members& members, Node count,
                    Node first, Node last, Network<Link>& coarse) {
    SparseSums<Link> sums(count);
    for (Node group = first; group < last; ++group, coarse.end_row(), sums.clear()) {
        for (const Node& u : members[group]) {
            checkpoint(&u - members[0].data());
            // The members of the next groups follow in memory, but their rows are anywhere.
            if (const Node* later = &u + std::min<Index>(6, &members[count - 1].back() - &u); later - &u == 6) {
                prefetch(&network.offsets[later[0]]);
                prefetch(network.targets.data() + network.offsets[later[-2]]);
                prefetch(network.links.data() + network.offsets[later[-2]]);
                for (const Node v : network.neighbors(later[-4])) prefetch(&groups[v]);
            }
            for (Index e = network.offsets[u]; e < network.offsets[u + 1]; ++e)
                sums.add(groups[network.targets[e]], network.links[e]);
        }
        for (std::size_t k = 0; k < sums.nodes().size(); ++k) {
            if (sums.nodes()[k] != group) coarse.add(sums.nodes()[k], sums.values()[k]);
        }
    }
}

/// The network between the groups.
template <AdditiveLink Link>
Network<Link> aggregated(const Network<Link>& network, std::span<const Node> groups, Node count) {
    Network<Link> coarse;
    coarse.reserve(std::min(std::ssize(network.targets), Index{count} * count));
    add_group_rows(network, groups, Members(groups, count), count, 0, count, coarse);
    return coarse;
}

/// The same on all threads.
inline Network<double> aggregated(const Network<double>& network, std::span<const Node> groups, Node count,
                                  Workspace& workspace) {
    if (workspace.threads() == 1) return aggregated(network, groups, count);
    const Members members(groups, count);
    const Index grain = ceil_div(count, Index{8} * workspace.threads());
    std::vector<Network<double>> pieces(ceil_div(count, grain));
    workspace.for_ranges(count, grain, [&](Index first, Index last) {
        add_group_rows(network, groups, members, count, static_cast<Node>(first), static_cast<Node>(last),
                       pieces[first / grain]);
    });
    Network<double> coarse;
    coarse.reserve(std::transform_reduce(pieces.begin(), pieces.end(), Index{0}, std::plus(),
                                         [](const Network<double>& piece) { return piece.offsets.back(); }));
    for (Network<double>& piece : pieces) {
        for (Node u = 1; u <= piece.size(); ++u)
            coarse.offsets.push_back(std::ssize(coarse.targets) + piece.offsets[u]);
        coarse.targets.insert(coarse.targets.end(), piece.targets.begin(), piece.targets.end());
        coarse.links.insert(coarse.links.end(), piece.links.begin(), piece.links.end());
        piece = {};
    }
    return coarse;
}

}  // namespace meander::detail
