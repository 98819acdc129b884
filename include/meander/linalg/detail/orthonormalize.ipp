#pragma once

#include <meander/linalg/detail/orthonormalize.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API Whitening whiten(View<const double> gram, double resolution) {
    const Index width = gram.rows();
    std::vector<double> directions(width * width);
    std::vector<double> images(width * width);
    Whitening result{.transform = Matrix<double>(width, width), .pivots = std::vector<double>(width), .resolved = {}};
    for (Index j = 0; j < width; ++j) {
        double* const direction = &directions[j * width];
        double* const image = &images[j * width];
        direction[j] = 1;
        for (Index i = 0; i < j; ++i) {
            axpy(-dot(&images[i * width], direction, width), &directions[i * width], direction, width);
        }
        for (Index i = 0; i < width; ++i) image[i] = dot(gram.row(i), direction, width);
        const double square = dot(image, direction, width);
        const bool resolved = square > resolution * gram(j, j);
        result.resolved.push_back(resolved);
        result.pivots[j] = std::sqrt(resolved ? square : resolution * gram(j, j));
        const double scale = result.pivots[j] > 0 ? 1 / result.pivots[j] : 0;
        for (Index i = 0; i < width; ++i) {
            direction[i] *= scale;
            // An unresolved column may yet be replaced, so no later one gives up anything to it.
            image[i] *= resolved ? scale : 0;
            result.transform(i, j) = direction[i];
        }
    }
    return result;
}

}  // namespace meander::detail
