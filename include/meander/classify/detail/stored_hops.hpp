/// The hops of the features themselves at the labelled nodes. Projecting and walking commute, so with these an epoch
/// does not touch the graph (as in Wu et al., 2019).
///
/// Dropout comes before the walk, and so cannot be drawn anew. One draw is walked instead, and each epoch adds its
/// effect on each feature of each node with a random sign, which has the same variance.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <meander/classify/detail/step.hpp>
#include <meander/core/progress.hpp>
#include <meander/nn/feature_input.hpp>

namespace meander::detail {

template <Real Scalar>
class StoredHops {
public:
    /// For hops 0 .. count - 1. The nodes are ascending.
    StoredHops(const Step<Scalar>& step, FeatureInput<Scalar>& input, std::vector<Node> nodes, Index count, double rate,
               std::uint64_t seed, const ProgressCallback& progress, Workspace& workspace)
        : nodes_(std::move(nodes)),
          count_(count),
          clean_(count * std::ssize(nodes_), input.width()),
          noise_(clean_.rows(), clean_.cols()) {
        constexpr Index slab = 32;
        Random random(seed);
        for (Index first = 0; first < input.width(); first += slab) {
            report(progress, "spreading the features", static_cast<double>(first) / static_cast<double>(input.width()));
            Parameter<Scalar> units(input.width(), std::min(slab, input.width() - first));
            const Index cols = units.value.cols();
            for (Index j = 0; j < cols; ++j) units.value(first + j, j) = 1;
            const Scratch<Scalar> signal(workspace, input.size(), cols);
            for (const auto& [hops, dropped] : {std::pair{view(clean_), 0.0}, {view(noise_), rate}}) {
                // The second dropout stands for that of the channels.
                input.forward(units, dropped, random.bits(), signal, workspace);
                dropout(signal, dropped, random.bits(), workspace);
                gather_hops<Scalar>(step, signal, nodes_, hops.middle_cols(first, cols), workspace);
            }
        }
        combine(1, noise_, -1, clean_, view(noise_), workspace);
    }

    /// `out` has the rows of `nodes`, which are among those stored, for one hop after another.
    void forward(const Parameter<Scalar>& projection, std::span<const Node> nodes, bool noisy, std::uint64_t seed,
                 View<Scalar> out, Workspace& workspace) {
        const Index width = clean_.cols();
        batch_.resize(count_ * std::ssize(nodes), width);
        workspace.for_ranges(std::ssize(nodes), 64, [&](Index begin, Index end) {
            Random random(seed, begin);
            std::vector<Scalar> signs(width);
            for (Index i = begin; i < end; ++i) {
                const Index position = std::ranges::lower_bound(nodes_, nodes[i]) - nodes_.begin();
                for (Index j = 0; noisy && j < width; ++j) signs[j] = random.bits() % 2 == 0 ? 1 : -1;
                for (Index k = 0; k < count_; ++k) {
                    const Index from = k * std::ssize(nodes_) + position;
                    for (Index j = 0; j < width; ++j)
                        batch_(k * std::ssize(nodes) + i, j) = clean_(from, j) + signs[j] * noise_(from, j);
                }
            }
        });
        multiply(batch_, projection.value, out, workspace);
    }

    /// For the last forward pass.
    void backward(ConstView<Scalar> out_gradient, Parameter<Scalar>& projection, Workspace& workspace) const {
        projection.add_gradient(cross_product<Scalar>(batch_, out_gradient, workspace).data());
    }

private:
    std::vector<Node> nodes_;
    Index count_;
    Matrix<Scalar> clean_;
    Matrix<Scalar> noise_;
    Matrix<Scalar> batch_;
};

}  // namespace meander::detail
