#pragma once

#include <functional>
#include <span>
#include <utility>

#include <meander/similarity/similarity.hpp>

namespace meander {

/// Holds any similarity, for code that chooses one at run time. Its rows are worked out in single precision.
class AnySimilarity {
public:
    static constexpr bool symmetric = false;

    template <Similarity S>
        requires(!std::same_as<S, AnySimilarity>)
    AnySimilarity(S similarity)
        : size_(similarity.size()),
          rows_([held = std::move(similarity)](std::span<const Node> nodes, View<float> out, Workspace& workspace) {
              detail::rows_of(held, nodes, out, workspace);
          }) {}

    [[nodiscard]] Index size() const { return size_; }

    template <Real Scalar>
    void rows(std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) const {
        detail::through_floats(out, workspace, [&](View<float> narrow) { rows_(nodes, narrow, workspace); });
    }

private:
    Index size_;
    std::function<void(std::span<const Node>, View<float>, Workspace&)> rows_;
};

}  // namespace meander
