/// Block Gram-Schmidt with Cholesky QR, so that all the work on tall blocks is matrix products. Either step loses
/// accuracy when much cancels, so both are repeated until little does; usually once is enough.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/random.hpp>
#include <meander/linalg/dense.hpp>

namespace meander::detail {

/// Subtracts from `block` its part in the span of an orthonormal basis, and returns basis^T block as it was.
/// Trailing basis vectors whose coefficients are all below `ignorable` are passed over.
template <Real Scalar>
Matrix<double> project_out(ConstView<Scalar> basis, View<Scalar> block, Workspace& workspace, double ignorable = 0) {
    if (basis.cols() == 0) return Matrix<double>(0, block.cols());
    Matrix<double> coefficients = cross_product<Scalar>(basis, block, workspace);
    const Matrix<Scalar> factors = converted<Scalar>(view(coefficients), workspace);
    const auto matters = [&](Index i) {
        return std::any_of(view(factors).row(i), view(factors).row(i + 1),
                           [=](Scalar factor) { return !(std::abs(factor) < ignorable); });
    };
    // One range is enough: after a restart the vectors that draw the error, those of the largest values, come first.
    Index count = basis.cols();
    while (count > 0 && !matters(count - 1)) --count;
    if (count > 0)
        multiply(basis.left_cols(count), view(factors).middle_rows(0, count), block, workspace, Update::subtract);
    return coefficients;
}

/// What a block was made of before it was orthonormalised.
struct BlockParts {
    /// basis^T block
    Matrix<double> along_basis;
    /// rest^T rest, for the part of the block outside the basis.
    Matrix<double> rest_gram;
};

struct Whitening {
    /// block * transform has orthonormal columns, but for those too dependent to resolve, which are just enlarged.
    Matrix<double> transform;
    /// The length of each column's own new direction.
    std::vector<double> pivots;
    std::vector<bool> resolved;
};

/// Gram-Schmidt carried out on the Gram matrix, whose entries are good to about `resolution` of its diagonal.
Whitening whiten(View<const double> gram, double resolution);

/// How exact an orthonormalisation need be, in the units of the block.
struct Slack {
    /// A column that adds less than this length is noise.
    double noise = 0;
    /// A part along the basis that is shorter than this may stay.
    double ignorable = 0;
};

/// Makes the columns of `block` orthonormal, and orthogonal to an orthonormal basis, keeping the joint span. Columns
/// that add nothing above rounding error are replaced by random directions.
template <Real Scalar>
BlockParts orthonormalize(ConstView<Scalar> basis, View<Scalar> block, Random& random, Workspace& workspace,
                          Slack slack = {}) {
    constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
    constexpr int most_passes = 24;
    // Also in double precision: the rounding error of a column that is mostly cancelled would spread to the later ones.
    constexpr double resolution = 256 * std::numeric_limits<float>::epsilon();
    const Index width = block.cols();
    require(basis.cols() + width <= block.rows(), "there is no room for ", basis.cols() + width,
            " orthogonal vectors of length ", block.rows());
    BlockParts parts;
    // The length below which each column, as now scaled, is noise.
    std::vector<double> noise(width, slack.noise);
    bool clear_of_basis = false;
    for (int pass = 0; pass < most_passes; ++pass) {
        const Matrix<double> along =
            project_out(basis.left_cols(clear_of_basis ? 0 : basis.cols()), block, workspace, slack.ignorable);
        Matrix<double> gram = cross_product<Scalar>(block, block, workspace);
        if (pass == 0) parts = {.along_basis = along, .rest_gram = gram};

        std::vector<double> before(width);
        std::vector<Index> spent;
        for (Index j = 0; j < width; ++j) {
            before[j] = gram(j, j);
            for (Index i = 0; i < along.rows(); ++i) before[j] += along(i, j) * along(i, j);
            if (!is_finite(before[j])) throw NotConverged("a block of vectors is not finite");
            noise[j] = std::max(noise[j], epsilon * std::sqrt(before[j]));
            if (gram(j, j) > noise[j] * noise[j]) continue;
            spent.push_back(j);
            for (Index i = 0; i < width; ++i) gram(i, j) = gram(j, i) = 0;
        }
        const Whitening whitening = whiten(gram, resolution);
        multiply_in_place(block, view(converted<Scalar>(view(whitening.transform), workspace)), workspace);
        for (const Index j : spent) set_random(block.middle_cols(j, 1), random.bits(), workspace);

        bool settled = true;
        clear_of_basis = true;
        for (Index j = 0; j < width; ++j) {
            const double pivot = whitening.pivots[j];
            settled = settled && pivot > 0 && pivot * pivot > 0.2 * before[j];
            // Columns that are merely oblique to each other need no second pass over the basis.
            clear_of_basis = clear_of_basis && gram(j, j) > 0.5 * before[j] && pivot * pivot > 0.01 * before[j];
            if (slack.ignorable > 1e-4 * pivot) settled = clear_of_basis = false;
            noise[j] = pivot > 0 && !whitening.resolved[j] ? noise[j] / pivot : 0;
        }
        if (settled) return parts;
        slack.ignorable = 0;
    }
    throw NotConverged(concat("could not orthonormalise ", width, " vectors against ", basis.cols()));
}

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/linalg/detail/orthonormalize.ipp>
#endif
