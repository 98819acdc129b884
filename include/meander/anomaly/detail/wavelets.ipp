#pragma once

#include <meander/anomaly/wavelets.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API Filter beta_wavelet(int high, int low) {
    detail::require(high >= 0 && low >= 0 && high + low <= 16, "a wavelet's order must be from 0 to 16");
    Filter filter{(high + low + 1) / 2.0};
    for (int k = 1; k <= high + low; ++k) {
        // Beside the factor (1 -+ S) / 2, this builds up the binomial coefficient of 1 / B(high + 1, low + 1).
        const double scale = k <= high ? 0.5 : 0.5 * k / (k - high);
        filter.push_back(0);
        for (int j = k; j >= 0; --j)
            filter[j] = scale * (filter[j] + (j == 0 ? 0 : k <= high ? -filter[j - 1] : filter[j - 1]));
    }
    return filter;
}

MEANDER_API std::vector<Filter> beta_wavelets(int order) {
    std::vector<Filter> filters{beta_wavelet(0, order)};
    for (int high = 1; high <= order; ++high) filters.push_back(beta_wavelet(high, order - high));
    return filters;
}

}  // namespace meander
