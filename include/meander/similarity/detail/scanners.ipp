#pragma once

#include <algorithm>
#include <cmath>

#include <meander/similarity/detail/scanners.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API void RowScanner::operator()(const Scan& scan, Workspace& workspace) const {
    for_each_row_block<float>(similarity_, scan.sources, workspace, [&](Index, View<float> scores, Workspace&) {
        scan.consume(0, order_, scores.middle_rows(0, scan.reach));
    });
}

MEANDER_API NormScanner::NormScanner(DotProducts products, Index longest)
    : products_(std::move(products)), longest_(longest), order_(all_nodes(products_.size())), norms_(order_.size()) {
    const View<const float> targets = products_.targets();
    for (const Node v : order_) {
        for (Index k = 0; k < targets.cols(); ++k) norms_[v] += static_cast<double>(targets(v, k)) * targets(v, k);
        norms_[v] = std::sqrt(norms_[v]);
    }
    std::sort(order_.begin(), order_.end(),
              [&](Node a, Node b) { return std::pair(norms_[a], b) > std::pair(norms_[b], a); });
}

MEANDER_API void NormScanner::operator()(const Scan& scan, Workspace& workspace) const {
    constexpr Index tile = 96;
    constexpr double rounding_allowance = 1.001;
    const Matrix<float> queries = products_.queries(scan.sources);
    std::vector<double> lengths = column_dots<float>(queries, queries, workspace);
    for (double& length : lengths) length = rounding_allowance * std::sqrt(length);
    const Scratch<float> targets(workspace, tile, products_.dimensions());
    const Scratch<float> scores(workspace, tile, queries.cols());
    for (Index first = 0; first < std::min(scan.reach, longest_); first += tile) {
        bool hopeful = false;
        for (Index j = 0; j < queries.cols(); ++j)
            hopeful = hopeful || lengths[j] * norms_[order_[first]] >= scan.floors[j];
        if (!hopeful) return;
        const Index rows = std::min(tile, scan.reach - first);
        gather_rows(products_.targets(), order().subspan(first), targets.middle_rows(0, rows));
        gemm<false>(targets.middle_rows(0, rows), queries, scores.middle_rows(0, rows), Update::assign);
        scan.consume(0, order().subspan(first), scores.middle_rows(0, rows));
    }
}

}  // namespace meander::detail
