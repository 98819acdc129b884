#pragma once

#include <algorithm>
#include <cmath>

#include <memory>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

#include <meander/core/detail/limits.hpp>
#include <meander/core/detail/memory.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/core/error.hpp>

namespace meander::detail {

/// The most that this process could allocate: its rank's share of the machine or the container, within its own limit.
[[nodiscard]] inline double memory_limit() {
    double shared = container_memory();
    double own = unlimited;
#if __has_include(<sys/mman.h>)
    shared =
        std::min(shared, static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)));
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) own = static_cast<double>(limit.rlim_cur);
#endif
    return std::min(shared / ranks_on_machine(), own);
}

MEANDER_API void advise_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    if (std::align(huge_page, huge_page, start, bytes) != nullptr)
        madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
#endif
}

MEANDER_API void require_memory(double bytes, std::string_view task, std::string_view alternative) {
    constexpr double always_fits = 64e6;
    if (bytes <= always_fits) return;
    const double limit = memory_limit();
    if (bytes <= limit) return;
    const auto gigabytes = [](double size) { return std::ceil(size / 1e8) / 10; };
    throw TooLarge(concat(task, " needs ", gigabytes(bytes), " GB of memory, and the limit here is ", gigabytes(limit),
                          " GB; ", alternative));
}

}  // namespace meander::detail
