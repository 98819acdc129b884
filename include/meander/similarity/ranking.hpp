/// The best-scoring pairs, exactly, in memory for the answer and a block of rows. Dot products are pruned by their
/// norms, and sparse rows skip their zeros; any other similarity costs one row for each source.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include <meander/core/detail/finite.hpp>
#include <meander/core/options.hpp>
#include <meander/core/progress.hpp>
#include <meander/graph/graph.hpp>
#include <meander/graph/selection.hpp>
#include <meander/similarity/detail/best_pairs.hpp>
#include <meander/similarity/detail/scanners.hpp>
#include <meander/similarity/neighbors.hpp>

namespace meander {

struct RankOptions {
    Index top = 10;
    bool per_node = false;
    /// Only pairs from these nodes. By default all pairs, an undirected one once unless `per_node`.
    NodeSelection nodes = NodeSelection::all();
    int threads = 0;
    ProgressCallback progress{};

    [[nodiscard]] OptionFields declared() const {
        return {{top, {.name = "top", .help = "How many links; there may be fewer", .range = {1}}},
                {per_node, {.name = "per_node", .help = "That many for each node, and not in all"}}};
    }
};

namespace detail {

/// Two nodes without an edge, and on different sides if there are any.
[[nodiscard]] inline bool could_be_new(const Graph& known, Node u, Node v) {
    const NodeNames& names = known.names();
    return u != v && (!names.two_sided() || names.side(u) != names.side(v)) && known.weight(u, v) == 0;
}

template <class Scanner>
    requires std::invocable<const Scanner&, const Scan&, Workspace&>
class Ranker {
public:
    Ranker(Scanner scanner, const Graph& known, const RankOptions& options)
        : scanner_(std::move(scanner)),
          known_(known),
          options_(options),
          overall_(options.top),
          asked_(known.size(), options.nodes.is_all()) {
        require_nodes(options.nodes.listed(), known.size());
        for (const Node node : options.nodes.listed()) {
            if (!asked_[node]) sources_.push_back(node);
            asked_[node] = true;
        }
        if (options.nodes.is_all()) {
            sources_ = options.per_node ? all_nodes(known.size())
                                        : std::vector(scanner_.order().begin(), scanner_.order().end());
        }
        place_.resize(known.size());
        for (Node k = 0; k < known.size(); ++k) place_[scanner_.order()[k]] = k;
        const auto candidates =
            static_cast<double>(options.per_node ? known.size() : known.size() * std::ssize(sources_));
        require_memory(std::min(static_cast<double>(options.top), candidates) *
                           static_cast<double>(options.per_node ? sources_.size() : 1) * 3 * sizeof(ScoredPair),
                       "the ranking", "ask for fewer pairs");
    }

    std::vector<ScoredPair> rank() {
        Workspace workspace(options_.threads);
        std::vector<std::vector<ScoredPair>> lists(options_.per_node ? sources_.size() : 0);
        for_each_with_progress(ceil_div(std::ssize(sources_), Scanner::width), workspace, options_.progress, "ranking",
                               [&](Index block, Workspace& local) {
                                   const Index first = block * Scanner::width;
                                   const auto sources = std::span<const Node>(sources_).subspan(
                                       first, std::min(Scanner::width, std::ssize(sources_) - first));
                                   options_.per_node ? rank_each(sources, &lists[first], local)
                                                     : rank_together(sources, first, local);
                               });
        std::vector<ScoredPair> ranking = std::move(overall_).sorted();
        for (const std::vector<ScoredPair>& list : lists) ranking.insert(ranking.end(), list.begin(), list.end());
        return ranking;
    }

private:
    /// Calls found(j, pair) for the scores that reach their source's floor.
    template <std::invocable<Index, ScoredPair> Found>
    void sift(std::span<const Node> sources, std::span<const float> floors, std::span<const Node> targets,
              View<const float> scores, const Found& found) const {
        for (Index k = 0; k < scores.rows(); ++k) {
            const float* const row = scores.row(k);
            int reaching = 0;
            for (Index j = 0; j < scores.cols(); ++j) reaching += row[j] < floors[j] ? 0 : 1;
            for (Index j = 0; reaching > 0 && j < scores.cols(); ++j) {
                if (row[j] < floors[j]) continue;
                const ScoredPair pair{.source = sources[j], .target = targets[k], .score = row[j]};
                if (!detail::is_finite(pair.score))
                    throw InvalidInput(
                        concat("the pair ", known_.describe({pair.source, pair.target}), " scores ", pair.score));
                if (pair.source != pair.target) found(j, pair);
            }
        }
    }

    [[nodiscard]] bool is_new(const ScoredPair& pair) const { return could_be_new(known_, pair.source, pair.target); }

    void rank_each(std::span<const Node> sources, std::vector<ScoredPair>* lists, Workspace& workspace) const {
        std::vector<BestPairs> best(sources.size(), BestPairs(options_.top));
        std::vector<float> floors(sources.size(), best[0].floor());
        const auto consume = [&](Index first, std::span<const Node> targets, View<const float> scores) {
            sift(sources.subspan(first), std::span(floors).subspan(first), targets, scores,
                 [&](Index column, ScoredPair pair) {
                     const Index j = first + column;
                     if (!best[j].accepts(pair) || !is_new(pair)) return;
                     best[j].offer(pair);
                     floors[j] = best[j].floor();
                 });
        };
        const auto wanted = [&](Index j, Node v, float score) { return best[j].accepts({sources[j], v, score}); };
        scanner_({sources, known_.size(), floors, consume, wanted}, workspace);
        for (std::size_t j = 0; j < sources.size(); ++j) lists[j] = std::move(best[j]).sorted();
    }

    void rank_together(std::span<const Node> sources, Index position, Workspace& workspace) {
        // Of an undirected pair, the node that comes later in the scanner's order is the one to look at it.
        const bool triangle = !known_.directed() && options_.nodes.is_all();
        BestPairs best(options_.top);
        std::vector<float> floors(sources.size(), overall_floor_);
        const auto consume = [&](Index first, std::span<const Node> targets, View<const float> scores) {
            sift(sources.subspan(first), floors, targets, scores, [&](Index, ScoredPair pair) {
                if (triangle ? place_[pair.target] > place_[pair.source]
                             : !known_.directed() && asked_[pair.target] && pair.target < pair.source)
                    return;
                if (triangle && pair.target < pair.source) std::swap(pair.source, pair.target);
                if (!best.accepts(pair) || !is_new(pair)) return;
                best.offer(pair);
                if (best.floor() > floors[0]) std::fill_n(floors.begin(), scores.cols(), best.floor());
            });
        };
        const auto wanted = [&](Index j, Node v, float score) {
            const Node u = sources[j];
            return score >= floors[0] &&
                   best.accepts(triangle && v < u ? ScoredPair{v, u, score} : ScoredPair{u, v, score});
        };
        scanner_({sources, triangle ? position + std::ssize(sources) : known_.size(), floors, consume, wanted},
                 workspace);
        const std::vector<ScoredPair> found = std::move(best).sorted();
        const std::lock_guard lock(merging_);
        for (const ScoredPair& pair : found) overall_.offer(pair);
        overall_floor_ = overall_.floor();
    }

    Scanner scanner_;
    const Graph& known_;
    const RankOptions& options_;
    std::vector<Node> sources_;
    /// Each node's position in the scanner's order.
    std::vector<Node> place_;
    std::mutex merging_;
    BestPairs overall_;
    std::atomic<float> overall_floor_{-std::numeric_limits<float>::infinity()};
    std::vector<bool> asked_;
};

}  // namespace detail

/// The pairs of distinct nodes that score highest and are not edges of `known`: best first, or with `per_node`, source
/// by source. On an undirected graph the similarity should be symmetric. If the graph has two sides, so has
/// each pair.
template <Similarity S>
[[nodiscard]] std::vector<ScoredPair> top_links(const S& similarity, const Graph& known,
                                                const RankOptions& options = {}) {
    detail::require(similarity.size() == known.size(), "the scores are for ", similarity.size(),
                    " nodes, but the graph has ", known.size());
    detail::check_options(options);
    const ProgressScope scope(options.progress);
    return detail::Ranker(detail::scanner_for(similarity), known, options).rank();
}

}  // namespace meander
