#pragma once

#include <algorithm>
#include <vector>

#include <meander/learn/detail/feature_file.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/learn/detail/layer_file.hpp>

namespace meander::detail {

MEANDER_API void write_scaling(ModelWriter& file, const std::string& name, const FeatureScaling& scaling) {
    file.add(name + ".factors", scaling.factors);
    if (!scaling.shifts.empty()) file.add(name + ".shifts", scaling.shifts);
    if (!scaling.shifts.empty() && scaling.sparse()) {
        std::vector<double> marks(scaling.factors.size());
        for (const Node j : scaling.measurements) marks[j] = 1;
        file.add(name + ".measured", marks);
    }
    file.add_any(name + ".quantiles", scaling.quantiles);
    file.add_any(name + ".medians", scaling.medians);
    file.add_names(name + ".names", scaling.names);
}

MEANDER_API FeatureScaling read_scaling(const ModelReader& file, const std::string& name) {
    FeatureScaling result{.factors = file.array<double>(name + ".factors", -1)};
    const Index width = std::ssize(result.factors);
    result.names = file.column_names(name + ".names", width);
    result.medians = file.any<double>(name + ".medians", width);
    if (!file.has(name + ".shifts")) return result;
    result.measurements = all_nodes(width);
    if (file.has(name + ".measured")) {
        const std::vector<double> marks = file.array<double>(name + ".measured", width);
        std::erase_if(result.measurements, [&](Node j) { return marks[j] == 0; });
    }
    result.shifts = file.array<double>(name + ".shifts", std::ssize(result.measurements));
    result.quantiles = file.any<double>(name + ".quantiles", quantile_count * std::ssize(result.measurements));
    return result;
}

MEANDER_API void write_trees(ModelWriter& file, const std::string& name, const HopTrees& hops) {
    file.add_any(name + ".weights", hops.weights);
    if (hops.empty()) return;
    file.add(name + ".start", view(hops.start));
    file.add_any(name + ".features", hops.features);
    file.add_any(name + ".columns", hops.trees.columns);
    file.add_any(name + ".thresholds", hops.trees.thresholds);
    file.add_any(name + ".values", hops.trees.values);
}

MEANDER_API HopTrees read_trees(const ModelReader& file, const std::string& name, Index features, Index classes) {
    HopTrees hops{.features = file.any<Node>(name + ".features", -1, static_cast<double>(features - 1))};
    std::ranges::copy(file.any<double>(name + ".weights", 2), hops.weights.begin());
    if (!file.has(name + ".start")) return hops;
    hops.start = file.matrix<float>(name + ".start", HopTrees::profile_inputs + 1, classes);
    BoostedTrees& trees = hops.trees;
    trees.columns = file.any<Node>(name + ".columns", -1, static_cast<double>(hops.inputs() - 1));
    trees.thresholds = file.any<float>(name + ".thresholds", trees.size() * BoostedTrees::depth);
    trees.values = file.any<float>(name + ".values", trees.size() * BoostedTrees::leaves * classes);
    if (trees.thresholds.size() != trees.columns.size() || trees.values.empty() != trees.columns.empty())
        file.fail("lacks a part of its trees");
    return hops;
}

}  // namespace meander::detail
