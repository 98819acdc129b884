#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/detail/memory.hpp>
#include <meander/core/detail/thread_pool.hpp>

namespace meander {

/// The threads and the recycled scratch memory of one running task. Passing it to operators keeps them immutable,
/// so they can be shared between concurrent tasks. A workspace itself serves one caller at a time.
class Workspace {
    struct Slot {
        detail::Buffer<std::byte> memory;
        bool lent = false;
    };
    struct GiveBack {
        Slot* slot;
        void operator()(void* /*memory*/) const { slot->lent = false; }
    };

public:
    /// Uninitialised memory that returns to its workspace when it goes out of scope.
    template <class T>
    using Loan = std::unique_ptr<T, GiveBack>;

    /// 0 threads means OMP_NUM_THREADS if that is set, and otherwise every available core.
    explicit Workspace(int threads = 0);

    Workspace(Workspace&&) noexcept = default;
    Workspace& operator=(Workspace&&) noexcept = default;
    MEANDER_OUTLINED ~Workspace() = default;

    [[nodiscard]] int threads() const { return threads_; }

    /// Runs body(item, local) for items 0 .. count - 1, in any order. Inside, use `local` instead of this workspace.
    void for_each(Index count, FunctionRef<void(Index item, Workspace& local)> body);

    /// Runs body(begin, end) over 0 .. size in pieces of `grain`. The pieces do not depend on the thread count.
    void for_ranges(Index size, Index grain, FunctionRef<void(Index begin, Index end)> body);

    template <class T>
        requires std::is_trivially_copyable_v<T>
    [[nodiscard]] Loan<T> borrow(Index count) {
        Slot& slot = lend(std::max<Index>(count, 1) * static_cast<Index>(sizeof(T)));
        return Loan<T>(reinterpret_cast<T*>(slot.memory.data()), GiveBack{&slot});
    }

    /// Frees the scratch memory that is not on loan.
    void trim() {
        slots_.remove_if([](const Slot& slot) { return !slot.lent; });
    }

private:
    Slot& lend(Index bytes);

    int threads_;
    std::list<Slot> slots_;
    std::vector<std::unique_ptr<Workspace>> locals_;
    std::unique_ptr<detail::ThreadPool> pool_;
};

namespace detail {

/// Runs items in a few dozen waves, to report progress from the calling thread in between.
void for_each_with_progress(Index count, Workspace& workspace, const ProgressCallback& progress, std::string_view stage,
                            FunctionRef<void(Index item, Workspace& local)> body);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/core/detail/workspace.ipp>
#endif
