/// Choosing the Markov time on data that the embedding has not seen.
#pragma once

#include <cstdint>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/embed/embedding.hpp>
#include <meander/graph/labels.hpp>

namespace meander {

struct ChooseTimeOptions {
    /// Each costs one embedding.
    std::vector<int> candidates{1, 2, 3, 4, 5, 7, 10};
    std::uint64_t seed = 0;
    int threads = 0;
};

struct TimeChoice {
    int time = 0;
    /// One for each candidate.
    std::vector<double> scores{};
};

using EmbedAtTime = FunctionRef<Embedding<float>(const Graph& graph, int time)>;

/// By average precision on a held-out tenth of the edges.
[[nodiscard]] TimeChoice choose_time(const Graph& graph, EmbedAtTime embed_at, const ChooseTimeOptions& options = {});

/// By Micro-F1 on a held-out half of the labels. Pass training labels only.
[[nodiscard]] TimeChoice choose_time(const Graph& graph, const Labels& labels, EmbedAtTime embed_at,
                                     const ChooseTimeOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/embed/detail/choose_time.ipp>
#endif
