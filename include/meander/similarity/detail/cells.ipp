#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

#include <meander/core/random.hpp>
#include <meander/linalg/dense.hpp>
#include <meander/linalg/lloyd.hpp>
#include <meander/similarity/detail/cells.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API std::vector<ScoredPair> scan_for_neighbors(View<const float> vectors, Node source, Index top,
                                                       Workspace& workspace) {
    constexpr Index grain = 4096;
    const Index cols = vectors.cols();
    require_finite(vectors.middle_rows(source, 1), "the node's vector");
    Matrix<float> query = converted<float>(vectors.middle_rows(source, 1), workspace);
    normalize_rows(view(query), workspace);
    std::vector<BestPairs> pieces(ceil_div(vectors.rows(), grain), BestPairs(top));
    for_wide_ranges(
        vectors.rows(), grain, workspace, [&]<int Bytes>(Registers<Bytes>, Index begin, Index end) MEANDER_KERNEL {
            BestPairs& best = pieces[begin / grain];
            const float* const unit = query.data();
            double floor = -2;
            for (Index v = begin; v < end; ++v) {
                const float* const row = vectors.row(v);
                using V = Simd<float, Bytes>;
                V products = V::all(0);
                V squares = V::all(0);
                Index j = 0;
                for (const float* const later = vectors.row(std::min(v + 8, end - 1)); j + V::width <= cols;
                     j += V::width) {
                    prefetch(later + j);
                    products = madd(V::load(row + j), V::load(unit + j), products);
                    squares = madd(V::load(row + j), V::load(row + j), squares);
                }
                double product = products.sum() + dot(row + j, unit + j, cols - j);
                double square = squares.sum() + dot(row + j, row + j, cols - j);
                if (!is_finite(square) || square < 1e-20) {
                    require_finite(vectors.middle_rows(v, 1), "a vector");
                    square = squared_length(row, cols);
                    product = std::inner_product(row, row + cols, query.data(), 0.0, std::plus(),
                                                 [](double a, double b) { return a * b; });
                }
                if (product * std::abs(product) < floor * std::abs(floor) * square || v == source) continue;
                best.offer(
                    {source, static_cast<Node>(v), static_cast<float>(square > 0 ? product / std::sqrt(square) : 0)});
                floor = std::max(-2.0F, best.floor());
            }
        });
    BestPairs all(top);
    for (BestPairs& piece : pieces) {
        for (const ScoredPair& pair : std::move(piece).sorted()) all.offer(pair);
    }
    return std::move(all).sorted();
}

MEANDER_API Matrix<float> cell_centers(View<const float> vectors, Index count, std::uint64_t seed,
                                       Workspace& workspace) {
    if (count == 1) return Matrix<float>::Zero(1, vectors.cols());
    Matrix<float> sample(std::min(vectors.rows(), 48 * count), vectors.cols());
    gather_rows(vectors, Random(seed).permutation(vectors.rows()), view(sample));
    normalize_rows(view(sample), workspace);
    Matrix<float> centers =
        lloyd(sample, converted<float>(view(sample).middle_rows(0, count), workspace), 8, workspace).centers;
    normalize_rows(view(centers), workspace);
    return centers;
}

MEANDER_API Cells::Cells(View<const float> vectors, Matrix<float> centers, Workspace& workspace)
    : centers_(std::move(centers)),
      cell_of_(vectors.rows()),
      place_(vectors.rows()),
      members_(centers_.rows()),
      panels_(centers_.rows()) {
    require_memory(4.0 * static_cast<double>(vectors.rows() * vectors.cols()), "an index of the vectors",
                   "ask about fewer nodes");
    center_columns_.setZero(dimensions(), round_up(count(), 16));
    copy(view(transposed<float>(view(centers_))), view(center_columns_).left_cols(count()), workspace);
    workspace.for_each(ceil_div(size(), slab), [&](Index piece, Workspace& local) {
        const Scratch<float> units(local, std::min(slab, size() - piece * slab), dimensions());
        copy(vectors.middle_rows(piece * slab, units.rows()), units, local);
        normalize_rows(units, local);
        for_nearest_cells(units, 1, local, [&](Index i, Node cell) { cell_of_[piece * slab + i] = cell; });
    });
    for (Node u = 0; u < size(); ++u) {
        place_[u] = static_cast<Node>(members_[cell_of_[u]].size());
        members_[cell_of_[u]].push_back(u);
    }
    workspace.for_each(count(), [&](Index cell, Workspace& local) {
        const std::span<const Node> nodes = members_[cell];
        for (Index first = 0; first < std::ssize(nodes); first += panel_width) {
            const Scratch<float> units(local, std::min(panel_width, std::ssize(nodes) - first), dimensions());
            gather_rows(vectors, nodes.subspan(first), units);
            normalize_rows(units, local);
            const Buffer<float>& memory = panels_[cell].emplace_back(dimensions() * round_up(units.rows(), 16));
            std::ranges::fill(memory.span(), 0.0F);
            for (Index i = 0; i < units.rows(); ++i) {
                for (Index j = 0; j < dimensions(); ++j) memory[j * round_up(units.rows(), 16) + i] = units(i, j);
            }
        }
    });
}

MEANDER_API Matrix<float> Cells::vectors_of(std::span<const Node> nodes) const {
    Matrix<float> rows(nodes.size(), dimensions());
    for (Index i = 0; i < rows.rows(); ++i) {
        const View<const float> columns = panel(cell_of_[nodes[i]], place_[nodes[i]] / panel_width);
        for (Index j = 0; j < dimensions(); ++j) rows(i, j) = columns(j, place_[nodes[i]] % panel_width);
    }
    return rows;
}

MEANDER_API std::vector<std::vector<ScoredPair>> Cells::search(View<const float> queries, std::span<const Node> sources,
                                                               Index top, Index probes, Workspace& workspace) const {
    std::vector<BestPairs> best(sources.size(), BestPairs(top));
    // The nearest cell comes first, so that the others meet a high floor.
    std::vector<std::vector<Node>> visitors(2 * count());
    std::vector<bool> housed(sources.size());
    for_nearest_cells(queries, probes, workspace, [&](Index i, Node cell) {
        visitors[housed[i] ? count() + cell : cell].push_back(static_cast<Node>(i));
        housed[i] = true;
    });
    for (Index turn = 0; turn < 2 * count(); ++turn) {
        for (Index first = 0; first < std::ssize(visitors[turn]); first += slab)
            visit(turn % count(),
                  std::span(visitors[turn]).subspan(first, std::min(slab, std::ssize(visitors[turn]) - first)), queries,
                  sources, best, workspace);
    }
    std::vector<std::vector<ScoredPair>> lists;
    for (std::size_t i = 0; i < best.size(); ++i) {
        lists.push_back(std::move(best[i]).sorted());
        if (std::ssize(lists[i]) < std::min(top, size() - 1) && probes < count())
            lists[i] = search(queries.middle_rows(static_cast<Index>(i), 1), sources.subspan(i, 1), top, 4 * probes,
                              workspace)[0];
    }
    return lists;
}

MEANDER_API std::vector<ScoredPair> Cells::neighbors(std::span<const Node> nodes, Index top, Index probes,
                                                     const ProgressCallback& progress, Workspace& workspace) const {
    require_memory(
        3.0 * sizeof(ScoredPair) * static_cast<double>(std::min(top, size())) * static_cast<double>(nodes.size()),
        "the neighbours", "ask for fewer");
    // Enough that each cell has some dozens of visitors.
    const Index together =
        std::min(std::clamp<Index>(96 * count() / probes, slab, 8192), round_up(std::ssize(nodes) / 8 + 1, slab));
    std::vector<Node> order = all_nodes(std::ssize(nodes));
    std::ranges::sort(order, {}, [&](Node k) { return std::pair(cell_of_[nodes[k]], k); });
    std::vector<std::vector<ScoredPair>> lists(nodes.size());
    for_each_with_progress(
        ceil_div(std::ssize(nodes), together), workspace, progress, "searching", [&](Index piece, Workspace& local) {
            std::vector<Node> sources;
            for (Index k = piece * together; k < std::min(std::ssize(nodes), (piece + 1) * together); ++k)
                sources.push_back(nodes[order[k]]);
            Index k = piece * together;
            for (std::vector<ScoredPair>& list : search(vectors_of(sources), sources, top, probes, local))
                lists[order[k++]] = std::move(list);
        });
    std::vector<ScoredPair> found;
    for (const std::vector<ScoredPair>& list : lists) found.insert(found.end(), list.begin(), list.end());
    return found;
}

MEANDER_API Index Cells::probes_for(double recall, Index top, std::uint64_t seed, Workspace& workspace) const {
    if (count() == 1 || recall == 1) return count();
    std::vector<Node> sample = Random(seed, 1).permutation(size());
    sample.resize(std::min<Index>(size(), 1024));
    const std::vector<ScoredPair> truth = neighbors(sample, top, count(), {}, workspace);
    const Index each = std::ssize(truth) / std::ssize(sample);
    const Matrix<float> queries = vectors_of(sample);
    Matrix<float> scores(queries.rows(), center_columns_.cols());
    multiply(queries, center_columns_, view(scores), workspace);
    std::vector<Index> ranks;
    for (Index k = 0; k < std::ssize(truth); ++k) {
        const float* const row = view(scores).row(k / each);
        ranks.push_back(std::count_if(row, row + count(),
                                      [own = row[cell_of_[truth[k].target]]](float score) { return score > own; }));
    }
    std::ranges::sort(ranks);
    return 1 + ranks[static_cast<std::size_t>(recall * static_cast<double>(ranks.size()))];
}

MEANDER_API View<const float> Cells::panel(Index cell, Index k) const {
    const Buffer<float>& memory = panels_[cell][k];
    return {memory.data(), dimensions(), memory.size() / std::max<Index>(dimensions(), 1)};
}

MEANDER_API void Cells::for_nearest_cells(View<const float> queries, Index probes, Workspace& workspace,
                                          FunctionRef<void(Index, Node)> found) const {
    const Scratch<float> scores(workspace, slab, center_columns_.cols());
    std::vector<float> sorted;
    for (Index i = 0; i < queries.rows(); ++i) {
        if (const Index rows = std::min(slab, queries.rows() - i); i % slab == 0)
            gemm<false>(queries.middle_rows(i, rows), center_columns_, scores.middle_rows(0, rows), Update::assign);
        const float* const row = scores.row(i % slab);
        const auto nearest = static_cast<Node>(std::max_element(row, row + count()) - row);
        found(i, nearest);
        if (probes == 1) continue;
        // Each stretch has a cell as near as its nearest, which rules out most cells without sorting them.
        float bound = row[nearest];
        for (Index k = 0; k < probes && probes < count(); ++k)
            bound = std::min(bound, *std::max_element(row + k * count() / probes, row + (k + 1) * count() / probes));
        sorted.clear();
        std::copy_if(row, row + count(), std::back_inserter(sorted),
                     [&](float score) { return score >= bound || probes >= count(); });
        const auto last = sorted.end() - std::min(probes, count());
        std::ranges::nth_element(sorted, last);
        for (Node cell = 0, left = static_cast<Node>(std::min(probes, count()) - 1); cell < count() && left > 0;
             ++cell) {
            if (row[cell] < *last || cell == nearest) continue;
            found(i, cell);
            --left;
        }
    }
}

MEANDER_API void Cells::visit(Index cell, std::span<const Node> visitors, View<const float> queries,
                              std::span<const Node> sources, std::span<BestPairs> best, Workspace& workspace) const {
    const Scratch<float> gathered(workspace, std::ssize(visitors), dimensions());
    const Scratch<float> scores(workspace, gathered.rows(), panel_width);
    for (Index i = 0; i < gathered.rows(); ++i) std::copy_n(queries.row(visitors[i]), dimensions(), gathered.row(i));
    for (Index k = 0; k < std::ssize(panels_[cell]); ++k) {
        // Copies of one vector, such as the leaves of a star, share a cell however many they are.
        if (std::ranges::all_of(visitors, [&](Node i) {
                return best[i].floor() > 1 - 2e-6F ||
                       (best[i].floor() == 0 && squared_length(queries.row(i), dimensions()) == 0);
            }))
            return;
        const View<const float> columns = panel(cell, k);
        const std::span<const Node> targets = std::span(members_[cell]).subspan(k * panel_width);
        gemm<false>(gathered, columns, scores.left_cols(columns.cols()), Update::assign);
        for (Index i = 0; i < gathered.rows(); ++i) {
            BestPairs& own = best[visitors[i]];
            const float* const row = scores.row(i);
            for (Index first = 0; first < columns.cols(); first += 16) {
                if (largest_of_16(row + first) < own.floor()) continue;
                for (Index j = first; j < std::min(first + 16, std::ssize(targets)); ++j) {
                    if (row[j] >= own.floor() && targets[j] != sources[visitors[i]])
                        own.offer({sources[visitors[i]], targets[j], row[j]});
                }
            }
        }
    }
}

MEANDER_API float Cells::largest_of_16(const float* scores) {
    using V = Simd<float>;
    V most = V::load(scores);
    MEANDER_UNROLL
    for (Index j = V::width; j < 16; j += V::width) most = max(most, V::load(scores + j));
    std::array<float, V::width> lanes{};
    most.store(lanes.data());
    return std::ranges::max(lanes);
}

}  // namespace meander::detail
