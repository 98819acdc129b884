#include <meander/core/detail/finite.hpp>
#include <meander/core/detail/limits.hpp>

#include "support/test.hpp"

TEST_CASE("the tightest limit among nested control groups counts, in either version") {
    const TemporaryFolder root;
    const auto put = [&](std::string_view name, std::string_view text) {
        create_directories((root / name).parent_path());
        std::ofstream(root / name) << text;
    };
    const std::string prefix = (root / "").string();
    CHECK(detail::container_memory(prefix) == detail::unlimited);

    put("proc/self/cgroup", "0::/pod/task\n");
    put("sys/fs/cgroup/pod/task/memory.max", "max\n");
    put("sys/fs/cgroup/pod/memory.max", "3000\n");
    put("sys/fs/cgroup/memory.max", "5000\n");
    put("sys/fs/cgroup/pod/task/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/cpu.max", "150000 100000\n");
    CHECK(detail::container_memory(prefix) == 3000);
    CHECK(detail::container_cores(prefix) == 1.5);

    put("proc/self/cgroup", "5:memory:/job\n3:cpu,cpuacct:/job\n2:cpuset:/other\n");
    put("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "700\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "1000\n");
    put("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "4000\n");
    put("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "1000\n");
    CHECK(detail::container_memory(prefix) == 700);
    CHECK(detail::container_cores(prefix) == 4);
}

TEMPLATE_TEST_CASE("the bits tell finite numbers and NaN as the standard library does", "", float, double) {
    using Limits = std::numeric_limits<TestType>;
    for (const TestType size :
         {TestType{0}, Limits::denorm_min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
        for (const TestType value : {size, -size}) {
            CHECK(detail::is_finite(value) == std::isfinite(value));
            CHECK(detail::is_nan(value) == std::isnan(value));
        }
    }
}
