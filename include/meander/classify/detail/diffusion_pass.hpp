/// The forward and backward passes of a diffusion network. The hops are kept only at the nodes that are asked for.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include <meander/classify/detail/stored_hops.hpp>
#include <meander/learn/detail/cross_entropy.hpp>

namespace meander::detail {

/// Borrows all that it is given. With stored hops, it serves their nodes alone.
template <Real Scalar>
class DiffusionPass {
public:
    DiffusionPass(const Step<Scalar>& step, FeatureInput<Scalar>& input, Workspace& workspace,
                  StoredHops<Scalar>* stored = nullptr)
        : step_(step), input_(input), workspace_(workspace), stored_(stored) {}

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
        if (network.diffusion == Diffusion::gcn) {
            convolve_backward(network, nodes, gradient, rate, seed);
            return loss;
        }
        dropout(view(gradient), rate, seed + 2, workspace_);
        gradient.array() *= before_activation_.array().min(Scalar{0}).exp();
        network.bias.add_gradient(column_sums<Scalar>(gradient, workspace_).data());
        if (stored_ != nullptr && network.diffusion != Diffusion::mlp) {
            stored_->add_weight_gradient(gradient, network.projection, network.hops, workspace_);
            stored_->add_projection_gradient(gradient, network.projection, workspace_);
            return loss;
        }
        unmix(network, gradient);
        if (stored_ != nullptr) {
            stored_->add_projection_gradient(stacked_hops(hidden_.cols()), network.projection, workspace_);
            return loss;
        }
        const Scratch<Scalar> spread(workspace_, input_.size(), hidden_.cols());
        scatter_hops(step_, stacked_hops(hidden_.cols()), nodes, spread, workspace_);
        dropout(spread, rate, seed + 1, workspace_);
        input_.backward(spread, network.projection, workspace_);
        return loss;
    }

    /// How much each hop moves the mixture, on average over these nodes.
    [[nodiscard]] std::vector<double> hop_weights(DiffusionNetwork<Scalar> network, std::span<const Node> nodes) {
        if (network.diffusion == Diffusion::gcn) return {};
        if (network.diffusion != Diffusion::mlp) return {network.hops.value.data(), view(network.hops.value).row(1)};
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
        hidden_.resize(std::ssize(nodes), network.bias.value.cols());
        if (network.diffusion == Diffusion::gcn) {
            convolve(network, nodes, rate, seed);
        } else {
            diffuse(network, nodes, rate, seed, keep_hops);
            before_activation_.rowwise() += network.bias.value.row(0);
            // The exponential linear unit (Clevert et al., 2016).
            hidden_ = before_activation_.array().max(Scalar{0}) + before_activation_.array().min(Scalar{0}).exp() - 1;
            dropout(view(hidden_), rate, seed + 2, workspace_);
        }
        Matrix<Scalar> result(hidden_.rows(), network.output.outputs());
        network.output.forward(hidden_, result, workspace_);
        return result;
    }

    void convolve(const DiffusionNetwork<Scalar>& network, std::span<const Node> nodes, double rate,
                  std::uint64_t seed) {
        const Scratch<Scalar> projected(workspace_, input_.size(), hidden_.cols());
        input_.forward(network.projection, rate, seed, projected, workspace_);
        before_activation_.resize(input_.size(), hidden_.cols());
        step_(false, projected, before_activation_, workspace_);
        before_activation_.rowwise() += network.bias.value.row(0);
        relu(view(before_activation_), workspace_);
        dropout(view(before_activation_), rate, seed + 1, workspace_);
        step_(false, before_activation_, projected, workspace_);
        gather_rows(projected, nodes, view(hidden_));
    }

    void convolve_backward(DiffusionNetwork<Scalar>& network, std::span<const Node> nodes, ConstView<Scalar> gradient,
                           double rate, std::uint64_t seed) {
        const Scratch<Scalar> spread(workspace_, input_.size(), hidden_.cols());
        const Scratch<Scalar> inner(workspace_, input_.size(), hidden_.cols());
        set_zero(spread, workspace_);
        scatter_rows(gradient, nodes, spread);
        step_(true, spread, inner, workspace_);
        dropout(inner, rate, seed + 1, workspace_);
        relu_backward(before_activation_, inner, workspace_);
        network.bias.add_gradient(column_sums<Scalar>(inner, workspace_).data());
        step_(true, inner, spread, workspace_);
        input_.backward(spread, network.projection, workspace_);
    }

    /// Leaves the mixture of the hops in `before_activation_`.
    void diffuse(const DiffusionNetwork<Scalar>& network, std::span<const Node> nodes, double rate, std::uint64_t seed,
                 bool keep_hops) {
        const Index width = hidden_.cols();
        const bool mlp = network.diffusion == Diffusion::mlp;
        before_activation_.resizeLike(hidden_);
        if (stored_ != nullptr) {
            stored_->draw(nodes, rate > 0, seed, workspace_);
            if (!mlp) {
                stored_->project_sum(network.projection, network.hops, before_activation_, workspace_);
                return;
            }
            mix(network, before_activation_,
                [&](View<Scalar> hops) { stored_->project_each(network.projection, hops, workspace_); });
            return;
        }
        const Scratch<Scalar> projected(workspace_, input_.size(), width);
        input_.forward(network.projection, rate, seed, projected, workspace_);
        dropout(projected, rate, seed + 1, workspace_);
        if (!mlp && !keep_hops) {
            set_zero(view(before_activation_), workspace_);
            for_each_hop(step_, projected, network.hops.value.cols(), workspace_, [&](Index k, View<const Scalar> hop) {
                for_rows(hidden_.rows(), width, workspace_, [&](Index i) {
                    axpy(network.hops.value(0, k), hop.row(nodes[i]), &before_activation_(i, 0), width);
                });
            });
            return;
        }
        // For all nodes, the hops of all channels at once would take too much memory.
        for (Index first = 0, count = keep_hops ? width : 16; first < width; first += count) {
            const View<Scalar> signal = projected.middle_cols(first, std::min(count, width - first));
            mix(network, view(before_activation_).middle_cols(first, signal.cols()),
                [&](View<Scalar> hops) { gather_hops(step_, signal, nodes, hops, workspace_); });
        }
    }

    /// The same numbers as `hops_`, which has a row for each hop, with a row for each hop and node.
    [[nodiscard]] View<Scalar> stacked_hops(Index channels) {
        return {hops_.data(), hops_.size() / channels, channels};
    }

    /// The mixer's units are rows, and nodes' channels are columns, as in the hops.
    static void mixer_units(const DiffusionNetwork<Scalar>& network, ConstView<Scalar> hops, View<Scalar> units,
                            Workspace& local) {
        for (Index j = 0; j < units.rows(); ++j)
            std::fill_n(units.row(j), units.cols(), network.mixer_hidden.bias.value(0, j));
        gemm<true>(network.mixer_hidden.weight.value, hops, units, Update::add);
        relu(units, local);
    }

    /// Lets `fill` give the stacked hops, and mixes them into `channels`.
    void mix(const DiffusionNetwork<Scalar>& network, View<Scalar> channels, FunctionRef<void(View<Scalar>)> fill) {
        hops_.resize(network.hops.value.cols(), channels.rows() * channels.cols());
        fill(stacked_hops(channels.cols()));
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
        copy(View<const Scalar>(mixed.data(), channels.rows(), channels.cols()), channels, workspace_);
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
    StoredHops<Scalar>* stored_;
    Matrix<Scalar> hops_;
    Matrix<Scalar> before_activation_;
    Matrix<Scalar> hidden_;
};

}  // namespace meander::detail
