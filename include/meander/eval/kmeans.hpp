/// k-means by Lloyd's iteration, from greedy k-means++ seeds (Arthur and Vassilvitskii, 2007).
#pragma once

#include <cstdint>

#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
#include <meander/linalg/lloyd.hpp>

namespace meander {

struct KMeansOptions {
    Index clusters = 8;
    int restarts = 10;
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    [[nodiscard]] OptionFields declared() const {
        return {{clusters,
                 {.name = "clusters",
                  .help = "How many; in an evaluation, 0 for as many as there are classes",
                  .range = {0}}},
                {restarts, {.name = "restarts", .help = "Independent runs, of which the best is kept", .range = {1}}}};
    }
};

[[nodiscard]] Clustering kmeans(View<const float> points, const KMeansOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/eval/detail/kmeans.ipp>
#endif
