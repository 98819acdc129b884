#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <meander/core/distinct.hpp>
#include <meander/learn/detail/cross_entropy.hpp>
#include <meander/learn/detail/hop_trees.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/learn/detail/node_training.hpp>
#include <meander/linalg/detail/model_checks.hpp>

namespace meander::detail {

MEANDER_API HopTrees HopTrees::on_commonest(const Features& given) {
    std::vector<Index> counts(given.width());
    for (Index e = 0; e < given.matrix()->nonZeros(); ++e) ++counts[given.matrix()->innerIndexPtr()[e]];
    HopTrees chosen{.features = all_nodes(given.width())};
    sort_descending(chosen.features, [&](Node j) { return counts[j]; });
    chosen.features.resize(std::min<Index>(128, given.width()));
    return chosen;
}

MEANDER_API Matrix<float> HopTrees::describe(const Features& given, const FeatureScaling& scaling,
                                             std::span<const double> stationary,
                                             FunctionRef<void(View<const float>, View<float>)> step,
                                             Workspace& workspace) const {
    scaling.require_width(given);
    const Index width = inputs() / 3;
    require_memory(4 * static_cast<double>(given.size() * inputs()), "the trees' inputs", "set `trees = false`");
    std::vector<Node> position(given.width(), -1);
    for (Node k = 0; k < std::ssize(features); ++k) position[features[k]] = profile_width + k;
    Matrix<float> rows = allocate_matrix<float>(given.size(), inputs());
    for_rows(rows.rows(), width, workspace, [&](Index u) {
        std::fill_n(view(rows).row(u), width, 0.0F);
        scaling.for_each_entry(given, u, [&](Node j, double value, bool) {
            if (position[j] >= 0) rows(u, position[j]) = static_cast<float>(value);
        });
        const auto degree = static_cast<float>(std::max(stationary[u] * static_cast<double>(given.size()), 1e-3));
        rows(u, 0) = std::log(degree);
        rows(u, 1) = 1 / std::sqrt(degree);
        rows(u, 2) = std::log1p(static_cast<float>(given.columns(u).size()));
    });
    for (const Index from : {Index{0}, width})
        step(view(rows).middle_cols(from, width), view(rows).middle_cols(from + width, width));
    return rows;
}

MEANDER_API Matrix<float> HopTrees::learn(View<const float> rows, std::span<const Node> classes,
                                          const Matrix<float>& network, std::span<const Node> train,
                                          std::span<const Node> valid, std::span<const Node> all, std::uint64_t seed,
                                          const ProgressCallback& progress, Workspace& workspace) {
    constexpr Index most_trees = 600;
    fit(rows, classes, network.cols(), train, valid, most_trees, seed, progress, workspace);
    Matrix<float> held_out = logits(at(rows, valid), workspace);
    std::ranges::copy(ensemble_weights(std::array{network, held_out}, classes_at(classes, valid)), weights.begin());
    if (weights[1] == 0) {
        *this = {.weights = weights};
        return {};
    }
    if (all.size() > train.size()) fit(rows, classes, network.cols(), all, {}, trees.size(), seed, progress, workspace);
    return held_out;
}

MEANDER_API Matrix<float> HopTrees::logits(View<const float> rows, Workspace& workspace) const {
    Matrix<float> result(rows.rows(), start.cols());
    multiply(profiles(rows), start, view(result), workspace);
    trees.add_logits(rows, result, workspace);
    return result;
}

MEANDER_API Matrix<float> HopTrees::at(View<const float> rows, std::span<const Node> nodes) {
    Matrix<float> chosen(std::ssize(nodes), rows.cols());
    gather_rows(rows, nodes, view(chosen));
    return chosen;
}

MEANDER_API Matrix<float> HopTrees::profiles(View<const float> rows) {
    Matrix<float> chosen(rows.rows(), profile_inputs + 1);
    for (Index i = 0; i < rows.rows(); ++i) {
        for (Index k = 0; k < profile_inputs; ++k)
            chosen(i, k) = rows(i, k / profile_width * (rows.cols() / 3) + k % profile_width);
        chosen(i, profile_inputs) = 1;
    }
    return chosen;
}

MEANDER_API void HopTrees::fit_start(View<const float> rows, std::span<const Node> classes, Index class_count) {
    constexpr int steps = 200;
    Workspace workspace(1);
    Matrix<float> inputs = profiles(rows);
    const ColumnScales scales = ColumnScales::of<float>(inputs, workspace);
    Matrix<float> standardize = Matrix<float>::Identity(inputs.cols(), inputs.cols());
    for (Index k = 0; k < profile_inputs; ++k) {
        standardize(k, k) = scales.variances[k] > 1e-4 ? static_cast<float>(1 / std::sqrt(scales.variances[k])) : 0;
        standardize(profile_inputs, k) = -static_cast<float>(scales.means[k]) * standardize(k, k);
    }
    multiply_in_place(view(inputs), standardize, workspace);
    Parameter<float> coefficients(inputs.cols(), class_count);
    Adam<float> adam({&coefficients});
    Matrix<float> slopes(inputs.rows(), class_count);
    for (int step = 0; step < steps; ++step) {
        multiply(inputs, coefficients.value, view(slopes), workspace);
        cross_entropy(view(slopes), classes);
        coefficients.add_gradient(cross_product<float>(inputs, slopes, workspace).data());
        adam.step(0.1 * (steps - step) / steps, 1 / static_cast<double>(inputs.rows()));
    }
    start.resize(inputs.cols(), class_count);
    multiply(standardize, coefficients.value, view(start), workspace);
}

MEANDER_API void HopTrees::fit(View<const float> rows, std::span<const Node> classes, Index class_count,
                               std::span<const Node> nodes, std::span<const Node> valid, Index most, std::uint64_t seed,
                               const ProgressCallback& progress, Workspace& workspace) {
    constexpr Index patience = 40;
    Random random(seed);
    std::vector<Node> train(nodes.begin(), nodes.end());
    random.shuffle(train);
    train.resize(std::min<Index>(50'000, std::ssize(train)));
    const Matrix<float> train_rows = at(rows, train);
    const Matrix<float> valid_rows = at(rows, valid);
    const std::vector<Node> train_classes = classes_at(classes, train);
    const std::vector<Node> valid_classes = classes_at(classes, valid);
    const Index few = std::min<Index>(4096, train_rows.rows());
    trees = {};
    if (!valid.empty() || !start.isZero(0))
        fit_start(view(train_rows).middle_rows(0, few), std::span(train_classes).first(few), class_count);
    // From a few labels the regression may learn only noise.
    if (Matrix<float> alone = logits(valid_rows, workspace);
        !valid.empty() && cross_entropy(view(alone), valid_classes) > std::log(class_count))
        start.setZero();
    TreeGrower grower(train_rows, train_classes, logits(train_rows, workspace), random.bits(), workspace);
    Matrix<float> held_out = logits(valid_rows, workspace);
    std::pair<double, Index> best{std::numeric_limits<double>::max(), 0};
    while (true) {
        Matrix<float> spent = held_out;
        const double loss = valid.empty() ? 0 : cross_entropy(view(spent), valid_classes);
        if (loss <= best.first) best = {loss, trees.size()};
        if (trees.size() >= std::min(most, best.second + patience)) break;
        report(progress, "growing trees", static_cast<double>(trees.size()) / static_cast<double>(most));
        grower.grow(trees);
        trees.add_logits(valid_rows, held_out, workspace, trees.size() - 1);
    }
    trees.keep_first(best.second);
}

MEANDER_API void require_valid(const HopTrees& hops, Index features, Index classes) {
    require_length(hops.weights, 2, "ensemble weights");
    if (hops.empty()) return;
    const BoostedTrees& trees = hops.trees;
    require_positions(hops.features, features, "trees");
    require_positions(trees.columns, hops.inputs(), "trees");
    require_shape(hops.start, HopTrees::profile_inputs + 1, classes, "trees' start");
    require_shape({trees.thresholds.data(), std::ssize(trees.thresholds), 1}, std::ssize(trees.columns), 1,
                  "trees' thresholds");
    require_shape({trees.values.data(), std::ssize(trees.values), 1}, trees.size() * BoostedTrees::leaves * classes, 1,
                  "trees' leaves");
}

}  // namespace meander::detail
