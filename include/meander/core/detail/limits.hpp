/// What a container or a batch scheduler leaves to this process of the machine's memory and cores.
#pragma once

#include <limits>
#include <string>

#include <meander/core/config.hpp>

namespace meander::detail {

inline constexpr double unlimited = std::numeric_limits<double>::max();

/// In bytes.
[[nodiscard]] double container_memory(const std::string& root = "");

/// May be a fraction.
[[nodiscard]] double container_cores(const std::string& root = "");

/// How many ranks an MPI launcher has started on this machine; 1 without one.
[[nodiscard]] double ranks_on_machine();

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/core/detail/limits.ipp>
#endif
