/// Hides a tenth of a graph's edges, measures how well they are found again, and lists the likeliest new ones.
#include <iostream>

#include <meander/embed/factorize.hpp>
#include <meander/eval/links.hpp>
#include <meander/eval/split.hpp>
#include <meander/graph/block_model.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/similarity/ranking.hpp>
#include <meander/walk/standard.hpp>

int main() try {
    using namespace meander;
    const EdgeSplit split = split_edges(block_model().graph);
    const auto similarity = autocovariance(standard_walk(split.train), {.time = 3});
    const DotProducts scores =
        link_scores(factorize(similarity, {.dimensions = 16, .select = Select::largest_magnitude}));

    const LinkMetrics metrics = evaluate_links(scores, split.train, split.test.pairs);
    std::cout << "average precision " << metrics.average_precision << ", AUC " << metrics.auc << '\n';
    for (const auto [source, target, score] : top_links(scores, split.train, {.top = 5})) {
        std::cout << split.train.describe({source, target}) << ' ' << score << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
