#pragma once

#include <algorithm>
#include <functional>
#include <string_view>

#include <meander/core/error.hpp>
#include <meander/core/workspace.hpp>

namespace meander {

struct Progress {
    std::string_view stage;
    /// An estimate of how much of this stage is done, from 0 to 1.
    double fraction = 0;
};

/// Called on the thread that started the task. Returning false makes the task throw Cancelled.
using ProgressCallback = std::function<bool(const Progress&)>;

inline void report(const ProgressCallback& callback, std::string_view stage, double fraction) {
    if (callback && !callback({.stage = stage, .fraction = std::clamp(fraction, 0.0, 1.0)})) throw Cancelled();
}

namespace detail {

/// Reports the work of part `part`, from 0, as its share of `parts` equal ones.
[[nodiscard]] inline ProgressCallback part_of(const ProgressCallback& whole, int part, int parts) {
    if (!whole) return {};
    return [=](const Progress& own) { return whole({.stage = own.stage, .fraction = (part + own.fraction) / parts}); };
}

/// Runs items in a few dozen waves, to report progress from the calling thread in between.
inline void for_each_with_progress(Index count, Workspace& workspace, const ProgressCallback& progress,
                                   std::string_view stage, FunctionRef<void(Index item, Workspace& local)> body) {
    const Index wave = progress ? std::clamp<Index>(count / 50, 1, 32) * workspace.threads() : count;
    for (Index first = 0; first < count; first += wave) {
        report(progress, stage, static_cast<double>(first) / static_cast<double>(count));
        workspace.for_each(std::min(wave, count - first),
                           [&](Index item, Workspace& local) { body(first + item, local); });
    }
}

}  // namespace detail

}  // namespace meander
