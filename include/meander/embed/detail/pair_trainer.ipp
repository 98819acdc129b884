#pragma once

#include <bit>
#include <cmath>
#include <utility>

#include <meander/core/detail/buckets.hpp>
#include <meander/embed/detail/pair_trainer.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/linalg/dense.hpp>

namespace meander::detail {

MEANDER_API NodeRates::NodeRates(std::span<const double> pi) {
    const auto visited =
        static_cast<double>(std::count_if(pi.begin(), pi.end(), [](double share) { return share > 0; }));
    double kept = 0;
    for (const double share : pi) {
        keep.push_back(share > 0 ? static_cast<float>(std::clamp(1 / std::sqrt(share * visited), 0.1, 1.0)) : 1);
        kept += noise.emplace_back(share * keep.back());
    }
    for (std::size_t u = 0; u < pi.size(); ++u) {
        negative_weight.push_back(static_cast<float>(kept / keep[u]));
        pace.push_back(pi[u] > 0 ? static_cast<float>(std::min(2.0, std::sqrt(kept / (noise[u] * visited)))) : 0);
    }
}

MEANDER_API PairTrainer::PairTrainer(const NodeRates& rates, Index dimensions, Index negatives, std::uint64_t seed,
                                     Workspace& workspace)
    : rates_(rates),
      negatives_(negatives),
      workspace_(workspace),
      random_(seed, -1),
      parts_(static_cast<Index>(std::bit_floor(std::clamp<std::size_t>(rates.noise.size() / 512, 1, 16)))),
      sources_(workspace, std::ssize(rates.noise), round_up(dimensions, 16)),
      targets_(workspace, sources_.rows(), sources_.cols()) {
    set_zero(sources_, workspace);
    set_zero(targets_, workspace);
    // The padding stays zero.
    const View<float> start = sources_.left_cols(dimensions);
    set_random(start, random_.bits(), workspace);
    combine(0.3 / std::sqrt(dimensions), start, 0, start, start, workspace);
    copy(start, targets_.left_cols(dimensions), workspace);
}

MEANDER_API double PairTrainer::mean_square() const {
    double total = 0;
    for (const Node node : members_[0].nodes) total += squared_length(sources_.row(node), sources_.cols());
    return total / static_cast<double>(std::max<std::size_t>(members_[0].nodes.size(), 1));
}

MEANDER_API void PairTrainer::shrink(double factor, bool tie) {
    const auto other = static_cast<float>(tie ? factor / 2 : 0);
    const auto own = static_cast<float>(tie ? factor / 2 : factor);
    for_entries<float>(sources_.rows(), sources_.cols(), workspace_,
                       [=, x = sources(), y = targets()]<class V>(Lanes<V>, Index i, Index j) MEANDER_KERNEL {
                           const V source = V::load(&x(i, j));
                           const V target = V::load(&y(i, j));
                           madd(V::all(own), source, V::all(other) * target).store(&x(i, j));
                           madd(V::all(own), target, V::all(other) * source).store(&y(i, j));
                       });
}

MEANDER_API void PairTrainer::deal(const std::vector<std::vector<NodePair>>& lists) {
    deal_nodes();
    deal_pairs(lists);
}

MEANDER_API std::span<const PairTrainer::Fan> PairTrainer::gather_fans(std::span<const NodePair> pairs, Fan* fans,
                                                                       Random& random, Workspace& local) const {
    if (pairs.empty()) return {};
    // For each source, its next place among the targets of all fans.
    const Index sources = members_[part_of_[pairs[0].source]].size;
    const Workspace::Loan<Node> next = local.borrow<Node>(sources);
    std::fill_n(next.get(), sources, 0);
    Node count = 0;
    for (const auto [source, target] : pairs) {
        Node& place = next.get()[place_[source]];
        const Node filled = place % widest_fan;
        const auto fresh = static_cast<Node>(filled == 0);
        place += fresh * (count * widest_fan - place);
        count += fresh;
        Fan& fan = fans[place++ / widest_fan];
        fan.source = source;
        fan.size = filled + 1;
        fan.targets[filled] = target;
    }
    for (Node size = count; size > 1; --size) std::swap(fans[size - 1], fans[random.below(size)]);
    return {fans, fans + count};
}

MEANDER_API void PairTrainer::deal_nodes() {
    part_of_.resize(rates_.noise.size());
    place_.resize(part_of_.size());
    members_.assign(parts_, {});
    for (Node node = 0; node < std::ssize(rates_.noise); ++node) {
        part_of_[node] = static_cast<std::uint8_t>(random_.below(parts_));
        place_[node] = members_[part_of_[node]].size++;
        if (rates_.noise[node] > 0) members_[part_of_[node]].nodes.push_back(node);
    }
    workspace_.for_each(parts_, [&](Index part, Workspace&) {
        std::vector<double> weights;
        for (const Node node : members_[part].nodes) weights.push_back(rates_.noise[node]);
        if (!weights.empty()) members_[part].noise.emplace(weights);
    });
}

MEANDER_API void PairTrainer::deal_pairs(const std::vector<std::vector<NodePair>>& lists) {
    const auto cell_of = [&](NodePair pair) { return part_of_[pair.source] * parts_ + part_of_[pair.target]; };
    std::vector<std::vector<Index>> cursors(lists.size(), std::vector<Index>(parts_ * parts_));
    workspace_.for_each(std::ssize(lists), [&](Index list, Workspace&) {
        for (const NodePair pair : lists[list]) ++cursors[list][cell_of(pair)];
    });
    starts_ = place_buckets(cursors, parts_ * parts_);
    pairs_.resize(starts_.back());
    workspace_.for_each(std::ssize(lists), [&](Index list, Workspace&) {
        for (const NodePair pair : lists[list]) pairs_[cursors[list][cell_of(pair)]++] = pair;
    });
}

}  // namespace meander::detail
