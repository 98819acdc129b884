/// A user's candidates and their features, from nothing but the list of their items. So a new user is served like any
/// other, and the work for each is bounded.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include <meander/link/detail/hidden_edges.hpp>
#include <meander/link/detail/ratings.hpp>

namespace meander::detail {

struct History {
    /// -1 for a user who is not in the ratings.
    Node user = -1;
    std::span<const Node> items;
    /// Where it stood before by_likeness.
    Index place = 0;
};

/// Users who share a rare item mostly have the same peers and candidates, which then stay in the cache.
inline std::vector<History> by_likeness(std::span<const History> histories, const Ratings& ratings) {
    constexpr Index enough_users = 64;
    std::vector<std::pair<Node, Index>> keys;
    for (const History& history : histories) {
        Node rarest = -1;
        for (const Node item : history.items) {
            if (ratings.degree(item) >= enough_users) rarest = std::max(rarest, ratings.place(item));
        }
        keys.emplace_back(rarest, std::ssize(keys));
    }
    std::ranges::sort(keys);
    std::vector<History> ordered;
    ordered.reserve(keys.size());
    for (const auto& [rarest, k] : keys) ordered.push_back({histories[k].user, histories[k].items, k});
    return ordered;
}

class Shortlists {
    static constexpr Index vote_kinds = 8;
    /// The vote that favours rare items, and proposes candidates.
    static constexpr Index rare_cosine_vote = 5;
    static constexpr Index neighbor_kinds = 4;
    static constexpr Index filters = 6;
    using Votes = Eigen::Array<float, vote_kinds, 1>;
    static constexpr Index signals = vote_kinds + neighbor_kinds + filters;

public:
    static constexpr Index width = 2 * signals + 3;
    /// The logarithm of the normalised three-step walk, which orders items well by itself.
    static constexpr Index walk_column = 0;

    /// Borrows all three.
    Shortlists(const Ratings& ratings, const Graph& similar, const ItemVectors& spectrum)
        : ratings_(ratings),
          similar_(similar),
          spectrum_(spectrum),
          shared_(ratings.graph().size()),
          votes_(ratings.graph().size()),
          listed_(ratings.graph().size()),
          gains_(filters, spectrum.vectors.cols()),
          popular_(transposed<float>(
              view(spectrum.vectors).middle_rows(0, std::min<Index>(spectrum.vectors.rows(), 2048)))) {
        for (Index k = 0; k < popular_.cols(); ++k) popular_.col(k) /= ratings.padded_root(ratings.items()[k]);
        for (Index k = 0; k < gains_.cols(); ++k) {
            const double value = spectrum.values[k];
            // GF-CF's ideal low pass, two powers, two narrower bands, and a ridge like that of EASE.
            const std::array<double, filters> each{
                1,
                value,
                std::pow(value, 4),
                4 * k < gains_.cols() ? 1.0 : 0.0,
                16 * k < gains_.cols() ? 1.0 : 0.0,
                value > spectrum.values.back() ? 1 - spectrum.values.back() / value : 0};
            for (Index f = 0; f < filters; ++f) gains_(f, k) = static_cast<float>(each[f]);
        }
    }

    /// Calls `visit` once for each history, with `top` candidates at least, or all the items that it lacks.
    void describe(std::span<const History> histories, Index top, Workspace& workspace, DescribedPairs::Visit visit) {
        constexpr Index batch = 48;
        const View<const float> vectors = spectrum_.vectors;
        for (Index first = 0; first < std::ssize(histories); first += batch) {
            const Index count = std::min(batch, std::ssize(histories) - first);
            const Scratch<float> user_factors(workspace, count, vectors.cols());
            const Scratch<float> projections(workspace, count, popular_.cols());
            set_zero(user_factors, workspace);
            for (Index j = 0; j < count; ++j) {
                for (const Node item : histories[first + j].items)
                    axpy(ratings_.padded_root(item), vectors.row(ratings_.place(item)), user_factors.row(j),
                         vectors.cols());
            }
            multiply<float>(user_factors, popular_, projections, workspace);
            for (Index j = 0; j < count; ++j) {
                const History& history = histories[first + j];
                gather_votes(history);
                list_candidates(history, top, {projections.row(j), projections.row(j + 1)});
                const Scratch<float> rows(workspace, std::ssize(pairs_), width);
                if (!pairs_.empty()) fill(history, user_factors.row(j), rows, workspace);
                visit(pairs_, rows);
            }
        }
    }

private:
    /// From similar users, and from the items that are similar to the user's own.
    void gather_votes(const History& history) {
        constexpr Index voters = 200;
        constexpr Index most_votes = 5000;
        // Someone who shares only a best-seller says little.
        const Index budget = std::min<Index>(50'000, 1000 + 150 * std::ssize(history.items));
        checkpoint();
        const auto own = static_cast<float>(history.items.size());
        votes_.clear();
        const std::vector<Peer> peers = ratings_.peers(history.items, history.user, voters, budget, shared_);
        for (const Peer& peer : peers) prefetch(ratings_.graph().neighbors(peer.node).data());
        for (const Peer& peer : peers) {
            const float root = ratings_.root(peer.node);
            const float cosine = peer.shared[0] * root / std::sqrt(own);
            const float square = cosine * cosine;
            const float rare = peer.shared[1] * root;
            // The three-step walk, RP3, three powers of the cosine, two of one that favours rare items, and a count.
            Votes vote;
            vote << rare * root, peer.shared[2] * root * root, cosine, square, square * square, rare * rare,
                rare * rare * rare * rare, 1;
            const std::span<const Node> items = ratings_.graph().neighbors(peer.node);
            votes_.add_each(items.first(std::min(std::ssize(items), most_votes)),
                            [&](Index) -> const Votes& { return vote; });
        }
        shared_.clear();
        for (const Node item : history.items) {
            for (std::size_t k = 0; k < similar_.neighbors(item).size(); ++k) {
                const auto cosine = static_cast<float>(similar_.weights(item)[k]);
                const float square = cosine * cosine;
                shared_.add(similar_.neighbors(item)[k],
                            {cosine, square, square * square, cosine * ratings_.root(item)});
            }
        }
    }

    void list_candidates(const History& history, Index top, std::span<const float> projections) {
        listed_.clear();
        pairs_.clear();
        for (const Node item : history.items) listed_.add(item, 1);
        const auto list = [&](Node item) {
            if (listed_.contains(item)) return;
            listed_.add(item, 1);
            pairs_.push_back({history.user, item});
        };
        const auto take = [&](std::span<const Node> items, Index count, const auto& score) {
            ranked_.resize(items.size());
            for (std::size_t k = 0; k < items.size(); ++k) ranked_[k] = {score(k, items[k]), items[k]};
            keep_largest(ranked_, count + std::ssize(listed_.nodes()));
            std::erase_if(ranked_, [&](const auto& each) { return listed_.contains(each.second); });
            keep_largest(ranked_, count);
            for (const auto& [value, item] : ranked_) list(item);
        };
        const Index share = std::max<Index>(40, top);
        take(votes_.nodes(), 2 * share, [&](std::size_t k, Node item) {
            return votes_.values()[k][rare_cosine_vote] * std::sqrt(ratings_.root(item));
        });
        take(shared_.nodes(), share, [&](std::size_t k, Node) { return shared_.values()[k][0]; });
        take(ratings_.items().first(projections.size()), share, [&](std::size_t k, Node) { return projections[k]; });
        for (auto item = ratings_.items().begin(); std::ssize(pairs_) < top && item != ratings_.items().end(); ++item)
            list(*item);
    }

    /// Each signal relative to the user's best, the logarithms of those best, and the degrees.
    void fill(const History& history, const float* taste, View<float> rows, Workspace& workspace) const {
        const View<const float> vectors = spectrum_.vectors;
        const Index dimensions = vectors.cols();
        const Scratch<float> queries(workspace, filters, dimensions);
        queries.eigen() = gains_.array().rowwise() * Eigen::Map<const Eigen::ArrayXf>(taste, dimensions).transpose();
        // Each filter's response, and then the squared length.
        const Scratch<float> products(workspace, rows.rows(), filters + 1);
        vectorized([&]<int Bytes>(Registers<Bytes>) MEANDER_KERNEL {
            for (Index i = 0; i < rows.rows(); ++i) {
                const float* const vector = vectors.row(ratings_.place(pairs_[i].target));
                const float* const later = vectors.row(ratings_.place(pairs_[std::min(i + 3, rows.rows() - 1)].target));
                for (Index k = 0; k < dimensions; k += 16) prefetch(later + k);
                for (Index f = 0; f <= filters; ++f)
                    products(i, f) = dot<Bytes>(f < filters ? queries.row(f) : vector, vector, dimensions);
            }
        });
        using Signals = Eigen::Array<float, signals, 1>;
        Signals best = Signals::Constant(1e-12F);
        for (Index i = 0; i < rows.rows(); ++i) {
            const Node item = pairs_[i].target;
            Eigen::Map<Signals> own(rows.row(i));
            own.head<vote_kinds>() = votes_.contains(item) ? Votes(votes_[item] * ratings_.root(item)) : Votes::Zero();
            own.segment<neighbor_kinds>(vote_kinds) = shared_.contains(item) ? shared_[item] : Eigen::Array4f::Zero();
            own.tail<filters>() =
                Eigen::Map<Eigen::Array<float, filters, 1>>(products.row(i)) / ratings_.padded_root(item);
            best = best.max(own.abs());
            rows(i, 2 * signals) = std::log(ratings_.root(item));
            rows(i, 2 * signals + 1) = std::log(1e-6F + products(i, filters));
            rows(i, 2 * signals + 2) = std::log(static_cast<float>(history.items.size() + 1));
        }
        const Signals scales = best.log();
        for (Index i = 0; i < rows.rows(); ++i) {
            Eigen::Map<Signals> own(rows.row(i));
            own /= best;
            own.head<signals - filters>() = (own.head<signals - filters>() + 0.03F).log();
            Eigen::Map<Signals>(rows.row(i) + signals) = scales;
        }
    }

    const Ratings& ratings_;
    const Graph& similar_;
    const ItemVectors& spectrum_;
    SparseSums<Eigen::Array4f> shared_;
    SparseSums<Votes> votes_;
    SparseSums<int> listed_;
    /// How much each filter lets through of each singular vector.
    Matrix<float> gains_;
    /// The vectors of the most popular items as columns, with the normalisation undone.
    Matrix<float> popular_;
    std::vector<std::pair<float, Node>> ranked_;
    std::vector<NodePair> pairs_;
};

}  // namespace meander::detail
