/// The forward and backward passes of a diffusion network. The hops are kept only at the nodes that are asked for.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include <meander/classify/diffusion_model.hpp>
#include <meander/nn/node_training.hpp>
#include <meander/walk/symmetric.hpp>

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

/// Borrows all that it is given.
template <Real Scalar>
class DiffusionPass {
public:
    DiffusionPass(const Step<Scalar>& step, FeatureInput<Scalar>& input, Workspace& workspace)
        : step_(step), input_(input), workspace_(workspace) {}

    [[nodiscard]] Matrix<Scalar> logits(const DiffusionNetwork<Scalar>& network, std::span<const Node> nodes) {
        return forward(network, nodes, 0, 0, false);
    }

    /// Adds the gradient of the loss at these nodes, and returns the loss.
    double backpropagate(DiffusionNetwork<Scalar>& network, std::span<const Node> nodes, std::span<const Node> classes,
                         double rate, std::uint64_t seed) {
        Matrix<Scalar> slopes = forward(network, nodes, rate, seed, true);
        const double loss = cross_entropy(view(slopes), classes);
        Matrix<Scalar> gradient(hidden_.rows(), hidden_.cols());
        network.output.backward(hidden_, slopes, gradient, workspace_);
        const Scratch<Scalar> spread(workspace_, input_.size(), hidden_.cols());
        if (network.diffusion == Diffusion::gcn) {
            const Scratch<Scalar> inner(workspace_, input_.size(), hidden_.cols());
            set_zero(spread, workspace_);
            scatter_rows(gradient, nodes, spread);
            step_(true, spread, inner, workspace_);
            dropout(inner, rate, seed + 1, workspace_);
            relu_backward(before_activation_, inner, workspace_);
            network.bias.add_gradient(column_sums<Scalar>(inner, workspace_).data());
            step_(true, inner, spread, workspace_);
        } else {
            dropout(view(gradient), rate, seed + 2, workspace_);
            gradient.array() *= before_activation_.array().min(Scalar{0}).exp();
            network.bias.add_gradient(column_sums<Scalar>(gradient, workspace_).data());
            unmix(network, gradient);
            undiffuse(nodes, spread);
            dropout(spread, rate, seed + 1, workspace_);
        }
        input_.backward(spread, network.projection, workspace_);
        return loss;
    }

    /// How much each hop moves the mixture, on average over these nodes.
    [[nodiscard]] std::vector<double> hop_weights(DiffusionNetwork<Scalar> network, std::span<const Node> nodes) {
        if (network.diffusion == Diffusion::gcn) return {};
        static_cast<void>(forward(network, nodes, 0, 0, true));
        unmix(network, Matrix<Scalar>::Ones(hidden_.rows(), hidden_.cols()));
        std::vector<double> weights;
        for (Index k = 0; k < hops_.rows(); ++k) weights.push_back(hops_.row(k).template cast<double>().mean());
        return weights;
    }

private:
    static constexpr Index chunk = 1024;

    Matrix<Scalar> forward(const DiffusionNetwork<Scalar>& network, std::span<const Node> nodes, double rate,
                           std::uint64_t seed, bool keep_hops) {
        const Index width = network.bias.value.cols();
        const Scratch<Scalar> projected(workspace_, input_.size(), width);
        input_.forward(network.projection, rate, seed, projected, workspace_);
        hidden_.resize(std::ssize(nodes), width);
        const auto add_bias = [&] { before_activation_.rowwise() += network.bias.value.row(0); };
        if (network.diffusion == Diffusion::gcn) {
            before_activation_.resize(input_.size(), width);
            step_(false, projected, before_activation_, workspace_);
            add_bias();
            relu(view(before_activation_), workspace_);
            dropout(view(before_activation_), rate, seed + 1, workspace_);
            step_(false, before_activation_, projected, workspace_);
            gather_rows(projected, nodes, view(hidden_));
        } else {
            dropout(projected, rate, seed + 1, workspace_);
            before_activation_.resizeLike(hidden_);
            // For all nodes, the hops of all channels at once would take too much memory.
            for (Index first = 0, count = keep_hops ? width : 16; first < width; first += count) {
                diffuse(projected.middle_cols(first, std::min(count, width - first)), nodes, network.hops.value.cols());
                const Matrix<Scalar> mixed = mix(network);
                const View<Scalar> channels =
                    view(before_activation_).middle_cols(first, std::min(count, width - first));
                copy(View<const Scalar>(mixed.data(), channels.rows(), channels.cols()), channels, workspace_);
            }
            add_bias();
            // The exponential linear unit (Clevert et al., 2016).
            hidden_ = before_activation_.array().max(Scalar{0}) + before_activation_.array().min(Scalar{0}).exp() - 1;
            dropout(view(hidden_), rate, seed + 2, workspace_);
        }
        Matrix<Scalar> result(hidden_.rows(), network.output.outputs());
        network.output.forward(hidden_, result, workspace_);
        return result;
    }

    [[nodiscard]] View<Scalar> hop(Index k, Index nodes) { return {view(hops_).row(k), nodes, hops_.cols() / nodes}; }

    /// Row k of the hops becomes M^k signal at the nodes. Overwrites the signal.
    void diffuse(View<Scalar> signal, std::span<const Node> nodes, Index count) {
        const Scratch<Scalar> spare(workspace_, signal.rows(), signal.cols());
        hops_.resize(count, std::ssize(nodes) * signal.cols());
        View<Scalar> next = spare;
        for (Index k = 0; k < count; ++k, std::swap(signal, next)) {
            gather_rows(signal, nodes, hop(k, std::ssize(nodes)));
            if (k + 1 < count) step_(false, signal, next, workspace_);
        }
    }

    /// The transpose of that, by Horner's rule.
    void undiffuse(std::span<const Node> nodes, View<Scalar> signal) {
        const Scratch<Scalar> spare(workspace_, signal.rows(), signal.cols());
        const std::array<View<Scalar>, 2> blocks{signal, spare};
        for (Index k = hops_.rows() - 1; k >= 0; --k) {
            k + 1 == hops_.rows() ? set_zero(blocks[k % 2], workspace_)
                                  : step_(true, blocks[1 - k % 2], blocks[k % 2], workspace_);
            scatter_rows(hop(k, std::ssize(nodes)), nodes, blocks[k % 2]);
        }
    }

    /// The mixer's units are rows, and nodes' channels are columns, as in the hops.
    static void mixer_units(const DiffusionNetwork<Scalar>& network, ConstView<Scalar> hops, View<Scalar> units,
                            Workspace& local) {
        for (Index j = 0; j < units.rows(); ++j)
            std::fill_n(units.row(j), units.cols(), network.mixer_hidden.bias.value(0, j));
        gemm<true>(network.mixer_hidden.weight.value, hops, units, Update::add);
        relu(units, local);
    }

    [[nodiscard]] Matrix<Scalar> mix(const DiffusionNetwork<Scalar>& network) {
        Matrix<Scalar> mixed = Matrix<Scalar>::Zero(1, hops_.cols());
        workspace_.for_each(ceil_div(hops_.cols(), chunk), [&](Index piece, Workspace& local) {
            const View<const Scalar> hops =
                view(hops_).middle_cols(piece * chunk, std::min(chunk, hops_.cols() - piece * chunk));
            Scalar* const out = mixed.data() + piece * chunk;
            for (Index k = 0; k < hops.rows(); ++k) axpy(network.hops.value(0, k), hops.row(k), out, hops.cols());
            if (network.diffusion != Diffusion::mlp) return;
            const Scratch<Scalar> units(local, network.mixer_hidden.outputs(), hops.cols());
            mixer_units(network, hops, units, local);
            for (Index j = 0; j < units.rows(); ++j)
                axpy(network.mixer_output.weight.value(j, 0), units.row(j), out, hops.cols());
        });
        return mixed;
    }

    /// Replaces the hops by their gradient.
    void unmix(DiffusionNetwork<Scalar>& network, const Matrix<Scalar>& gradient) {
        const bool mlp = network.diffusion == Diffusion::mlp;
        for (Index first = 0; first < hops_.cols(); first += chunk) {
            const View<Scalar> hops = view(hops_).middle_cols(first, std::min(chunk, hops_.cols() - first));
            const Scalar* const slopes = gradient.data() + first;
            const Scratch<Scalar> units(workspace_, mlp ? network.mixer_hidden.outputs() : 0, hops.cols());
            if (mlp) mixer_units(network, hops, units, workspace_);
            for (Index j = 0; j < units.rows(); ++j) {
                Scalar* const unit = units.row(j);
                network.mixer_output.weight.gradient(j, 0) += dot(unit, slopes, hops.cols());
                const Scalar weight = network.mixer_output.weight.value(j, 0);
                for (Index i = 0, end = hops.cols(); i < end; ++i) unit[i] = (unit[i] > 0 ? weight : 0) * slopes[i];
                network.mixer_hidden.bias.gradient(0, j) += units.eigen().row(j).sum();
                for (Index k = 0; k < hops.rows(); ++k)
                    network.mixer_hidden.weight.gradient(k, j) += dot(hops.row(k), unit, hops.cols());
            }
            for (Index k = 0; k < hops.rows(); ++k) {
                network.hops.gradient(0, k) += dot(hops.row(k), slopes, hops.cols());
                std::fill_n(hops.row(k), hops.cols(), Scalar{0});
                axpy(network.hops.value(0, k), slopes, hops.row(k), hops.cols());
            }
            if (mlp) gemm<false>(network.mixer_hidden.weight.value, units, hops, Update::add);
        }
    }

    const Step<Scalar>& step_;
    FeatureInput<Scalar>& input_;
    Workspace& workspace_;
    Matrix<Scalar> hops_;
    Matrix<Scalar> before_activation_;
    Matrix<Scalar> hidden_;
};

}  // namespace meander::detail
