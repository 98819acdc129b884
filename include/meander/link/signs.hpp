/// The sign of a link that is known to exist, from degrees and triads (Leskovec, Huttenlocher and Kleinberg, WWW 2010)
/// and from how each node rates and is rated.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
#include <meander/graph/graph.hpp>

namespace meander {

struct SignOptions {
    std::optional<bool> directions{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    [[nodiscard]] OptionFields declared() const {
        return {{directions,
                 {.name = "directions",
                  .help = "Whether directions count for a sign. By default they do if some arcs are returned, but not "
                          "all with the same weight",
                  .chosen = true}}};
    }
};

struct SignPrediction {
    /// For each pair, the probability that a link between them is positive.
    std::vector<float> positive{};
    SignOptions choices{};
};

/// Learns from the graph's own edges. Read a file of ratings as directed, since who rated whom says much.
[[nodiscard]] SignPrediction predict_signs(const Graph& graph, std::span<const NodePair> pairs,
                                           const SignOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/link/detail/signs.ipp>
#endif
