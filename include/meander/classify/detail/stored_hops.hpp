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
#include <meander/learn/detail/feature_input.hpp>

namespace meander::detail {

template <Real Scalar>
class StoredHops {
public:
    /// For hops 0 .. count - 1. The nodes are ascending.
    StoredHops(const Step<Scalar>& step, FeatureInput<Scalar>& input, std::vector<Node> nodes, Index count, double rate,
               std::uint64_t seed, const ProgressCallback& progress, Workspace& workspace)
        : nodes_(std::move(nodes)),
          count_(count),
          width_(round_up(input.width(), line)),
          clean_(allocate_matrix<Scalar>(std::ssize(nodes_), count * width_)),
          noise_(allocate_matrix<Scalar>(clean_.rows(), clean_.cols())) {
        constexpr Index slab = 32;
        set_zero(view(clean_), workspace);
        set_zero(view(noise_), workspace);
        Random random(seed);
        for (Index first = 0; first < input.width(); first += slab) {
            report(progress, "spreading the features", static_cast<double>(first) / static_cast<double>(width_));
            const Scratch<Scalar> signal(workspace, input.size(), std::min(slab, input.width() - first));
            const auto spread = [&](View<Scalar> hops, double dropped) {
                input.columns(first, dropped, random.bits(), signal, workspace);
                // This stands for the dropout of the channels.
                dropout(signal, dropped, random.bits(), workspace);
                for_each_hop<Scalar>(step, signal, count, workspace, [&](Index k, View<const Scalar> hop) {
                    gather_rows(hop, nodes_, hops.middle_cols(k * width_ + first, hop.cols()));
                });
            };
            spread(view(clean_), 0);
            spread(view(noise_), rate);
        }
        combine(1, noise_, -1, clean_, view(noise_), workspace);
    }

    /// Chooses the nodes, among those stored, and the noise of the passes that follow.
    void draw(std::span<const Node> nodes, bool noisy, std::uint64_t seed, Workspace& workspace) {
        places_.resize(nodes.size());
        signs_ = reshaped(sign_store_, std::ssize(nodes));
        for_rows(signs_.rows(), width_, workspace, [&](Index i) {
            places_[i] = std::ranges::lower_bound(nodes_, nodes[i]) - nodes_.begin();
            Random random(seed, i);
            std::uint64_t bits = 0;
            for (Index j = 0; j < width_; ++j, bits /= 2) {
                if (j % 64 == 0) bits = random.bits();
                signs_(i, j) = static_cast<Scalar>(noisy ? 2 * static_cast<int>(bits % 2) - 1 : 0);
            }
        });
    }

    /// `out` has the projection at the drawn nodes, for one hop after another.
    void project_each(const Parameter<Scalar>& projection, View<Scalar> out, Workspace& workspace) {
        const Index size = signs_.rows();
        batch_ = reshaped(batch_store_, count_ * size);
        for_rows(size, clean_.cols(), workspace, [&](Index i) {
            using V = Simd<Scalar>;
            for (Index k = 0; k < count_; ++k)
                for_hop<V>(i, k, [&](Index j, const V& hop) { hop.store(&batch_(k * size + i, j)); });
        });
        multiply(batch_.left_cols(projection.value.rows()), projection.value, out, workspace);
    }

    /// `out` has the projection of the hops' weighted sum. Summing first saves a product for each hop.
    void project_sum(const Parameter<Scalar>& projection, const Parameter<Scalar>& weights, View<Scalar> out,
                     Workspace& workspace) {
        batch_ = reshaped(batch_store_, signs_.rows());
        for_drawn(workspace, [&]<int Bytes>(Registers<Bytes>, Index i) MEANDER_KERNEL {
            using V = Simd<Scalar, Bytes>;
            Scalar* const sums = batch_.row(i);
            std::fill_n(sums, width_, Scalar{0});
            for (Index k = 0; k < count_; ++k) {
                const V weight = V::all(weights.value(0, k));
                for_hop<V>(i, k, [=](Index j, const V& hop) MEANDER_KERNEL {
                    madd(weight, hop, V::load(sums + j)).store(sums + j);
                });
            }
        });
        multiply(batch_.left_cols(projection.value.rows()), projection.value, out, workspace);
    }

    /// The backward pass of either projection.
    void add_projection_gradient(ConstView<Scalar> out_gradient, Parameter<Scalar>& projection,
                                 Workspace& workspace) const {
        projection.add_gradient(
            cross_product<Scalar>(batch_.left_cols(projection.value.rows()), out_gradient, workspace).data());
    }

    void add_weight_gradient(ConstView<Scalar> out_gradient, const Parameter<Scalar>& projection,
                             Parameter<Scalar>& weights, Workspace& workspace) const {
        const Scratch<Scalar> slopes(workspace, signs_.rows(), width_);
        const Scratch<Scalar> terms(workspace, signs_.rows(), count_);
        Matrix<Scalar> back = Matrix<Scalar>::Zero(projection.value.cols(), width_);
        copy(view(transposed<Scalar>(view(projection.value))), view(back).left_cols(projection.value.rows()),
             workspace);
        multiply(out_gradient, back, slopes, workspace);
        for_drawn(workspace, [&]<int Bytes>(Registers<Bytes>, Index i) MEANDER_KERNEL {
            using V = Simd<Scalar, Bytes>;
            for (Index k = 0; k < count_; ++k) {
                V sum = V::all(0);
                for_hop<V>(i, k,
                           [&](Index j, const V& hop) MEANDER_KERNEL { sum = madd(V::load(&slopes(i, j)), hop, sum); });
                terms(i, k) = sum.sum();
            }
        });
        weights.add_gradient(column_sums<Scalar>(terms, workspace).data());
    }

private:
    static constexpr Index line = cache_line_bytes / sizeof(Scalar);

    /// Calls visit(j, the features from j on) over hop k of the drawn node i.
    template <class V, class Visit>
    MEANDER_INLINE void for_hop(Index i, Index k, const Visit& visit) const {
        const Scalar* const signs = signs_.row(i);
        const Scalar* const clean = &clean_(places_[i], k * width_);
        const Scalar* const noise = &noise_(places_[i], k * width_);
        for (Index j = 0, end = width_; j < end; j += V::width)
            visit(j, madd(V::load(signs + j), V::load(noise + j), V::load(clean + j)));
    }

    /// Runs body(registers, i) for each drawn node.
    template <class Body>
    void for_drawn(Workspace& workspace, const Body& body) const {
        const auto kernel = [&](auto registers, Index begin, Index end) MEANDER_KERNEL {
            for (Index i = begin; i < end; ++i) body(registers, i);
        };
        for_wide_ranges(signs_.rows(), row_grain(clean_.cols()), workspace, kernel);
    }

    /// Training and validation take turns with batches of different sizes, and fresh memory is slow to touch.
    [[nodiscard]] View<Scalar> reshaped(Buffer<Scalar>& store, Index rows) const {
        if (store.size() < rows * width_) store = Buffer<Scalar>(rows * width_);
        return {store.data(), rows, width_};
    }

    std::vector<Node> nodes_;
    Index count_;
    /// The features, and zeros up to whole registers.
    Index width_;
    /// A row for each node, with one hop after another.
    Matrix<Scalar> clean_;
    Matrix<Scalar> noise_;
    std::vector<Index> places_;
    Buffer<Scalar> sign_store_;
    Buffer<Scalar> batch_store_;
    View<Scalar> signs_;
    View<Scalar> batch_;
};

}  // namespace meander::detail
