#pragma once

#include <algorithm>
#include <utility>

#include <meander/core/error.hpp>
#include <meander/core/progress.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API void report(const ProgressCallback& callback, std::string_view stage, double fraction) {
    const Progress progress{.stage = stage, .fraction = std::clamp(fraction, 0.0, 1.0)};
    if (!callback) {
        checkpoint();
        return;
    }
    if (scope_member.calls_back) scope_member.scope->note(progress);
    if (!callback(progress)) throw Cancelled();
}

MEANDER_API ProgressCallback part_of(const ProgressCallback& whole, int part, int parts) {
    if (!whole) return {};
    return [=](const Progress& own) {
        report(whole, own.stage, (part + own.fraction) / parts);
        return true;
    };
}

}  // namespace detail

MEANDER_API ProgressScope::ProgressScope(const ProgressCallback& callback) {
    if (!callback || detail::scope_member.scope != nullptr) return;
    callback_ = callback;
    detail::scope_member = {.scope = this, .calls_back = true};
}

MEANDER_API ProgressScope::~ProgressScope() {
    if (detail::scope_member.scope == this) detail::scope_member = {};
}

MEANDER_API void ProgressScope::note(const Progress& progress) {
    stage_ = progress.stage;
    fraction_ = progress.fraction;
}

MEANDER_API void ProgressScope::check(bool call_back) {
    constexpr std::chrono::milliseconds interval(100);
    if (call_back && !stopped_ && std::chrono::steady_clock::now() >= next_call_) {
        // The callback may itself run a task, which is no part of this one.
        const detail::ScopeMember own = std::exchange(detail::scope_member, {});
        try {
            if (!callback_({.stage = stage_, .fraction = fraction_})) throw Cancelled();
        } catch (...) {
            reason_ = std::current_exception();
            stopped_ = true;
        }
        detail::scope_member = own;
        next_call_ = std::chrono::steady_clock::now() + interval;
    }
    if (stopped_) std::rethrow_exception(reason_);
}

}  // namespace meander
