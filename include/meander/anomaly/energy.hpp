/// How a signal's energy is spread over the frequencies of the normalised Laplacian, by the kernel polynomial method
/// (Weisse, Wellein, Alvermann and Fehske, 2006), which needs no eigenvector.
#pragma once

#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>

namespace meander {

struct EnergyOptions {
    /// Of equal width, from frequency 0 to 2.
    Index bands = 10;
    /// Sparse products. Each frequency is blurred by about 1.6 / steps.
    int steps = 64;
    int threads = 0;
    ProgressCallback progress{};
};

struct SpectralEnergy {
    /// Of each band, from the lowest. They sum to 1.
    std::vector<double> shares{};
    /// Exact: x^T L x / x^T x.
    double mean_frequency = 0;
};

/// Of all the signal's columns together. An isolated node has the frequency 1.
[[nodiscard]] SpectralEnergy spectral_energy(const Graph& graph, View<const float> signal,
                                             const EnergyOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/anomaly/detail/energy.ipp>
#endif
