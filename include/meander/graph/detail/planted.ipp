#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <unordered_set>
#include <utility>

#include <meander/core/random.hpp>
#include <meander/graph/planted.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

/// `levels` hold runs of consecutive nodes. A pair that shares its group at l of them is joined with chances[l].
inline Graph join_by_level(const std::vector<std::vector<Node>>& levels, const std::vector<double>& chances,
                           std::uint64_t seed) {
    const Index nodes = std::ssize(levels[0]);
    const auto for_each_group = [&](FunctionRef<void(std::size_t shared, Node first, Node size)> visit) {
        visit(0, 0, static_cast<Node>(nodes));
        for (std::size_t l = 0; l < levels.size(); ++l) {
            for (auto first = levels[l].begin(), last = first; first != levels[l].end(); first = last) {
                last = std::upper_bound(first, levels[l].end(), *first);
                visit(l + 1, static_cast<Node>(first - levels[l].begin()), static_cast<Node>(last - first));
            }
        }
    };
    for (const double chance : chances)
        require(chance >= 0 && chance <= 1, "a chance must be from 0 to 1, not ", chance);
    double edges = 0;
    for_each_group([&](std::size_t shared, Node, Node size) { edges += chances[shared] * size * size / 2; });
    Random random(seed);
    return generate(static_cast<double>(nodes), edges, [&](std::vector<NodePair>& pairs) {
        for_each_group([&](std::size_t shared, Node first, Node size) {
            if (chances[shared] == 0) return;
            // The gaps between the chosen pairs are geometric (Batagelj and Brandes, 2005).
            const auto gap = [&] {
                return 1 + std::floor(std::log(1 - random.uniform()) / std::log1p(-chances[shared]));
            };
            double column = gap() - 1;
            for (Node row = 1; row < size; column -= row++) {
                while (column < row) {
                    const NodePair pair{first + row, first + static_cast<Node>(column)};
                    if (shared == levels.size() || levels[shared][pair.source] != levels[shared][pair.target])
                        pairs.push_back(pair);
                    column += gap();
                }
            }
        });
    });
}

inline double power_law(double low, double high, double exponent, double quantile) {
    return std::pow(std::lerp(std::pow(low, 1 - exponent), std::pow(high, 1 - exponent), quantile), 1 / (1 - exponent));
}

/// Joins random ends where `may_join` agrees. What is left after some passes is dropped.
inline void join_ends(std::vector<Node> ends, FunctionRef<bool(Node, Node)> may_join, Random& random,
                      std::vector<NodePair>& pairs) {
    for (int pass = 0; pass < 20 && ends.size() > 1; ++pass) {
        random.shuffle(ends);
        std::vector<Node> left(ends.size() % 2, ends.back());
        for (std::size_t k = 0; k + 1 < ends.size(); k += 2) {
            if (may_join(ends[k], ends[k + 1])) {
                pairs.push_back({ends[k], ends[k + 1]});
            } else {
                left.insert(left.end(), {ends[k], ends[k + 1]});
            }
        }
        ends = std::move(left);
    }
}

/// Descending, with the least degree found by bisection to give the mean.
inline std::vector<double> lfr_degrees(const LfrOptions& options) {
    constexpr double exponent = 2.5;
    const double top = options.largest_degree;
    double low = 0;
    for (double step = top / 2; step > 1e-6; step /= 2) {
        const double trial = low + step;
        const double mean =
            3 * (std::pow(trial, -0.5) - std::pow(top, -0.5)) / (std::pow(trial, -1.5) - std::pow(top, -1.5));
        if (mean <= options.mean_degree) low = trial;
    }
    std::vector<double> degrees(options.nodes);
    for (Node rank = 0; rank < options.nodes; ++rank)
        degrees[rank] = power_law(low, top, exponent, 1 - (rank + 0.5) / options.nodes);
    return degrees;
}

/// Descending.
inline std::vector<Node> lfr_sizes(const LfrOptions& options, Random& random) {
    std::vector<Node> sizes;
    for (Node left = options.nodes; left > 0; left -= sizes.back()) {
        const auto size = static_cast<Node>(
            std::lround(power_law(options.smallest_community, options.largest_community, 1.5, random.uniform())));
        sizes.push_back(left - size < options.smallest_community ? left : size);
    }
    std::ranges::sort(sizes, std::greater<>());
    return sizes;
}

}  // namespace detail

MEANDER_API PlantedGraph unequal_blocks(const std::vector<Node>& sizes, double inside, double between,
                                        std::uint64_t seed) {
    detail::require_graph_size(std::accumulate(sizes.begin(), sizes.end(), 0.0), 0);
    std::vector<Node> groups;
    for (Node block = 0; block < std::ssize(sizes); ++block) {
        detail::require(sizes[block] >= 1, "a block cannot have ", sizes[block], " nodes");
        groups.insert(groups.end(), sizes[block], block);
    }
    return {.graph = detail::join_by_level({groups}, {between, inside}, seed), .groups = groups};
}

MEANDER_API NestedGraph nested_blocks(const std::vector<Node>& shape, const std::vector<double>& chances,
                                      std::uint64_t seed) {
    detail::require(shape.size() >= 2 && chances.size() == shape.size() && std::ranges::min(shape) >= 1,
                    "nested blocks need at least two positive counts, and a chance for each");
    const double nodes = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<>());
    detail::require_graph_size(nodes, 0);
    std::vector<std::vector<Node>> levels;
    auto size = static_cast<Node>(nodes);
    for (std::size_t l = 0; l + 1 < shape.size(); ++l) {
        size /= shape[l];
        for (Node& group : levels.emplace_back(all_nodes(static_cast<Index>(nodes)))) group /= size;
    }
    return {.graph = detail::join_by_level(levels, chances, seed), .levels = levels};
}

MEANDER_API PlantedGraph lfr_graph(const LfrOptions& options) {
    detail::require(options.mean_degree >= 1 && options.mean_degree <= options.largest_degree,
                    "the mean degree must be from 1 to the largest, ", options.largest_degree, ", not ",
                    options.mean_degree);
    detail::require(options.smallest_community >= 2 &&
                        options.smallest_community <= std::min(options.largest_community, options.nodes),
                    "the smallest community must have at least 2 nodes, and no more than the largest or the graph");
    detail::require(options.mixing >= 0 && options.mixing <= 1, "mixing must be from 0 to 1, not ", options.mixing);
    PlantedGraph result;
    result.graph =
        detail::generate(options.nodes, options.nodes * options.mean_degree / 2, [&](std::vector<NodePair>& pairs) {
            Random random(options.seed);
            const std::vector<double> degrees = detail::lfr_degrees(options);
            const std::vector<Node> sizes = detail::lfr_sizes(options, random);
            const std::vector<Node> node_of_rank = random.permutation(options.nodes);
            result.groups.resize(options.nodes);
            std::vector<std::vector<Node>> inner_ends(sizes.size());
            std::vector<Node> outer_ends;
            // The free places in the communities that are large enough for the next node.
            std::vector<Node> places;
            for (Node rank = 0, opened = 0; rank < options.nodes; ++rank) {
                const auto degree = static_cast<Node>(degrees[rank] + random.uniform());
                const auto inner = static_cast<Node>((1 - options.mixing) * degree + random.uniform());
                for (; opened < std::ssize(sizes) &&
                       (sizes[opened] > (1 - options.mixing) * degrees[rank] + 1 || places.empty());
                     ++opened)
                    places.insert(places.end(), sizes[opened], opened);
                std::swap(places[random.below(places.size())], places.back());
                const Node group = result.groups[node_of_rank[rank]] = places.back();
                places.pop_back();
                inner_ends[group].insert(inner_ends[group].end(), inner, node_of_rank[rank]);
                outer_ends.insert(outer_ends.end(), degree - inner, node_of_rank[rank]);
            }
            for (std::vector<Node>& ends : inner_ends) {
                std::unordered_set<Index> joined;
                const auto is_new = [&](Node u, Node v) {
                    return u != v && joined.insert(Index{std::min(u, v)} * options.nodes + std::max(u, v)).second;
                };
                detail::join_ends(std::move(ends), is_new, random, pairs);
            }
            detail::join_ends(
                std::move(outer_ends), [&](Node u, Node v) { return result.groups[u] != result.groups[v]; }, random,
                pairs);
        });
    return result;
}

}  // namespace meander
