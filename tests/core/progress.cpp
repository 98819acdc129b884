#include <atomic>
#include <thread>

#include <meander/core/workspace.hpp>

#include "support/test.hpp"

TEST_CASE("a scope cancels a loop that never reports, on whichever thread it runs", "[threads]") {
    const std::thread::id caller = std::this_thread::get_id();
    std::atomic<bool> helper_began = false;
    const ProgressScope scope([&](const Progress&) {
        if (std::this_thread::get_id() != caller) throw std::logic_error("called on a helper");
        if (helper_began) throw NotConverged("the callback's own");
        return true;
    });
    // The caller's item ends early, so it must go on asking while it waits.
    const auto work = [&](Index, Workspace&) {
        if (std::this_thread::get_id() != caller) helper_began = true;
        while (!helper_began || std::this_thread::get_id() != caller) detail::checkpoint();
    };
    CHECK_ERROR(NotConverged, "the callback's own", Workspace(2).for_each(2, work));
}

TEST_CASE("a scope repeats the last report, and ends with its task") {
    int calls = 0;
    const ProgressCallback callback = [&](const Progress& now) {
        CHECK(now.stage == "stage");
        CHECK(now.fraction == 0.75);
        return ++calls < 2;
    };
    {
        const ProgressScope scope(callback);
        detail::report(detail::part_of(callback, 1, 2), "stage", 0.5);
        CHECK_ERROR(Cancelled, "", detail::checkpoint());
    }
    CHECK_NOTHROW(detail::checkpoint());
    CHECK(calls == 2);
}
