#pragma once

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include <meander/core/detail/limits.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/core/function_ref.hpp>

namespace meander::detail {

/// The least of limit(folder) over the process's control group and those around it, in version 2 and in the
/// `controller` of version 1. `root` is prefixed to the system's paths.
inline double least_in_control_groups(const std::string& controller, const std::string& root,
                                      FunctionRef<double(const std::string& folder)> limit) {
    double least = unlimited;
    std::ifstream groups(root + "/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const std::size_t first = line.find(':') + 1;
        const std::size_t second = line.find(':', first);
        const std::string names = ',' + line.substr(first, second - first) + ',';
        if (names != ",," && names.find(',' + controller + ',') == std::string::npos) continue;
        const std::string mount = root + "/sys/fs/cgroup" + (names == ",," ? "" : '/' + controller);
        for (std::string path = line.substr(second + 1) + '/'; path.find('/') != std::string::npos;) {
            path.resize(path.rfind('/'));
            least = std::min(least, limit(mount + path));
        }
    }
    return least;
}

MEANDER_API double container_memory(const std::string& root) {
    return least_in_control_groups("memory", root, [](const std::string& folder) {
        double bytes = 0;
        const bool set =
            std::ifstream(folder + "/memory.max") >> bytes || std::ifstream(folder + "/memory.limit_in_bytes") >> bytes;
        return set ? bytes : unlimited;
    });
}

MEANDER_API double container_cores(const std::string& root) {
    return least_in_control_groups("cpu", root, [](const std::string& folder) {
        double quota = 0;
        double period = 0;
        const bool set = std::ifstream(folder + "/cpu.max") >> quota >> period ||
                         (std::ifstream(folder + "/cpu.cfs_quota_us") >> quota &&
                          std::ifstream(folder + "/cpu.cfs_period_us") >> period);
        return set && quota > 0 && period > 0 ? quota / period : unlimited;
    });
}

MEANDER_API double ranks_on_machine() {
    for (const char* const name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "MV2_COMM_WORLD_LOCAL_SIZE"}) {
        if (const char* const setting = std::getenv(name))
            return static_cast<double>(std::max(1L, std::strtol(setting, nullptr, 10)));
    }
    return 1;
}

}  // namespace meander::detail
