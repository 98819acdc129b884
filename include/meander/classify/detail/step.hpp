/// The walk as a diffusion network sees it, and its hops at some nodes.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <utility>

#include <meander/classify/diffusion_model.hpp>
#include <meander/learn/detail/node_training.hpp>
#include <meander/walk/detail/symmetric.hpp>

namespace meander::detail {

/// One step of any walk, or its transpose.
template <Real Scalar>
using Step = std::function<void(bool transposed, View<const Scalar> in, View<Scalar> out, Workspace&)>;

template <Real Scalar, DiscreteWalk W>
Step<Scalar> step_for(Diffusion diffusion, const W& walk) {
    const auto erased = [](const auto& op) -> Step<Scalar> {
        return [op](bool transposed, View<const Scalar> in, View<Scalar> out, Workspace& workspace) {
            transposed ? op.apply_transpose(in, out, workspace) : op.apply(in, out, workspace);
        };
    };
    return diffusion == Diffusion::gcn ? erased(SymmetricForm(walk)) : erased(walk);
}

/// Calls visit(k, M^k signal) for k = 0 .. count - 1. Overwrites the signal.
template <Real Scalar>
void for_each_hop(const Step<Scalar>& step, View<Scalar> signal, Index count, Workspace& workspace,
                  std::type_identity_t<FunctionRef<void(Index k, View<const Scalar> hop)>> visit) {
    const Scratch<Scalar> spare(workspace, signal.rows(), signal.cols());
    View<Scalar> next = spare;
    for (Index k = 0; k < count; ++k, std::swap(signal, next)) {
        visit(k, signal);
        if (k + 1 < count) step(false, signal, next, workspace);
    }
}

/// `hops` gets the nodes' rows of the signal, then those of M signal, and so on. Overwrites the signal.
template <Real Scalar>
void gather_hops(const Step<Scalar>& step, View<Scalar> signal, std::span<const Node> nodes, View<Scalar> hops,
                 Workspace& workspace) {
    const Index size = std::ssize(nodes);
    for_each_hop(step, signal, hops.rows() / size, workspace,
                 [&](Index k, View<const Scalar> hop) { gather_rows(hop, nodes, hops.middle_rows(k * size, size)); });
}

/// The transpose of that, by Horner's rule.
template <Real Scalar>
void scatter_hops(const Step<Scalar>& step, ConstView<Scalar> hops, std::span<const Node> nodes, View<Scalar> signal,
                  Workspace& workspace) {
    const Scratch<Scalar> spare(workspace, signal.rows(), signal.cols());
    const std::array<View<Scalar>, 2> blocks{signal, spare};
    const Index count = hops.rows() / std::ssize(nodes);
    for (Index k = count - 1; k >= 0; --k) {
        k + 1 == count ? set_zero(blocks[k % 2], workspace) : step(true, blocks[1 - k % 2], blocks[k % 2], workspace);
        scatter_rows(hops.middle_rows(k * std::ssize(nodes), std::ssize(nodes)), nodes, blocks[k % 2]);
    }
}

}  // namespace meander::detail
