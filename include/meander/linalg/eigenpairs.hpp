/// What the eigensolver takes and returns.
#pragma once

#include <cstdint>
#include <vector>

#include <meander/core/progress.hpp>
#include <meander/linalg/view.hpp>

namespace meander {

/// Which eigenvalues are wanted, and their order in the result.
enum class Select : std::uint8_t { largest_value, largest_magnitude };

enum class EigenMethod : std::uint8_t { dense, block_lanczos, spectra, filtered_subspace };

/// Either way, any count is solved. Spectra is the quickest for up to three values, but takes nearly as long to compile
/// as all the rest of an embedding, so callers that mostly want many leave it out.
enum class Expect : std::uint8_t { any_count, many };

namespace detail {

inline constexpr double default_tolerance = 1e-3;

}  // namespace detail

struct EigenOptions {
    Index count = 1;
    Select select = Select::largest_value;
    /// Each pair has |A x - value x| <= tolerance |value|, or is exact to double-precision rounding. The values are
    /// much closer than that: their error is about the square of the residual.
    double tolerance = detail::default_tolerance;
    /// Past this many restarts, NotConverged is thrown.
    int max_restarts = 1000;
    /// Columns that roughly span the answer, such as an earlier one. Borrowed for the call.
    View<const float> guess{};
    std::uint64_t seed = 0;
    ProgressCallback progress{};
};

template <Real Scalar>
struct Eigenpairs {
    /// Values that are zero to rounding are exactly zero.
    std::vector<double> values{};
    /// Orthonormal columns, each with its entry of largest magnitude positive.
    Matrix<Scalar> vectors{};
    /// |A x - value x| of each pair, measured by applying the operator once more.
    std::vector<double> residuals{};
    EigenMethod method = EigenMethod::dense;
    /// How many vectors the operator was applied to.
    Index products = 0;
};

}  // namespace meander
