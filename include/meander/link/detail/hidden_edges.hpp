/// Training a small network to find edges: a part of them is hidden, and sought among the candidates for the rest.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include <meander/core/options.hpp>
#include <meander/eval/split.hpp>
#include <meander/learn/detail/classifier.hpp>

namespace meander::detail {

/// Pairs with a row of features each, which are worked out a piece at a time.
struct DescribedPairs {
    using Visit = FunctionRef<void(std::span<const NodePair> pairs, View<const float> rows)>;

    Index width = 0;
    /// Of the pairs, roughly.
    Index count = 0;
    Index pieces = 0;
    std::function<void(Index piece, Workspace& local, Visit visit)> describe{};
};

struct Fold {
    DescribedPairs candidates;
    /// The hidden edges that are no candidates, and each other such pair with `other_chance`. They teach the network to
    /// score any pair.
    DescribedPairs others{};
    double other_chance = 1;
};

struct RerankerOptions {
    /// 1 for links, or 2 for positive and negative ones.
    Index rare_classes = 1;
    /// The share of the edges that each round hides.
    double hidden = 0.1;
    /// Rounds are added, or sources left out, to hide about this many edges in all.
    double edges_wanted = 30'000;
    ClassifierSettings network{};
    /// Called with the pilot network, and with the final one.
    std::function<void(const Classifier<float>&)> on_best{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
};

/// Adds each pair that is an edge of `whole`, and each other with the chance that `chances_of` its features. The pairs
/// were themselves `drawn` with some chance.
inline void collect(const DescribedPairs& found, double drawn, const Graph& whole, std::uint64_t seed,
                    FunctionRef<std::vector<double>(View<const float>, Workspace&)> chances_of, Samples<float>& samples,
                    Workspace& workspace) {
    std::vector<Samples<float>> pieces(found.pieces, {.width = found.width});
    workspace.for_each(found.pieces, [&](Index piece, Workspace& local) {
        Random random(seed, piece);
        found.describe(piece, local, [&](std::span<const NodePair> pairs, View<const float> rows) {
            const std::vector<double> chances = chances_of(rows, local);
            for (Index i = 0; i < rows.rows(); ++i) {
                const double weight = whole.weight(pairs[i].source, pairs[i].target);
                if (weight != 0 || random.uniform() < chances[i])
                    pieces[piece].add(rows.row(i), weight == 0 ? 0 : weight > 0 ? 1 : 2, drawn * chances[i]);
            }
        });
    });
    for (const Samples<float>& piece : pieces) {
        samples.width = found.width;
        for (Index i = 0; i < piece.size(); ++i) samples.add(piece.rows().row(i), piece.classes[i], piece.chances[i]);
    }
}

/// `make_fold` gets the visible graph and some sources, and gives their candidates. A pilot network, fitted on
/// candidates kept at random, picks out the misleading ones for the real one.
inline Classifier<float> learn_from_hidden_edges(
    const Graph& graph,
    FunctionRef<Fold(const Graph& visible, const std::vector<Node>& sources, Random& random)> make_fold,
    const RerankerOptions& options) {
    constexpr Index most_rounds = 8;
    const double wanted = options.edges_wanted / (options.hidden * static_cast<double>(graph.link_count()));
    const Index rounds = std::min(most_rounds, static_cast<Index>(std::ceil(wanted)));
    const auto source_count = static_cast<Index>(static_cast<double>(graph.size()) * std::min(1.0, 1.2 * wanted));
    Workspace workspace(options.threads);
    Classifier<float> pilot;
    Samples<float> samples;
    for (Index round = 0; round < rounds; ++round) {
        report(options.progress, "training", static_cast<double>(round) / static_cast<double>(rounds));
        Random random(options.seed, round);
        const SplitOptions hiding{
            .test = options.hidden, .keep_connected = false, .seed = random.bits(), .threads = options.threads};
        std::vector<Node> sources = random.permutation(graph.size());
        sources.resize(std::max<Index>(source_count, 1));
        std::ranges::sort(sources);
        const Fold fold = make_fold(split_edges(graph, hiding).train, sources, random);
        const auto keep = [&](const DescribedPairs& pairs, double drawn, double chance, Samples<float>& into) {
            const auto each = [&](View<const float> rows, Workspace&) { return std::vector(rows.rows(), chance); };
            collect(pairs, drawn, graph, random.bits(), each, into, workspace);
        };
        const double base_chance = std::min(1.0, 100'000 / (1 + static_cast<double>(fold.candidates.count)));
        if (round == 0) {
            Samples<float> uniform;
            // Of very many pairs, some of the pieces are enough.
            DescribedPairs part = fold.candidates;
            const Index stride = std::max<Index>(1, std::min(part.count / 500'000, part.pieces / 8));
            part.pieces /= stride;
            part.describe = [&](Index piece, Workspace& local, DescribedPairs::Visit visit) {
                fold.candidates.describe(piece * stride, local, visit);
            };
            keep(part, 1, std::min(1.0, base_chance * static_cast<double>(stride)), uniform);
            require(uniform.size() > 0, "the graph has no unconnected pairs to learn from");
            pilot = fit_classifier(uniform, options.rare_classes, random.bits());
            if (options.on_best) options.on_best(pilot);
        }
        const auto by_pilot = [&](View<const float> rows, Workspace& local) {
            const Scratch<float> probabilities(local, rows.rows(), options.rare_classes);
            pilot.predict(rows, probabilities, local);
            std::vector<double> chances(rows.rows());
            for (Index i = 0; i < rows.rows(); ++i) {
                chances[i] = std::min(
                    1.0, base_chance / 10 + 10 * std::accumulate(probabilities.row(i), probabilities.row(i + 1), 0.0));
            }
            return chances;
        };
        collect(fold.candidates, 1, graph, random.bits(), by_pilot, samples, workspace);
        keep(fold.others, fold.other_chance, 1, samples);
    }
    Classifier<float> network = fit_classifier(samples, options.rare_classes, options.seed, options.network);
    if (options.on_best) options.on_best(network);
    return network;
}

}  // namespace meander::detail
