#pragma once

#include <meander/graph/names.hpp>
#include <meander/linalg/view.hpp>

namespace meander {

/// Row i belongs to names[i].
template <Real Scalar>
struct NamedVectors {
    NodeNames names{};
    Matrix<Scalar> vectors{};

    /// The vector of the node with this id.
    template <NodeId Id>
    [[nodiscard]] auto of(const Id& id) const {
        return vectors.row(names.at(detail::concat(id)));
    }
};

}  // namespace meander
