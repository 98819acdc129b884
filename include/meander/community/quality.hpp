/// How good a community a set of nodes is, at each Markov time of the walk in continuous time: the sum of a similarity
/// over its pairs. By autocovariance that only falls. By PMI it peaks, at the set's natural scale: when walks have
/// spread through the set, but not yet left it. Huang, Kondapaneni, Silva and Singh.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/walk/standard.hpp>

namespace meander {

struct QualityOptions {
    /// Times go by quarter octaves from 1/4 up to this.
    double longest_time = 256;
    /// The PMI of a larger set is estimated from the walks to this many of its nodes, from 16 times as many.
    Index sample = 16;
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
};

struct QualityCurve {
    std::vector<double> times{};
    std::vector<double> autocovariance{};
    std::vector<double> pmi{};
    /// Where the PMI quality peaks. NaN if it does not between the first and the last time, as for a single node or a
    /// whole component.
    double natural_scale = NAN;
};

namespace detail {

/// The PMI quality of one set at ascending times. All times share the powers of the transition matrix.
class PmiQualities {
public:
    /// Borrows the walk and the workspace.
    PmiQualities(const StandardWalk& walk, std::span<const Node> nodes, Index sample, Random random,
                 Workspace& workspace);

    [[nodiscard]] double at(double time);

private:
    const StandardWalk& walk_;
    Workspace& workspace_;
    double size_;
    /// The first of them are also the columns.
    std::vector<Node> rows_;
    Matrix<double> power_;
    Matrix<double> spare_;
    std::vector<Matrix<double>> seen_;
};

}  // namespace detail

[[nodiscard]] QualityCurve quality_over_time(const Graph& graph, std::span<const Node> nodes,
                                             const QualityOptions& options = {});

namespace detail {

/// Stops half an octave after the peak.
double natural_scale(PmiQualities qualities, double longest_time);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/community/detail/quality.ipp>
#endif
