#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include <meander/core/error.hpp>
#include <meander/eval/agreement.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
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

/// The sizes of the groups of two partitions and of their intersections.
class Contingency {
public:
    Contingency(std::span<const Node> first, std::span<const Node> second) {
        require(first.size() == second.size(), "the partitions have ", first.size(), " and ", second.size(), " nodes");
        std::array<std::vector<Index>, 3> keys;
        for (std::size_t node = 0; node < first.size(); ++node) {
            if (first[node] < 0 || second[node] < 0) continue;
            keys[0].push_back(first[node]);
            keys[1].push_back(second[node]);
            keys[2].push_back(Index{first[node]} << 32 | second[node]);
        }
        nodes = std::ssize(keys[0]);
        require(nodes > 0, "the partitions have no node in common");
        rows = groups_by_size(std::move(keys[0]));
        columns = groups_by_size(std::move(keys[1]));
        cells = groups_by_size(std::move(keys[2]));
    }

    [[nodiscard]] bool identical() const { return cells == rows && cells == columns; }

    [[nodiscard]] double entropy(const std::map<Index, double>& groups) const {
        double sum = 0;
        for (const auto& [size, count] : groups) {
            const double share = static_cast<double>(size) / static_cast<double>(nodes);
            sum -= count * share * std::log(share);
        }
        return sum;
    }

    [[nodiscard]] double information() const {
        return std::max(0.0, entropy(rows) + entropy(columns) - entropy(cells));
    }

    Index nodes = 0;
    /// How many there are of each size.
    std::map<Index, double> rows;
    std::map<Index, double> columns;
    std::map<Index, double> cells;

private:
    static std::map<Index, double> groups_by_size(std::vector<Index> keys) {
        std::sort(keys.begin(), keys.end());
        std::map<Index, double> groups;
        for (auto first = keys.begin(), last = first; first != keys.end(); first = last) {
            last = std::upper_bound(first, keys.end(), *first);
            ++groups[last - first];
        }
        return groups;
    }
};

}  // namespace detail

MEANDER_API Agreement agreement(std::span<const Node> first, std::span<const Node> second) {
    const detail::Contingency table(first, second);
    if (table.identical()) return {.nmi = 1, .ami = 1};
    const double mean_entropy = (table.entropy(table.rows) + table.entropy(table.columns)) / 2;
    const double chance = detail::chance_information(table.rows, table.columns, table.nodes);
    return {.nmi = table.information() / mean_entropy, .ami = (table.information() - chance) / (mean_entropy - chance)};
}

MEANDER_API double variation_of_information(std::span<const Node> first, std::span<const Node> second) {
    const detail::Contingency table(first, second);
    return table.identical() ? 0 : 1 - table.information() / table.entropy(table.cells);
}

}  // namespace meander
