#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <list>
#include <memory>
#include <vector>

#include <meander/core/detail/thread_pool.hpp>
#include <meander/core/error.hpp>
#include <meander/core/memory.hpp>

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
    MEANDER_OUTLINED explicit Workspace(int threads = 0)
        : threads_(threads == 0 ? detail::default_thread_count() : threads) {
        require(threads >= 0 && threads <= detail::max_threads, "threads must be from 0 (all cores) to ",
                detail::max_threads, ", not ", threads);
        if (threads_ == 1) return;
        pool_ = std::make_unique<detail::ThreadPool>(threads_);
        for (int thread = 0; thread < threads_; ++thread) locals_.push_back(std::make_unique<Workspace>(1));
    }

    Workspace(Workspace&&) noexcept = default;
    Workspace& operator=(Workspace&&) noexcept = default;
    MEANDER_OUTLINED ~Workspace() = default;

    [[nodiscard]] int threads() const { return threads_; }

    /// Runs body(item, local) for items 0 .. count - 1, in any order. Inside, use `local` instead of this workspace.
    MEANDER_OUTLINED void for_each(Index count, FunctionRef<void(Index item, Workspace& local)> body) {
        if (pool_ && count > 1) {
            pool_->run(count, [&](Index item, int thread) { body(item, *locals_[thread]); });
        } else {
            for (Index item = 0; item < count; ++item) body(item, *this);
        }
    }

    /// Runs body(begin, end) over 0 .. size in pieces of `grain`. The pieces do not depend on the thread count.
    MEANDER_OUTLINED void for_ranges(Index size, Index grain, FunctionRef<void(Index begin, Index end)> body) {
        for_each(detail::ceil_div(size, grain),
                 [&](Index piece, Workspace&) { body(piece * grain, std::min(size, (piece + 1) * grain)); });
    }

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
    MEANDER_OUTLINED Slot& lend(Index bytes) {
        Slot* best = nullptr;
        for (Slot& slot : slots_) {
            if (slot.lent || slot.memory.size() < bytes) continue;
            if (best == nullptr || slot.memory.size() < best->memory.size()) best = &slot;
        }
        if (best == nullptr) {
            trim();
            best = &slots_.emplace_back(Slot{.memory = detail::Buffer<std::byte>(bytes)});
        }
        best->lent = true;
        return *best;
    }

    int threads_;
    std::list<Slot> slots_;
    std::vector<std::unique_ptr<Workspace>> locals_;
    std::unique_ptr<detail::ThreadPool> pool_;
};

}  // namespace meander
