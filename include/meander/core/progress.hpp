/// Following and cancelling long work.
#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <string>
#include <string_view>

#include <meander/core/config.hpp>
#include <meander/core/types.hpp>

namespace meander {

struct Progress {
    std::string_view stage;
    /// An estimate of how much of this stage is done, from 0 to 1.
    double fraction = 0;
};

/// Called on the thread that started the task: as the work advances, and in between about ten times a second. Returning
/// false makes the task throw Cancelled.
using ProgressCallback = std::function<bool(const Progress&)>;

class ProgressScope;

namespace detail {

/// The scope in which a thread works. A task's helper threads share that of its caller, but never call back.
struct ScopeMember {
    ProgressScope* scope = nullptr;
    bool calls_back = false;
};

inline thread_local ScopeMember scope_member;

}  // namespace detail

/// While this lives, whatever meander does on this thread keeps calling the callback, and can be cancelled by it. Each
/// task opens one for its `progress`; open one yourself around calls that take none, such as reading a file. Inside
/// another scope, or without a callback, it does nothing.
class ProgressScope {
public:
    explicit ProgressScope(const ProgressCallback& callback);

    ProgressScope(const ProgressScope&) = delete;
    ProgressScope& operator=(const ProgressScope&) = delete;

    ~ProgressScope();

    /// What the calls in between will say.
    void note(const Progress& progress);

    /// Throws on every thread once the callback has returned false or has thrown.
    void check(bool call_back);

private:
    ProgressCallback callback_;
    std::string stage_ = "preparing";
    double fraction_ = 0;
    std::chrono::steady_clock::time_point next_call_;
    std::exception_ptr reason_;
    std::atomic<bool> stopped_ = false;
};

namespace detail {

/// A point at which work may be cancelled. Every piece of a Workspace's loops begins with one.
inline void checkpoint() {
    if (const ScopeMember member = scope_member; member.scope != nullptr) member.scope->check(member.calls_back);
}

/// The same for a plain loop, whose steps are too short to look at the clock in each.
inline void checkpoint(Index step) {
    constexpr Index steps_between = 256;
    if (step % steps_between == steps_between - 1) checkpoint();
}

void report(const ProgressCallback& callback, std::string_view stage, double fraction);

/// Reports the work of part `part`, from 0, as its share of `parts` equal ones.
[[nodiscard]] ProgressCallback part_of(const ProgressCallback& whole, int part, int parts);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/core/detail/progress.ipp>
#endif
