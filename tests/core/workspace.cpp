#include <meander/core/error.hpp>
#include <meander/core/workspace.hpp>

#include <numeric>

#include "support/test.hpp"

TEST_CASE("a parallel loop runs each item once, also when loops follow each other quickly") {
    Workspace workspace(GENERATE(1, 2, 8));
    std::vector<int> visits(100);
    for (Index count = 0; count <= 100; ++count) {
        workspace.for_each(count, [&](Index item, Workspace& local) {
            local.for_ranges(5, 2, [&](Index begin, Index end) { visits[item] += static_cast<int>(end - begin); });
        });
    }
    for (int item = 0; item < 100; ++item) CHECK(visits[item] == 5 * (100 - item));
}

TEST_CASE("a parallel loop passes on the error of its first failing item, and can be used again") {
    Workspace workspace(GENERATE(1, 4));
    CHECK_ERROR(InvalidInput, "item 7.", workspace.for_each(1000, [](Index item, Workspace&) {
        detail::require(item < 7, "item ", item, '.');
    }));
    std::atomic<Index> sum = 0;
    workspace.for_each(10, [&](Index item, Workspace&) { sum += item; });
    CHECK(sum == 45);
    CHECK_ERROR(InvalidInput, "not -1", Workspace(-1));
}

TEST_CASE("scratch memory is recycled, but never lent twice") {
    Workspace workspace(1);
    const auto held = workspace.borrow<float>(100);
    auto second = workspace.borrow<float>(100);
    const float* const returned = second.get();
    second.reset();
    CHECK(returned != held.get());
    CHECK(workspace.borrow<float>(50).get() == returned);
}

TEST_CASE("an impossible size is refused with the alternative") {
    CHECK_ERROR(TooLarge, "try less", detail::require_memory(1e18, "this", "try less"));
}
