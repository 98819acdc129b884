#pragma once

#include <algorithm>
#include <numeric>
#include <utility>

#include <meander/core/random.hpp>
#include <meander/eval/classification.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/eval/detail/logistic.hpp>
#include <meander/linalg/dense.hpp>

namespace meander {

MEANDER_API F1Scores f1_scores(const std::vector<std::vector<Node>>& truth,
                               const std::vector<std::vector<Node>>& predicted, Index classes) {
    detail::require(truth.size() == predicted.size(), "there are ", predicted.size(), " predictions for ", truth.size(),
                    " nodes");
    std::vector<double> hits(classes);
    std::vector<double> mentions(classes);
    for (std::size_t node = 0; node < truth.size(); ++node) {
        for (const Node label : truth[node]) ++mentions.at(label);
        for (const Node label : predicted[node]) {
            ++mentions.at(label);
            hits[label] += std::find(truth[node].begin(), truth[node].end(), label) != truth[node].end() ? 2 : 0;
        }
    }
    F1Scores scores;
    double present = 0;
    for (Index k = 0; k < classes; ++k) {
        if (mentions[k] == 0) continue;
        scores.macro += hits[k] / mentions[k];
        ++present;
    }
    detail::require(present > 0, "there are no labels to score");
    scores.macro /= present;
    scores.micro =
        std::accumulate(hits.begin(), hits.end(), 0.0) / std::accumulate(mentions.begin(), mentions.end(), 0.0);
    return scores;
}

template <Real Scalar>
F1Scores evaluate_classification(const Matrix<Scalar>& vectors, const Labels& labels,
                                 const ClassificationOptions& options) {
    detail::require(vectors.rows() == labels.size(), "the embedding has ", vectors.rows(),
                    " rows, but the labels are for ", labels.size(), " nodes");
    detail::check_options(options);
    const ProgressScope scope(options.progress);
    std::vector<Node> nodes = labels.labelled_nodes();
    const auto known = static_cast<Index>(std::clamp(options.train, 0.0, 1.0) * static_cast<double>(nodes.size()));
    detail::require(known >= 1 && known < std::ssize(nodes), "cannot train on a share of ", options.train, " of ",
                    nodes.size(), " labelled nodes and test on the rest");
    const Index classes = labels.classes.size();
    detail::require(classes >= 2, "the labels have only one class, so there is nothing to predict");
    detail::require_memory(
        8.0 * static_cast<double>(nodes.size()) * static_cast<double>(3 * vectors.cols() + 4 * classes),
        detail::concat("classifying into ", classes, " classes"), "use fewer labels");
    Workspace workspace(options.threads);
    Matrix<double> features(nodes.size(), vectors.cols());
    F1Scores mean;
    for (int repeat = 0; repeat < options.repeats; ++repeat) {
        detail::report(options.progress, "classifying", static_cast<double>(repeat) / options.repeats);
        Random(options.seed, repeat).shuffle(nodes);
        detail::gather_rows(view(vectors), nodes, view(features));
        Matrix<double> targets = Matrix<double>::Zero(known, classes);
        for (Index i = 0; i < known; ++i) {
            for (const Node label : labels.of_node[nodes[i]]) targets(i, label) = 1;
        }
        const detail::LogisticModel model =
            detail::fit_logistic(view(features).middle_rows(0, known), targets, {}, workspace);
        const Matrix<double> odds = model(view(features).middle_rows(known, features.rows() - known), workspace);

        std::vector<std::vector<Node>> truth;
        std::vector<std::vector<Node>> predicted;
        std::vector<Node> order(classes);
        for (Index i = 0; i < odds.rows(); ++i) {
            const Index count = std::ssize(truth.emplace_back(labels.of_node[nodes[known + i]]));
            std::iota(order.begin(), order.end(), 0);
            std::partial_sort(order.begin(), order.begin() + count, order.end(),
                              [&](Node a, Node b) { return std::pair(odds(i, a), b) > std::pair(odds(i, b), a); });
            predicted.emplace_back(order.begin(), order.begin() + count);
        }
        const F1Scores scores = f1_scores(truth, predicted, classes);
        mean.micro += scores.micro / options.repeats;
        mean.macro += scores.macro / options.repeats;
    }
    return mean;
}

}  // namespace meander

#ifdef MEANDER_COMPILED
namespace meander {

template F1Scores evaluate_classification<float>(const Matrix<float>& vectors, const Labels& labels,
                                                 const ClassificationOptions& options);
template F1Scores evaluate_classification<double>(const Matrix<double>& vectors, const Labels& labels,
                                                  const ClassificationOptions& options);

}  // namespace meander
#endif
