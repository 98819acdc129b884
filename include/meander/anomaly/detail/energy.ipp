#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <meander/anomaly/energy.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/walk/detail/symmetric.hpp>
#include <meander/walk/standard.hpp>

namespace meander {

MEANDER_API SpectralEnergy spectral_energy(const Graph& graph, View<const float> signal, const EnergyOptions& options) {
    constexpr Index block = 32;
    detail::require(signal.rows() == graph.size(), "the signal has ", signal.rows(), " rows, but the graph has ",
                    graph.size(), " nodes");
    detail::require(options.bands >= 1 && options.steps >= 1, "bands and steps must be positive");
    detail::require_finite(signal, "the signal");
    const detail::SymmetricForm step(standard_walk(graph));
    Workspace workspace(options.threads);
    // Moment k is x^T T_k(S) x. As 2 T_j T_k = T_{j+k} + T_{j-k}, each product gives two.
    std::vector<double> moments(2 * static_cast<std::size_t>(options.steps));
    const auto inner = [&](View<const double> a, View<const double> b) {
        const std::vector<double> dots = detail::column_dots<double>(a, b, workspace);
        return std::accumulate(dots.begin(), dots.end(), 0.0);
    };
    for (Index first = 0; first < signal.cols(); first += block) {
        detail::report(options.progress, "filtering", static_cast<double>(first) / static_cast<double>(signal.cols()));
        Matrix<double> current =
            converted<double>(signal.middle_cols(first, std::min(block, signal.cols() - first)), workspace);
        Matrix<double> previous = current;
        Matrix<double> stepped = current;
        for (std::size_t k = 0; k < moments.size(); k += 2, current.swap(previous)) {
            step.apply(current, view(stepped), workspace);
            combine(k == 0 ? 1 : 2, stepped, k == 0 ? 0 : -1, previous, view(previous), workspace);
            moments[k] += inner(current, current);
            moments[k + 1] += inner(current, previous);
        }
    }
    detail::require(moments[0] > 0, "the signal is zero, so it has no energy");
    for (std::size_t k = 2; k < moments.size(); ++k) moments[k] = 2 * moments[k] - moments[k % 2];

    const auto below = [&](Index edge) {
        const double angle = std::acos(1 - 2 * static_cast<double>(edge) / static_cast<double>(options.bands));
        const double count = static_cast<double>(moments.size()) + 1;
        const double unit = std::numbers::pi / count;
        double total = angle;
        for (int k = 1; k < std::ssize(moments); ++k) {
            // Jackson's damping keeps every share from going negative.
            const double damping = ((count - k) * std::cos(unit * k) + std::sin(unit * k) / std::tan(unit)) / count;
            total += 2 * damping * moments[k] / moments[0] * std::sin(k * angle) / k;
        }
        return total / std::numbers::pi;
    };
    SpectralEnergy energy{.mean_frequency = 1 - moments[1] / moments[0]};
    for (Index band = 0; band < options.bands; ++band)
        energy.shares.push_back(std::max(0.0, below(band + 1) - below(band)));
    return energy;
}

}  // namespace meander
