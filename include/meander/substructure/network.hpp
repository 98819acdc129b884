/// Applies a message-passing network to a small graph: GCN (Kipf and Welling, 2017) or GIN (Xu et al., 2019) layers,
/// pooling over the nodes, and dense layers. Each is an affine stage, with any normalisation folded in.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
#include <meander/graph/labelled_graph.hpp>
#include <meander/learn/detail/layers.hpp>

namespace meander {

enum class Pooling : std::uint8_t { max, mean, sum };

constexpr std::array<std::string_view, 3> names_of(Pooling) { return {"max", "mean", "sum"}; }

inline constexpr Option pooling_option{
    .name = "pooling", .help = "How a network from elsewhere pools its nodes, if its file does not say"};

namespace detail {

/// 1 / sqrt(degree + 1) for each node.
template <Real Scalar>
void convolution_scales(const LabelledGraph& graph, Scalar* scales) {
    for (Node u = 0; u < graph.size(); ++u) scales[u] = 1 / std::sqrt(static_cast<Scalar>(graph.degree(u) + 1));
}

/// out = S (A + own I) S in, for the diagonal S of the scales. The matrix is symmetric, so this is the backward pass
/// too.
template <Real Scalar>
void convolve(const LabelledGraph& graph, const Scalar* scales, Scalar own, ConstView<Scalar> in, View<Scalar> out) {
    vectorized([&]<int Bytes>(Registers<Bytes>) MEANDER_KERNEL {
        for (Node u = 0; u < graph.size(); ++u) {
            for_lanes<Scalar, Bytes>(in.cols(), [&]<class V>(Lanes<V>, Index j) MEANDER_KERNEL {
                V sum = V::all(own * scales[u]) * V::load(&in(u, j));
                for (const Node v : graph.neighbors(u)) sum = madd(V::all(scales[v]), V::load(&in(v, j)), sum);
                (V::all(scales[u]) * sum).store(&out(u, j));
            });
        }
    });
}

enum class Mixing : std::uint8_t { none, gcn, gin };

constexpr std::array<std::string_view, 3> names_of(Mixing) { return {"none", "gcn", "gin"}; }

/// Multiplies by the weights, mixes over the neighbours, and adds the bias.
struct Stage {
    /// inputs x outputs, and then the bias as a last row. Columns of zeros pad it to whole registers.
    Matrix<float> weights{};
    Index outputs = 0;
    Mixing mixing = Mixing::none;
    /// The weight of a node beside its neighbours.
    float own = 1;
    bool relu = false;

    [[nodiscard]] Index inputs() const { return weights.rows() - 1; }

    [[nodiscard]] static Stage of(const Linear<float>& layer, Mixing mixing = Mixing::none);
};

}  // namespace detail

/// Its input is each node's label, one-hot. It does not see edge labels.
struct GraphNetwork {
    /// What each input and each output stands for.
    std::vector<Label> node_labels{};
    std::vector<Label> classes{};
    /// Before the pooling, and after it.
    std::vector<detail::Stage> body{};
    Pooling pooling = Pooling::max;
    std::vector<detail::Stage> head{};

    /// Of each of the classes.
    [[nodiscard]] std::vector<double> probabilities(const LabelledGraph& graph) const;

    /// Throws InvalidInput unless each stage takes what the one before gives.
    void require_connected() const;

private:
    /// Into the first row.
    void pool(View<float> rows) const;
};

namespace detail {

/// Folds the normalisation into the last stage, or after a ReLU into a new one.
void add_norm(std::vector<Stage>& stages, const BatchNorm<float>& norm);

void require_valid(const GraphNetwork& network);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/substructure/detail/network.ipp>
#endif
