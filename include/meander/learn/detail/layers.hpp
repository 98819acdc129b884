/// The layers that all trained models share. Samples are rows. A layer keeps no activations: the caller hands them
/// back to `backward`, which adds to the parameters' gradients.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/learn/detail/parameter.hpp>

namespace meander::detail {

template <Real Scalar>
[[nodiscard]] std::vector<double> column_sums(View<const Scalar> block, Workspace& workspace) {
    return weighted_column_sums<Scalar>(std::vector<double>(block.rows(), 1), block, workspace);
}

template <Real Scalar>
struct Linear {
    /// inputs x outputs
    Parameter<Scalar> weight;
    Parameter<Scalar> bias;

    Linear() = default;
    Linear(Index inputs, Index outputs, Random& random) : weight(inputs, outputs), bias(1, outputs) {
        weight.randomize(1 / std::sqrt(inputs), random);
        bias.randomize(1 / std::sqrt(inputs), random);
    }

    [[nodiscard]] Index inputs() const { return weight.value.rows(); }
    [[nodiscard]] Index outputs() const { return weight.value.cols(); }

    void forward(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        copy(View<const Scalar>(bias.value.data(), out.rows(), out.cols(), 0), out, workspace);
        multiply(in, weight.value, out, workspace, Update::add);
    }

    /// `in_gradient` may be left empty, or be `in` itself.
    void backward(ConstView<Scalar> in, ConstView<Scalar> out_gradient, View<Scalar> in_gradient,
                  Workspace& workspace) {
        weight.add_gradient(cross_product<Scalar>(in, out_gradient, workspace).data());
        bias.add_gradient(column_sums(out_gradient, workspace).data());
        if (in_gradient.rows() > 0)
            multiply(out_gradient, transposed<Scalar>(view(weight.value)), in_gradient, workspace);
    }
};

template <Real Scalar>
void relu(View<Scalar> block, Workspace& workspace) {
    for_entries<Scalar>(block.rows(), block.cols(), workspace, [=]<class V>(Lanes<V>, Index i, Index j) MEANDER_KERNEL {
        max(V::load(&block(i, j)), V::all(0)).store(&block(i, j));
    });
}

template <Real Scalar>
void relu_backward(ConstView<Scalar> activation, View<Scalar> gradient, Workspace& workspace) {
    for_entries<Scalar>(
        gradient.rows(), gradient.cols(), workspace, [=]<class V>(Lanes<V>, Index i, Index j) MEANDER_KERNEL {
            V::all(0).below(V::load(&activation(i, j)), V::load(&gradient(i, j)), V::all(0)).store(&gradient(i, j));
        });
}

/// Turns logits into probabilities, and returns the logarithm of the sum of their exponentials.
template <Real Scalar>
double softmax(std::span<Scalar> logits) {
    const Scalar top = *std::max_element(logits.begin(), logits.end());
    Scalar total = 0;
    for (Scalar& each : logits) total += each = std::exp(each - top);
    for (Scalar& each : logits) each /= total;
    return top + std::log(total);
}

/// Zero if the hash of the key and the position is below the bound. A hash of 32 bits, and a mask instead of a branch:
/// both vectorise.
template <Real Scalar>
MEANDER_INLINE Scalar unless_dropped(Scalar value, std::uint32_t key, std::uint32_t position, std::uint32_t bound) {
    using Bits = std::conditional_t<std::same_as<Scalar, float>, std::uint32_t, std::uint64_t>;
    std::uint32_t hash = key + position * 0x9e3779b9U;
    hash = (hash ^ (hash >> 16U)) * 0x85ebca6bU;
    hash = (hash ^ (hash >> 13U)) * 0xc2b2ae35U;
    return std::bit_cast<Scalar>(std::bit_cast<Bits>(value) & -static_cast<Bits>(hash >= bound));
}

/// Zeroes entries with probability `rate` and enlarges the rest to match (Srivastava et al., 2014). The mask follows
/// from the seed and is never stored: the backward pass is the same call on the gradient.
template <Real Scalar>
void dropout(View<Scalar> block, double rate, std::uint64_t seed, Workspace& workspace) {
    if (rate == 0) return;
    for_rows(block.rows(), block.cols(), workspace, [=](Index i) {
        const auto key = static_cast<std::uint32_t>(Random(seed, i).bits());
        Scalar* const row = block.row(i);
        const auto bound = static_cast<std::uint32_t>(rate * 0x1p32);
        const auto scale = static_cast<Scalar>(1 / (1 - rate));
        for (Index j = 0, cols = block.cols(); j < cols; ++j)
            row[j] = unless_dropped(row[j] * scale, key, static_cast<std::uint32_t>(j), bound);
    });
}

/// The mean and the variance of each column.
struct ColumnScales {
    std::vector<double> means{};
    std::vector<double> variances{};

    template <Real Scalar>
    [[nodiscard]] static ColumnScales of(View<const Scalar> block, Workspace& workspace) {
        ColumnScales scales{.means = column_sums(block, workspace),
                            .variances = column_dots<Scalar>(block, block, workspace)};
        for (Index j = 0; j < block.cols(); ++j) {
            scales.means[j] /= static_cast<double>(block.rows());
            scales.variances[j] =
                std::max(0.0, scales.variances[j] / static_cast<double>(block.rows()) - std::pow(scales.means[j], 2));
        }
        return scales;
    }
};

/// Batch normalisation (Ioffe and Szegedy, 2015), with PyTorch's constants.
template <Real Scalar>
struct BatchNorm {
    Parameter<Scalar> weight;
    Parameter<Scalar> bias;
    /// What is used outside training.
    ColumnScales running;

    BatchNorm() = default;
    explicit BatchNorm(Index width)
        : weight(1, width, 1),
          bias(1, width),
          running{.means = std::vector<double>(width), .variances = std::vector<double>(width, 1)} {}

    /// Measures a training batch, and moves the running scales towards it.
    ColumnScales observe(ConstView<Scalar> in, Workspace& workspace) {
        constexpr double momentum = 0.1;
        const ColumnScales batch = ColumnScales::of(in, workspace);
        const auto rows = static_cast<double>(in.rows());
        for (Index j = 0; j < in.cols(); ++j) {
            running.means[j] += momentum * (batch.means[j] - running.means[j]);
            running.variances[j] +=
                momentum * (batch.variances[j] * rows / std::max(rows - 1, 1.0) - running.variances[j]);
        }
        return batch;
    }

    /// The gain and the shift that the layer amounts to in a column.
    [[nodiscard]] std::pair<double, double> affine(const ColumnScales& scales, Index column) const {
        const double gain = weight.value(0, column) * inverse_deviation(scales, column);
        return {gain, bias.value(0, column) - gain * scales.means[column]};
    }

    /// `out` may be `in`.
    void forward(ConstView<Scalar> in, const ColumnScales& scales, View<Scalar> out, Workspace& workspace) const {
        Matrix<Scalar> terms(2, in.cols());
        for (Index j = 0; j < in.cols(); ++j) {
            const auto [gain, shift] = affine(scales, j);
            terms(0, j) = static_cast<Scalar>(gain);
            terms(1, j) = static_cast<Scalar>(shift);
        }
        for_rows(in.rows(), in.cols(), workspace, [=, t = view(terms)](Index i) {
            for_lanes<Scalar>(in.cols(), [&]<class V>(Lanes<V>, Index j) {
                madd(V::load(&t(0, j)), V::load(&in(i, j)), V::load(&t(1, j))).store(&out(i, j));
            });
        });
    }

    /// Turns the output's gradient into the input's, for the batch that `scales` measured.
    void backward(ConstView<Scalar> in, const ColumnScales& scales, View<Scalar> gradient, Workspace& workspace) {
        const std::vector<double> sums = column_sums<Scalar>(gradient, workspace);
        std::vector<double> along = column_dots<Scalar>(gradient, in, workspace);
        const auto rows = static_cast<double>(in.rows());
        Matrix<Scalar> terms(3, in.cols());
        for (Index j = 0; j < in.cols(); ++j) {
            const double inverse = inverse_deviation(scales, j);
            const double gain = weight.value(0, j) * inverse;
            along[j] = (along[j] - scales.means[j] * sums[j]) * inverse;
            terms(0, j) = static_cast<Scalar>(gain);
            terms(1, j) = static_cast<Scalar>(-gain * inverse * along[j] / rows);
            terms(2, j) = static_cast<Scalar>(gain * (inverse * along[j] * scales.means[j] - sums[j]) / rows);
        }
        weight.add_gradient(along.data());
        bias.add_gradient(sums.data());
        for_rows(in.rows(), in.cols(), workspace, [=, t = view(terms)](Index i) {
            for_lanes<Scalar>(in.cols(), [&]<class V>(Lanes<V>, Index j) {
                const V rest = madd(V::load(&t(1, j)), V::load(&in(i, j)), V::load(&t(2, j)));
                madd(V::load(&t(0, j)), V::load(&gradient(i, j)), rest).store(&gradient(i, j));
            });
        });
    }

private:
    static double inverse_deviation(const ColumnScales& scales, Index column) {
        return 1 / std::sqrt(scales.variances[column] + 1e-5);
    }
};

void require_valid(const Linear<float>& layer, Index inputs, Index outputs);

void require_valid(const BatchNorm<float>& layer, Index width);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/learn/detail/layers.ipp>
#endif
