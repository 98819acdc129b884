/// Threads for the loops of one task.
///
/// There is no barrier: a loop ends when its items are done, whoever did them. A helper that has lost its core to
/// another process is simply not waited for, where an OpenMP team would stall at the end of every loop.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

#include <meander/core/detail/limits.hpp>
#include <meander/core/function_ref.hpp>
#include <meander/core/progress.hpp>
#include <meander/core/types.hpp>

namespace meander::detail {

inline constexpr int max_threads = 1024;

/// OMP_NUM_THREADS, which batch schedulers set, or else the cores that this process may use.
[[nodiscard]] inline int default_thread_count() {
    if (const char* setting = std::getenv("OMP_NUM_THREADS")) {
        const long count = std::strtol(setting, nullptr, 10);
        if (count > 0) return static_cast<int>(std::min<long>(count, max_threads));
    }
    static const double quota = std::ceil(container_cores());
    int cores = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
#ifdef __linux__
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof(allowed), &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
    return static_cast<int>(std::min<double>(cores, quota));
}

/// Linux often starts a thread on its creator's core and leaves it there for longer than a small task takes. This
/// moves it off, and then frees it again.
inline void send_elsewhere([[maybe_unused]] std::thread& thread) {
#ifdef __GLIBC__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0) return;
    cpu_set_t others = allowed;
    CPU_CLR(sched_getcpu(), &others);
    pthread_setaffinity_np(thread.native_handle(), sizeof(others), &others);
    pthread_setaffinity_np(thread.native_handle(), sizeof(allowed), &allowed);
#endif
}

class ThreadPool {
public:
    using Body = FunctionRef<void(Index item, int thread)>;

    explicit ThreadPool(int threads) : threads_(threads) {}
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    ~ThreadPool() {
        {
            const std::lock_guard lock(mutex_);
            closing_ = true;
            ++generation_;
        }
        work_posted_.notify_all();
        for (std::thread& helper : helpers_) helper.join();
    }

    /// Runs items 0 .. count - 1. If some throw, the lowest one's exception is passed on, as in a plain loop.
    void run(Index count, Body body) {
        while (std::ssize(helpers_) + 1 < std::min<Index>(threads_, count)) {
            helpers_.emplace_back([this, thread = static_cast<int>(helpers_.size()) + 1] { serve(thread); });
            send_elsewhere(helpers_.back());
        }
        Loop loop{.body = body, .count = count, .failed_item = count, .scope = scope_member.scope};
        {
            const std::lock_guard lock(mutex_);
            loop_ = &loop;
            ++generation_;
        }
        work_posted_.notify_all();
        work_on(loop, 0);
        {
            const std::lock_guard lock(mutex_);
            loop_ = nullptr;
        }
        await_helpers(loop);
        if (loop.failure) std::rethrow_exception(loop.failure);
    }

private:
    struct Loop {
        Body body;
        Index count;
        Index failed_item;
        ProgressScope* scope;
        std::exception_ptr failure{};
        alignas(64) std::atomic<Index> next{0};
    };

    /// Polls for a while, since loops follow each other faster than a sleeping thread wakes, and then takes the lock.
    /// An idle helper can poll for longer, because it lets anyone else have its core meanwhile.
    template <std::predicate Ready>
    std::unique_lock<std::mutex> poll(bool idle, const Ready& ready) {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(idle ? 10'000 : 200);
        while (!ready() && std::chrono::steady_clock::now() < deadline) {
            if (idle) std::this_thread::yield();
        }
        std::unique_lock lock(mutex_, std::defer_lock);
        while (!lock.try_lock()) std::this_thread::yield();
        return lock;
    }

    /// A helper's last item may be long, so the caller keeps asking whether to cancel it.
    void await_helpers(Loop& loop) {
        const auto done = [this] { return working_ == 0; };
        std::unique_lock lock = poll(false, done);
        while (!helpers_left_.wait_for(lock, std::chrono::milliseconds(50), done)) {
            lock.unlock();
            attempt(loop, loop.count - 1, [] { checkpoint(); });
            lock.lock();
        }
    }

    void serve(int thread) {
        for (Index seen = 0;;) {
            const auto posted = [&] { return generation_ != seen; };
            std::unique_lock lock = poll(true, posted);
            work_posted_.wait(lock, posted);
            if (closing_) return;
            seen = generation_;
            Loop* const loop = loop_;
            if (loop == nullptr) continue;
            ++working_;
            lock.unlock();
            scope_member.scope = loop->scope;
            work_on(*loop, thread);
            lock.lock();
            if (--working_ == 0) helpers_left_.notify_one();
        }
    }

    void work_on(Loop& loop, int thread) {
        for (Index item = loop.next++; item < loop.count; item = loop.next++) {
            attempt(loop, item, [&] {
                checkpoint();
                loop.body(item, thread);
            });
        }
    }

    template <std::invocable Work>
    void attempt(Loop& loop, Index item, const Work& work) {
        try {
            work();
        } catch (...) {
            loop.next = loop.count;
            const std::lock_guard lock(mutex_);
            if (item < loop.failed_item) {
                loop.failed_item = item;
                loop.failure = std::current_exception();
            }
        }
    }

    int threads_;
    std::mutex mutex_;
    std::condition_variable work_posted_;
    std::condition_variable helpers_left_;
    Loop* loop_ = nullptr;
    bool closing_ = false;
    std::atomic<Index> generation_{0};
    std::atomic<int> working_{0};
    std::vector<std::thread> helpers_;
};

}  // namespace meander::detail
