/// How far two partitions of the same nodes agree.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/error.hpp>
#include <meander/core/types.hpp>

namespace meander {

struct Agreement {
    /// Mutual information over the mean of the two entropies.
    double nmi = 0;
    /// The same, adjusted so that chance gives 0 (Vinh, Epps and Bailey, 2010).
    double ami = 0;
};

namespace detail {

/// The mean mutual information of random partitions with the given groups: how many there are of each size.
inline double chance_information(const std::map<Index, double>& first, const std::map<Index, double>& second, Index n) {
    std::vector<double> log_factorial(n + 1);
    for (Index k = 1; k <= n; ++k) log_factorial[k] = log_factorial[k - 1] + std::log(k);
    const auto log_choose = [&](Index from, Index taken) {
        return log_factorial[from] - log_factorial[taken] - log_factorial[from - taken];
    };
    const auto total = static_cast<double>(n);
    double sum = 0;
    for (const auto& [a, a_groups] : first) {
        for (const auto& [b, b_groups] : second) {
            for (Index shared = std::max<Index>(1, a + b - n); shared <= std::min(a, b); ++shared) {
                const double log_chance = log_choose(a, shared) + log_choose(n - a, b - shared) - log_choose(n, b);
                if (log_chance < -60) continue;
                const auto cell = static_cast<double>(shared);
                sum += a_groups * b_groups * std::exp(log_chance) * cell / total *
                       std::log(total * cell / static_cast<double>(a * b));
            }
        }
    }
    return sum;
}

}  // namespace detail

/// Nodes whose group is negative in either partition are left out.
[[nodiscard]] inline Agreement agreement(std::span<const Node> first, std::span<const Node> second) {
    require(first.size() == second.size(), "the partitions have ", first.size(), " and ", second.size(), " nodes");
    std::map<std::pair<Node, Node>, Index> cells;
    std::map<Node, Index> rows;
    std::map<Node, Index> columns;
    Index n = 0;
    for (std::size_t node = 0; node < first.size(); ++node) {
        if (first[node] < 0 || second[node] < 0) continue;
        ++cells[{first[node], second[node]}];
        ++rows[first[node]];
        ++columns[second[node]];
        ++n;
    }
    require(n > 0, "the partitions have no node in common");
    if (cells.size() == rows.size() && cells.size() == columns.size()) return {.nmi = 1, .ami = 1};

    const auto entropy = [n](const auto& counts) {
        double sum = 0;
        for (const auto& entry : counts) {
            const double share = static_cast<double>(entry.second) / static_cast<double>(n);
            sum -= share * std::log(share);
        }
        return sum;
    };
    const auto groups_by_size = [](const std::map<Node, Index>& counts) {
        std::map<Index, double> groups;
        for (const auto& entry : counts) ++groups[entry.second];
        return groups;
    };
    const double mean_entropy = (entropy(rows) + entropy(columns)) / 2;
    const double information = std::max(0.0, 2 * mean_entropy - entropy(cells));
    const double chance = detail::chance_information(groups_by_size(rows), groups_by_size(columns), n);
    return {.nmi = information / mean_entropy, .ami = (information - chance) / (mean_entropy - chance)};
}

}  // namespace meander
