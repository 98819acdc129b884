/// PMI and ranking, each beside the autocovariance embedding of the same graph.
#include <meander/embed/embed.hpp>
#include <meander/embed/factorize_pmi.hpp>
#include <meander/eval/agreement.hpp>
#include <meander/eval/kmeans.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/similarity/ranking.hpp>
#include <meander/walk/standard.hpp>

#include "support.hpp"

namespace {

using namespace meander;

int runs_on(const Graph& graph) { return graph.size() < 50'000 ? 3 : 1; }

void pmi_embedding(benchmark::State& state, const Graph& graph) {
    const double baseline =
        bench::best_seconds(runs_on(graph), [&] { benchmark::DoNotOptimize(embed(graph, {.time = 3}).scale); });
    Embedding<float> embedding;
    state.counters["peak_GB"] = bench::peak_gigabytes([&] {
        state.counters["over_autocovariance"] =
            bench::measure(state, runs_on(graph),
                           [&] { embedding = factorize(pmi(standard_walk(graph), {.time = 4})); }) /
            baseline;
    });
    if (embedding.method == EmbedMethod::exact) {
        bench::verify(state, embedding.residual <= detail::default_tolerance, "residuals");
    } else if (const std::span<const Node> groups = bench::planted_groups(); !groups.empty()) {
        // Nodes are numbered at random, so the first are a sample.
        const View<float> sample = view(embedding.vectors).middle_rows(0, std::min<Index>(graph.size(), 50'000));
        Workspace workspace;
        normalize_rows(sample, workspace);
        const double ami = agreement(kmeans(sample, {.clusters = bench::planted_blocks, .restarts = 3}).groups,
                                     groups.first(sample.rows()))
                               .ami;
        state.counters["ami"] = ami;
        bench::verify(state, ami > 0.9, "planted communities");
    }
}

void top_thousand(benchmark::State& state, const Graph& graph) {
    Embedding<float> embedding;
    const double baseline = bench::best_seconds(
        1, [&] { embedding = factorize(autocovariance(standard_walk(graph)), {.select = Select::largest_magnitude}); });
    const DotProducts scores = link_scores(std::move(embedding));
    std::vector<ScoredPair> best;
    state.counters["over_embedding"] =
        bench::measure(state, 1, [&] { best = top_links(scores, graph, {.top = 1000}); }) / baseline;
    // Unpruned, the first pair's source has nothing better.
    const ScoredPair check = top_links(AnySimilarity(scores), graph, {.top = 1, .nodes = {best[0].source}})[0];
    bench::verify(state, best.size() == 1000 && check.target == best[0].target, "the best pair");
}

const bench::Suite framework([] {
    bench::add("pmi", {"file", "10k", "1M"}, pmi_embedding);
    bench::add("top_links", {"file", "100k", "1M"}, top_thousand);
});

}  // namespace
