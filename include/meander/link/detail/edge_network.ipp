#pragma once

#include <meander/eval/detail/logistic.hpp>
#include <meander/link/detail/edge_network.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

template <Real Scalar>
std::vector<double> edge_logits(const EdgeNetwork<Scalar>& network, const PairInput<Scalar>& input,
                                Workspace& workspace) {
    const Scratch<Scalar> first(workspace, input.size(), network.units());
    const Scratch<Scalar> second(workspace, input.size(), network.units());
    input.forward(network.linear[0], first, workspace);
    network.norm[0].forward(first, network.norm[0].running, first, workspace);
    network.linear[1].forward(first, second, workspace);
    relu(second, workspace);
    network.norm[1].forward(second, network.norm[1].running, second, workspace);
    return logit_gaps<Scalar>(network.linear[2], second, workspace);
}

MEANDER_API std::vector<double> edge_logits(const EdgeNetwork<float>& network, const Features& features,
                                            std::span<const NodePair> pairs, Workspace& workspace) {
    constexpr Index part = 65536;
    std::vector<double> logits;
    for (Index first = 0; first < std::ssize(pairs); first += part) {
        const PairInput<float> input(features, pairs.subspan(first, std::min(part, std::ssize(pairs) - first)), false,
                                     workspace);
        const std::vector<double> some = edge_logits(network, input, workspace);
        logits.insert(logits.end(), some.begin(), some.end());
    }
    return logits;
}

}  // namespace meander::detail

#ifdef MEANDER_COMPILED
namespace meander::detail {

template std::vector<double> edge_logits<float>(const EdgeNetwork<float>& network, const PairInput<float>& input,
                                                Workspace& workspace);
template std::vector<double> edge_logits<double>(const EdgeNetwork<double>& network, const PairInput<double>& input,
                                                 Workspace& workspace);

}  // namespace meander::detail
#endif
