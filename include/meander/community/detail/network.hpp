/// The bare graphs that the optimiser works on, and partitions of them.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <vector>

#include <meander/graph/components.hpp>
#include <meander/linalg/sparse_sums.hpp>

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
    for (Node u = 0; u < graph.size(); ++u, network.end_row()) {
        for (std::size_t k = 0; k < graph.neighbors(u).size(); ++k) {
            if (graph.neighbors(u)[k] != u)
                network.add(graph.neighbors(u)[k], graph.weights(u)[k] / graph.largest_weight());
        }
    }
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
    for (const Node u : members[group]) {
        for (Index e = network.offsets[u]; e < network.offsets[u + 1]; ++e) {
            if (groups[network.targets[e]] == group) part.add(members.position(network.targets[e]), network.links[e]);
        }
        part.end_row();
    }
    return part;
}

/// The network between the groups.
template <AdditiveLink Link>
Network<Link> aggregated(const Network<Link>& network, std::span<const Node> groups, Node count) {
    const Members members(groups, count);
    SparseSums<Link> sums(count);
    Network<Link> coarse;
    coarse.reserve(std::min(std::ssize(network.targets), Index{count} * count));
    for (Node group = 0; group < count; ++group, coarse.end_row(), sums.clear()) {
        for (const Node& u : members[group]) {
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
    return coarse;
}

}  // namespace meander::detail
