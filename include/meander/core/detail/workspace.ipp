#pragma once

#include <cstddef>

#include <meander/core/error.hpp>
#include <meander/core/workspace.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API void for_each_with_progress(Index count, Workspace& workspace, const ProgressCallback& progress,
                                        std::string_view stage, FunctionRef<void(Index item, Workspace& local)> body) {
    const Index wave = progress ? std::clamp<Index>(count / 50, 1, 32) * workspace.threads() : count;
    for (Index first = 0; first < count; first += wave) {
        report(progress, stage, static_cast<double>(first) / static_cast<double>(count));
        workspace.for_each(std::min(wave, count - first),
                           [&](Index item, Workspace& local) { body(first + item, local); });
    }
}

}  // namespace detail

MEANDER_API MEANDER_OUTLINED Workspace::Workspace(int threads)
    : threads_(threads == 0 ? detail::default_thread_count() : threads) {
    detail::require(threads >= 0 && threads <= detail::max_threads, "threads must be from 0 (all cores) to ",
                    detail::max_threads, ", not ", threads);
    if (threads_ == 1) return;
    pool_ = std::make_unique<detail::ThreadPool>(threads_);
    for (int thread = 0; thread < threads_; ++thread) locals_.push_back(std::make_unique<Workspace>(1));
}

MEANDER_API MEANDER_OUTLINED void Workspace::for_each(Index count,
                                                      FunctionRef<void(Index item, Workspace& local)> body) {
    if (pool_ && count > 1) {
        pool_->run(count, [&](Index item, int thread) { body(item, *locals_[thread]); });
    } else {
        for (Index item = 0; item < count; ++item) {
            detail::checkpoint();
            body(item, *this);
        }
    }
}

MEANDER_API MEANDER_OUTLINED void Workspace::for_ranges(Index size, Index grain,
                                                        FunctionRef<void(Index begin, Index end)> body) {
    for_each(detail::ceil_div(size, grain),
             [&](Index piece, Workspace&) { body(piece * grain, std::min(size, (piece + 1) * grain)); });
}

MEANDER_API MEANDER_OUTLINED Workspace::Slot& Workspace::lend(Index bytes) {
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

}  // namespace meander
