#pragma once

#include <algorithm>
#include <functional>
#include <string_view>

#include <meander/core/error.hpp>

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

}  // namespace meander
