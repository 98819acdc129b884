/// Gelato's network, which weighs a pair of nodes by [x_u + x_v ; |x_u - x_v|].
///
/// That input is never formed. With |a - b| = |a| + |b| + (|a - b| - |a| - |b|), the first layer is a term for each
/// node, and a correction that is zero but on the features that both nodes have.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/features.hpp>
#include <meander/learn/detail/layers.hpp>
#include <meander/learn/detail/sparse_input.hpp>

namespace meander::detail {

/// Two hidden layers, each linear, ReLU, batch norm and dropout; then two logits, whose softmax is the weight.
template <Real Scalar>
struct EdgeNetwork {
    std::array<Linear<Scalar>, 3> linear{};
    std::array<BatchNorm<Scalar>, 2> norm{};

    EdgeNetwork() = default;
    EdgeNetwork(Index features, Index units, Random& random)
        : linear{Linear<Scalar>(2 * features, units, random), Linear<Scalar>(units, units, random),
                 Linear<Scalar>(units, 2, random)},
          norm{BatchNorm<Scalar>(units), BatchNorm<Scalar>(units)} {}

    [[nodiscard]] Index features() const { return linear[0].inputs() / 2; }
    [[nodiscard]] Index units() const { return linear[0].outputs(); }

    [[nodiscard]] std::vector<Parameter<Scalar>*> parameters() {
        return {&linear[0].weight, &linear[0].bias, &linear[1].weight, &linear[1].bias, &linear[2].weight,
                &linear[2].bias,   &norm[0].weight, &norm[0].bias,     &norm[1].weight, &norm[1].bias};
    }
};

/// The first layer's input for a fixed list of pairs.
template <Real Scalar>
class PairInput {
public:
    PairInput(const Features& features, std::span<const NodePair> pairs, bool trainable, Workspace& workspace)
        : width_(features.width()),
          ends_(pairs.begin(), pairs.end()),
          nodes_(renumber(ends_, features.size())),
          of_nodes_(std::ssize(nodes_), 2 * width_, trainable, workspace,
                    [&](Index begin, Index end, CompressedRows<Scalar>& rows) {
                        add_nodes(features, std::span(nodes_).subspan(begin, end - begin), rows);
                    }),
          shared_(std::ssize(pairs), width_, trainable, workspace,
                  [&](Index begin, Index end, CompressedRows<Scalar>& rows) {
                      add_corrections(features, pairs.subspan(begin, end - begin), rows);
                  }) {
        if (!trainable) return;
        CompressedRows<Scalar> incidence;
        for (const auto [u, v] : ends_) {
            incidence.add(u, 1);
            incidence.add(v, 1);
            incidence.end_row();
        }
        incidence.finish();
        pairs_of_nodes_ = incidence.transposed(std::ssize(nodes_));
    }

    [[nodiscard]] Index size() const { return std::ssize(ends_); }

    /// The layer and the ReLU after it.
    void forward(const Linear<Scalar>& layer, View<Scalar> out, Workspace& workspace) const {
        const View<const Scalar> weights = layer.weight.value;
        const Scratch<Scalar> terms(workspace, std::ssize(nodes_), out.cols());
        of_nodes_.multiply(weights, terms, workspace, [&](Index, View<Scalar> rows) {
            for (Index i = 0; i < rows.rows(); ++i)
                axpy(Scalar{0.5}, layer.bias.value.data(), rows.row(i), rows.cols());
        });
        shared_.multiply(weights.middle_rows(width_, width_), out, workspace, [&](Index begin, View<Scalar> rows) {
            for (Index i = 0; i < rows.rows(); ++i) {
                for_lanes<Scalar>(rows.cols(), [row = rows.row(i), u = terms.row(ends_[begin + i].source),
                                                v = terms.row(ends_[begin + i].target)]<class V>(Lanes<V>, Index j) {
                    max(V::load(row + j) + V::load(u + j) + V::load(v + j), V::all(0)).store(row + j);
                });
            }
        });
    }

    /// From the gradient before the ReLU.
    void backward(Linear<Scalar>& layer, ConstView<Scalar> gradient, Workspace& workspace) const {
        const Scratch<Scalar> by_node(workspace, std::ssize(nodes_), gradient.cols());
        pairs_of_nodes_.multiply(gradient, by_node, workspace);
        of_nodes_.add_gradient(by_node, layer.weight.gradient, workspace);
        shared_.add_gradient(gradient, view(layer.weight.gradient).middle_rows(width_, width_), workspace);
        layer.bias.add_gradient(
            weighted_column_sums<Scalar>(std::vector(nodes_.size(), 0.5), by_node, workspace).data());
    }

private:
    /// Numbers the nodes that occur from 0, and returns them.
    static std::vector<Node> renumber(std::vector<NodePair>& pairs, Index size) {
        std::vector<Node> nodes;
        std::vector<Node> position(size, -1);
        for (NodePair& pair : pairs) {
            for (Node* end : {&pair.source, &pair.target}) {
                if (position[*end] < 0) {
                    position[*end] = static_cast<Node>(nodes.size());
                    nodes.push_back(*end);
                }
                *end = position[*end];
            }
        }
        return nodes;
    }

    static void add_nodes(const Features& features, std::span<const Node> nodes, CompressedRows<Scalar>& rows) {
        for (const Node node : nodes) {
            for (std::size_t e = 0; e < features.columns(node).size(); ++e) {
                const auto value = static_cast<Scalar>(features.values(node)[e]);
                rows.add(features.columns(node)[e], value);
                rows.add(static_cast<Node>(features.width()) + features.columns(node)[e], std::abs(value));
            }
            rows.end_row();
        }
    }

    static void add_corrections(const Features& features, std::span<const NodePair> pairs,
                                CompressedRows<Scalar>& rows) {
        std::vector<double> source(features.width());
        for (const auto [u, v] : pairs) {
            for (std::size_t e = 0; e < features.columns(u).size(); ++e)
                source[features.columns(u)[e]] = features.values(u)[e];
            for (std::size_t e = 0; e < features.columns(v).size(); ++e) {
                const double a = source[features.columns(v)[e]];
                const double b = features.values(v)[e];
                if (a * b > 0)
                    rows.add(features.columns(v)[e], static_cast<Scalar>(-2 * std::min(std::abs(a), std::abs(b))));
            }
            for (const Node column : features.columns(u)) source[column] = 0;
            rows.end_row();
        }
    }

    Index width_;
    std::vector<NodePair> ends_;
    std::vector<Node> nodes_;
    SparseInput<Scalar> of_nodes_;
    SparseInput<Scalar> shared_;
    CompressedRows<Scalar> pairs_of_nodes_;
};

/// The difference of the last layer's two logits. Only that reaches the softmax, so it alone is computed.
template <Real Scalar>
std::vector<double> logit_gaps(const Linear<Scalar>& layer, View<const Scalar> in, Workspace& workspace) {
    std::vector<Scalar> direction(layer.inputs());
    for (Index j = 0; j < layer.inputs(); ++j) direction[j] = layer.weight.value(j, 1) - layer.weight.value(j, 0);
    std::vector<double> gaps(in.rows(), layer.bias.value(0, 1) - layer.bias.value(0, 0));
    for_rows(in.rows(), in.cols(), workspace, [&](Index i) { gaps[i] += dot(in.row(i), direction.data(), in.cols()); });
    return gaps;
}

/// The log odds of the pairs' weights, outside training.
template <Real Scalar>
std::vector<double> edge_logits(const EdgeNetwork<Scalar>& network, const PairInput<Scalar>& input,
                                Workspace& workspace);

/// The same for any number of pairs, a part at a time.
std::vector<double> edge_logits(const EdgeNetwork<float>& network, const Features& features,
                                std::span<const NodePair> pairs, Workspace& workspace);

/// A training pass. `loss` turns the log odds into their gradient, in place, and returns its value.
template <Real Scalar>
double backpropagate(EdgeNetwork<Scalar>& network, const PairInput<Scalar>& input, std::uint64_t seed,
                     Workspace& workspace, FunctionRef<double(std::vector<double>& logits)> loss) {
    constexpr double dropout_rate = 0.5;
    const Index units = network.units();
    const std::array<Scratch<Scalar>, 2> active{Scratch<Scalar>(workspace, input.size(), units),
                                                Scratch<Scalar>(workspace, input.size(), units)};
    const std::array<Scratch<Scalar>, 2> passed{Scratch<Scalar>(workspace, input.size(), units),
                                                Scratch<Scalar>(workspace, input.size(), units)};
    std::array<ColumnScales, 2> scales;
    const auto pass_on = [&](std::size_t k) {
        scales[k] = network.norm[k].observe(active[k], workspace);
        network.norm[k].forward(active[k], scales[k], passed[k], workspace);
        dropout(passed[k], dropout_rate, seed + k, workspace);
    };
    // Going back, each layer's output makes room for its gradient.
    const auto pass_back = [&](std::size_t k) {
        dropout(passed[k], dropout_rate, seed + k, workspace);
        network.norm[k].backward(active[k], scales[k], passed[k], workspace);
        relu_backward(active[k], passed[k], workspace);
    };
    input.forward(network.linear[0], active[0], workspace);
    pass_on(0);
    network.linear[1].forward(passed[0], active[1], workspace);
    relu(active[1], workspace);
    pass_on(1);
    Linear<Scalar>& last = network.linear[2];
    std::vector<double> slopes = logit_gaps<Scalar>(last, passed[1], workspace);
    const double value = loss(slopes);

    const std::vector<double> sums = weighted_column_sums<Scalar>(slopes, passed[1], workspace);
    const double total = std::accumulate(slopes.begin(), slopes.end(), 0.0);
    std::vector<Scalar> direction(units);
    for (const Index logit : {0, 1}) {
        const auto sign = static_cast<Scalar>(2 * logit - 1);
        last.bias.gradient(0, logit) += sign * static_cast<Scalar>(total);
        for (Index j = 0; j < units; ++j) {
            last.weight.gradient(j, logit) += sign * static_cast<Scalar>(sums[j]);
            direction[j] += sign * last.weight.value(j, logit);
        }
    }
    scale_rows(slopes, View<const Scalar>(direction.data(), input.size(), units, 0), passed[1], workspace);
    pass_back(1);
    network.linear[1].backward(passed[0], passed[1], passed[0], workspace);
    pass_back(0);
    input.backward(network.linear[0], passed[0], workspace);
    return value;
}

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/link/detail/edge_network.ipp>
#endif
