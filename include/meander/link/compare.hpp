/// Link prediction methods side by side, on held-out edges.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/eval/links.hpp>
#include <meander/eval/split.hpp>
#include <meander/io/svg.hpp>
#include <meander/link/predict.hpp>

namespace meander {

struct ComparisonOptions {
    /// Unless given, all that suit the input.
    std::vector<LinkMethod> methods{};
    /// For each of them, as far as it applies. Its seed, threads and progress are those below.
    LinkOptions links{};

    std::optional<Index> sources{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    [[nodiscard]] OptionFields declared() const {
        return {{sources,
                 {.name = "sources",
                  .help = "Estimate from the pairs of this many random nodes; 4096 beyond 50,000 nodes",
                  .range = {1},
                  .chosen = true}}};
    }
};

struct MethodMetrics {
    /// The method's, and in a signed graph the sign.
    std::string name;
    LinkMetrics metrics;
};

struct LinkComparison {
    std::vector<MethodMetrics> methods{};
    ComparisonOptions choices{};
};

/// The validation edges are no negatives, and tell Gelato when to stop.
[[nodiscard]] LinkComparison compare_links(const EdgeSplit& split, const Features& features = {},
                                           const ComparisonOptions& options = {});

[[nodiscard]] Chart precision_chart(const LinkComparison& comparison);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/link/detail/compare.ipp>
#endif
