#pragma once

#include <algorithm>

#include <meander/embed/choose_time.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/eval/classification.hpp>
#include <meander/eval/links.hpp>
#include <meander/eval/split.hpp>

namespace meander {
namespace detail {

inline TimeChoice best_time(const std::vector<int>& candidates, FunctionRef<double(int)> score) {
    require(!candidates.empty(), "there are no times to choose from");
    TimeChoice choice;
    for (const int time : candidates) choice.scores.push_back(score(time));
    choice.time = candidates[std::max_element(choice.scores.begin(), choice.scores.end()) - choice.scores.begin()];
    return choice;
}

}  // namespace detail

MEANDER_API TimeChoice choose_time(const Graph& graph, EmbedAtTime embed_at, const ChooseTimeOptions& options) {
    const EdgeSplit split = split_edges(graph, {.seed = options.seed, .threads = options.threads});
    const LinkEvaluationOptions evaluation{
        .most_sources = graph.size() > 20'000 ? 2048 : graph.size(), .seed = options.seed, .threads = options.threads};
    return detail::best_time(options.candidates, [&](int time) {
        return evaluate_links(link_scores(embed_at(split.train, time)), split.train, split.test.pairs, evaluation)
            .average_precision;
    });
}

MEANDER_API TimeChoice choose_time(const Graph& graph, const Labels& labels, EmbedAtTime embed_at,
                                   const ChooseTimeOptions& options) {
    return detail::best_time(options.candidates, [&](int time) {
        return evaluate_classification(embed_at(graph, time).vectors, labels,
                                       {.repeats = 3, .seed = options.seed, .threads = options.threads})
            .micro;
    });
}

}  // namespace meander
