/// The flow that stays within communities, less what chance would keep there: modularity, and Markov Stability.
#pragma once

#include <numeric>
#include <span>
#include <vector>

#include <meander/community/detail/leiden.hpp>

namespace meander::detail {

inline double flow_of(double link) { return link; }
inline double flow_of(const Weights<double, 2>& link) { return link.values[0]; }

template <AdditiveLink L>
struct FlowQuality {
    using Link = L;
    /// The volume.
    using Totals = double;
    static constexpr bool counts_links = false;

    /// The resolution over the total volume.
    double chance = 0;

    [[nodiscard]] double gain(double set, double other, const Link& link) const {
        return flow_of(link) - chance * set * other;
    }
    static void join(double& set, double other, const Link& /*link*/) { set += other; }
    static void detach(double& set, double other, const Link& /*link*/) { set -= other; }
};

struct Split {
    std::vector<Node> groups{};
    double quality = 0;
};

/// The share of the flow that stays, less the resolution times the share expected. The nodes' volumes also count
/// the flow from each to itself.
template <AdditiveLink Link>
double modularity(const Network<Link>& network, std::span<const double> volumes, double resolution,
                  std::span<const Node> groups) {
    const double total = std::accumulate(volumes.begin(), volumes.end(), 0.0);
    if (total == 0) return 0;
    std::vector<double> shares(groups.size());
    double leaving = 0;
    for (Node u = 0; u < network.size(); ++u) {
        shares[groups[u]] += volumes[u] / total;
        for (Index e = network.offsets[u]; e < network.offsets[u + 1]; ++e)
            leaving += groups[network.targets[e]] != groups[u] ? flow_of(network.links[e]) : 0;
    }
    return 1 - leaving / total - resolution * std::inner_product(shares.begin(), shares.end(), shares.begin(), 0.0);
}

template <AdditiveLink Link>
Split maximize_modularity(const Network<Link>& network, std::span<const double> volumes, double resolution, int passes,
                          Random& random, const ProgressCallback& progress = {}) {
    const double total = std::accumulate(volumes.begin(), volumes.end(), 0.0);
    Split split{.groups = leiden(network, volumes, FlowQuality<Link>{total > 0 ? resolution / total : 0}, passes,
                                 random, progress)};
    split.quality = modularity(network, volumes, resolution, split.groups);
    return split;
}

}  // namespace meander::detail
