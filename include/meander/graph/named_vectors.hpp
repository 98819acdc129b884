#pragma once

#include <meander/graph/names.hpp>
#include <meander/linalg/view.hpp>

namespace meander {

/// Row i belongs to names[i].
template <Real Scalar>
struct NamedVectors {
    NodeNames names;
    Matrix<Scalar> vectors;
};

}  // namespace meander
