/// Keeps of a split what the edges give evidence for, by the length of their description.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include <meander/community/detail/flow_quality.hpp>

namespace meander::detail {

/// ln n!, by Stirling's series. std::lgamma writes a global.
inline double log_factorial(double n) {
    if (n < 1.5) return 0;
    return (n + 0.5) * std::log(n) - n + 0.5 * std::log(2 * std::numbers::pi) + (1 - 1 / (30 * n * n)) / (12 * n);
}

/// The nats saved by describing the graph with a partition: how much likelier the edges are when each community has
/// its own density, less the cost of naming the partition and the densities.
class Evidence {
public:
    static constexpr bool counts_links = true;
    using Link = double;
    struct Totals {
        double size = 1;
        double volume = 0;
        double within = 0;
        /// This set's own terms of the score.
        double term = 0;
    };

    /// A typical heavy edge counts as one. With the mean as the unit, a search that gathers a few heavy edges would
    /// find evidence in random weights.
    Evidence(const Network<double>& network, std::span<const double> degrees) : nodes_(network.size()), count_(nodes_) {
        const double total = std::accumulate(degrees.begin(), degrees.end(), 0.0);
        const double largest = std::ranges::max(network.links);
        double squares = 0;
        double cubes = 0;
        for (const double link : network.links) {
            const double relative = link / largest;
            squares += relative * relative;
            cubes += relative * relative * relative;
        }
        unit_ = squares / cubes / largest;
        edges_ = unit_ * total / 2;
        for (const double degree : degrees) expected_ += expected(unit_ * degree);
        rest_ = rest(within_, expected_);
        recount(0);
    }

    [[nodiscard]] std::vector<Totals> alone(std::span<const double> degrees) const {
        std::vector<Totals> totals;
        for (const double degree : degrees) totals.push_back({.volume = unit_ * degree});
        return totals;
    }

    [[nodiscard]] double score() const {
        return terms_ + rest_ - log_factorial(nodes_) - log_factorial(nodes_ - 1) + log_factorial(count_ - 1) +
               log_factorial(nodes_ - count_) - (count_ - 1) / 2 * std::log(edges_);
    }
    /// The score is as high for communities that avoid themselves.
    [[nodiscard]] bool assortative() const { return within_ > expected_; }

    [[nodiscard]] double gain(const Totals& set, const Totals& other, double link) const {
        return combined(set, other, link, 1).term - set.term - other.term + one_fewer_ - rest_ +
               rest(within_ + unit_ * link, expected_ + set.volume * other.volume / (2 * edges_));
    }

    void join(Totals& set, const Totals& other, double link) { account(set, other, link, 1); }
    void detach(Totals& set, const Totals& other, double link) { account(set, other, link, -1); }

private:
    [[nodiscard]] double expected(double volume) const { return volume * volume / (4 * edges_); }

    [[nodiscard]] double surprise(double observed, double expectation) const {
        return std::min(observed, expectation) > 1e-13 * edges_ ? observed * std::log(observed / expectation) : 0;
    }
    [[nodiscard]] double rest(double within, double expectation) const {
        return surprise(edges_ - within, edges_ - expectation);
    }

    [[nodiscard]] Totals combined(const Totals& set, const Totals& other, double link, double sign) const {
        Totals result{.size = set.size + sign * other.size,
                      .volume = set.volume + sign * other.volume,
                      .within = set.within + sign * (other.within + unit_ * link)};
        result.term = surprise(result.within, expected(result.volume)) + log_factorial(result.size);
        return result;
    }

    void account(Totals& set, const Totals& other, double link, double sign) {
        const Totals result = combined(set, other, link, sign);
        terms_ += result.term - set.term - sign * other.term;
        within_ += sign * unit_ * link;
        expected_ += expected(result.volume) - expected(set.volume) - sign * expected(other.volume);
        rest_ = rest(within_, expected_);
        recount(-sign);
        set = result;
    }

    void recount(double change) {
        count_ += change;
        one_fewer_ = count_ > 1 ? std::log(std::sqrt(edges_) * (nodes_ - count_ + 1) / (count_ - 1)) : 0;
    }

    double nodes_;
    double count_;
    double unit_ = 1;
    double edges_ = 0;
    double within_ = 0;
    double expected_ = 0;
    double terms_ = 0;
    double rest_ = 0;
    /// What the partition's description saves with one community less.
    double one_fewer_ = 0;
};

inline constexpr double no_evidence = std::numeric_limits<double>::lowest();

/// Merges the best adjacent pair until two groups are left, and returns the best state on the way. A merge changes the
/// other pairs' gains only a little, so they are not put in a new order; nor are a hub's own, until it has grown by a
/// tenth, since a hub with many small groups around it would otherwise take quadratic time.
inline Split merge_to_best(const Network<double>& network, const Grouping<Evidence>& start, Node count,
                           Workspace& workspace) {
    Evidence evidence = start.quality();
    const Network<double> between = aggregated(network, start.groups(), count, workspace);
    std::vector<Evidence::Totals> totals;
    std::vector<std::map<Node, double>> links(count);
    std::vector<Node> versions(count);
    std::vector<double> volume_when_offered(count);
    for (Node c = 0; c < count; ++c) totals.push_back(start.totals(c));
    std::priority_queue<std::tuple<double, Node, Node, Node>> offers;
    const auto offer = [&](Node a, Node b) {
        offers.emplace(evidence.gain(totals[a], totals[b], links[a][b]), a, b, versions[a] + versions[b]);
    };
    for (Node c = 0; c < count; ++c) {
        for (Index e = between.offsets[c]; e < between.offsets[c + 1]; ++e) {
            links[c][between.targets[e]] = between.links[e];
            if (c < between.targets[e]) offer(c, between.targets[e]);
        }
    }
    std::vector<NodePair> merges;
    std::size_t best_merges = 0;
    double best = count > 1 && evidence.assortative() ? evidence.score() : no_evidence;
    while (std::ssize(merges) + 2 < count && !offers.empty()) {
        checkpoint();
        auto [gain, a, b, version] = offers.top();
        offers.pop();
        if (version != versions[a] + versions[b] || !links[a].contains(b)) continue;
        if (links[a].size() < links[b].size()) std::swap(a, b);
        evidence.join(totals[a], totals[b], links[a][b]);
        for (const auto& [c, link] : std::exchange(links[b], {})) {
            links[c].erase(b);
            if (c == a) continue;
            links[c][a] = links[a][c] += link;
            offer(a, c);
        }
        if (links[a].size() <= 64 || totals[a].volume > 1.1 * volume_when_offered[a]) {
            volume_when_offered[a] = totals[a].volume;
            ++versions[a];
            for (const auto& entry : links[a]) offer(a, entry.first);
        }
        merges.push_back({a, b});
        if (evidence.assortative() && evidence.score() > best)
            std::tie(best, best_merges) = std::pair(evidence.score(), merges.size());
    }
    DisjointSets merged(count);
    for (const auto [a, b] : std::span(merges).first(best_merges)) merged.unite(a, b);
    Split result{.groups = start.groups(), .quality = best};
    for (Node& group : result.groups) group = merged.root(group);
    renumber(result.groups);
    return result;
}

/// The best split into two or more connected groups that moves and merges reach, even if its score is negative.
inline Split prune(const Network<double>& network, std::span<const double> degrees, std::vector<Node> groups,
                   Random& random, Workspace& workspace) {
    const Evidence evidence(network, degrees);
    const std::vector<Evidence::Totals> nodes = evidence.alone(degrees);
    const auto merged = [&](std::vector<Node> start) {
        const Node count = split_disconnected(network, start);
        return merge_to_best(network, Grouping<Evidence>(network, nodes, evidence, std::move(start)), count, workspace);
    };
    Split best{.groups = groups, .quality = no_evidence};
    for (int round = 0; round < 5; ++round) {
        Grouping<Evidence> grouping(network, nodes, evidence, best.groups);
        grouping.move_nodes(random);
        Split next = merged(grouping.groups());
        if (next.quality <= best.quality + 1e-6) break;
        best = std::move(next);
    }
    // Without evidence, the moves tend to empty all groups but one.
    return best.quality > 0 ? best : merged(std::move(groups));
}

/// The same by merges alone, for connected groups that are numbered from 0.
inline Split prune_by_merges(const Network<double>& network, std::span<const double> degrees, std::vector<Node> groups,
                             Workspace& workspace) {
    const Evidence evidence(network, degrees);
    const Node count = std::ranges::max(groups) + 1;
    return merge_to_best(network, Grouping<Evidence>(network, evidence.alone(degrees), evidence, std::move(groups)),
                         count, workspace);
}

}  // namespace meander::detail
