#pragma once

#include <algorithm>
#include <utility>

#include <meander/explain/detail/aligner.hpp>
#include <meander/explain/detail/exact_alignment.hpp>
#include <meander/explain/edit_distance.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/explain/edits.hpp>

namespace meander {

MEANDER_API Alignment EditDistance::align(const LabelledGraph& from, const LabelledGraph& to) const {
    detail::require(rounds >= 1, "an alignment needs at least one round, not ", rounds);
    const detail::PreparedGraph a(from);
    const detail::PreparedGraph b(to);
    const int bound = fewest_edits(a, b);
    const bool exact = std::max(a.size(), b.size()) <= exact_nodes;
    detail::Matching matching(a, b);
    detail::Aligner(seed).improve(a, b, matching, exact ? std::min(rounds, 50) : rounds, bound);
    if (exact && matching.edits(a, b) > bound) detail::ExactAlignment::improve(a, b, matching);
    const int edits = matching.edits(a, b);
    return {.mapping = std::move(matching.forward), .edits = edits, .lower_bound = exact ? edits : bound};
}

MEANDER_API double EditDistance::operator()(const LabelledGraph& from, const LabelledGraph& to) const {
    return detail::normalized(align(from, to).edits, from.elements() + to.elements());
}

}  // namespace meander
