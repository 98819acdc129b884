#pragma once

#include <algorithm>
#include <vector>

#include <meander/linalg/detail/compressed.hpp>

namespace meander::detail {

/// Constant sparse samples for a first layer. They are held in slabs, each with its transpose, so that the backward
/// pass gathers from a part of the gradient that is in cache.
template <Real Scalar>
class SparseInput {
public:
    /// fill(begin, end, rows) adds those rows, and is called in parallel. Without `trainable`, there is no backward
    /// pass.
    SparseInput(Index rows, Index cols, bool trainable, Workspace& workspace,
                FunctionRef<void(Index begin, Index end, CompressedRows<Scalar>&)> fill)
        : cols_(cols),
          slab_(std::max<Index>(1024, cols / 4)),
          forward_(ceil_div(rows, slab_)),
          backward_(forward_.size()) {
        workspace.for_ranges(rows, slab_, [&](Index begin, Index end) {
            CompressedRows<Scalar> part;
            fill(begin, end, part);
            part.finish();
            if (trainable) backward_[begin / slab_] = part.transposed(cols);
            forward_[begin / slab_] = std::move(part);
        });
    }

    /// out = samples * weights. then(begin, rows) follows for each slab of `out`, while it is still in cache.
    void multiply(ConstView<Scalar> weights, View<Scalar> out, Workspace& workspace,
                  std::type_identity_t<FunctionRef<void(Index begin, View<Scalar> rows)>> then) const {
        workspace.for_each(std::ssize(forward_), [&](Index slab, Workspace& local) {
            const View<Scalar> rows = out.middle_rows(slab * slab_, forward_[slab].rows());
            forward_[slab].multiply(weights, rows, local);
            then(slab * slab_, rows);
        });
    }

    /// weight_gradient += samples^T out_gradient
    void add_gradient(ConstView<Scalar> out_gradient, View<Scalar> weight_gradient, Workspace& workspace) const {
        const Index groups = std::min<Index>(8, std::ssize(backward_));
        const Scratch<Scalar> sums(workspace, groups * cols_, out_gradient.cols());
        workspace.for_each(groups, [&](Index group, Workspace& local) {
            const View<Scalar> sum = sums.middle_rows(group * cols_, cols_);
            const Scratch<Scalar> part(local, cols_, sum.cols());
            for (Index slab = group; slab < std::ssize(backward_); slab += groups) {
                backward_[slab].multiply(out_gradient.middle_rows(slab * slab_, forward_[slab].rows()),
                                         slab == group ? sum : View<Scalar>(part), local);
                if (slab != group) combine(1, sum, 1, part, sum, local);
            }
        });
        for (Index group = 0; group < groups; ++group)
            combine(1, weight_gradient, 1, sums.middle_rows(group * cols_, cols_), weight_gradient, workspace);
    }

private:
    Index cols_;
    Index slab_;
    std::vector<CompressedRows<Scalar>> forward_;
    std::vector<CompressedRows<Scalar>> backward_;
};

}  // namespace meander::detail
