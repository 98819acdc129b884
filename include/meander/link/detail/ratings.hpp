/// What recommendation knows about users and items before any user is asked about.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/linalg/eigensolver.hpp>
#include <meander/linalg/sparse.hpp>
#include <meander/link/detail/item_vectors.hpp>
#include <meander/link/detail/push.hpp>
#include <meander/table/detail/column_names.hpp>

namespace meander::detail {

/// The first, unless only the second is named like people.
inline int user_side(const NodeNames& names) {
    require(names.two_sided(), "recommendation needs users and items as two sides; set `bipartite = true`");
    const auto people = [&](int side) {
        const ColumnName name(names.sides().names[side]);
        return !name.words.empty() && among(name.words.back(), vocabulary::people);
    };
    return people(1) && !people(0) ? 1 : 0;
}

/// A node that has much in common with a list of the other side's nodes.
struct Peer {
    Node node = 0;
    /// What they share: its count, and its sums of degree^-1/2 and of 1 / degree.
    Eigen::Array4f shared;
};

class Ratings {
public:
    explicit Ratings(Graph graph) : graph_(std::move(graph)), place_(graph_.size()), roots_(graph_.size()) {
        const int side = user_side(graph_.names());
        for (Node u = 0; u < graph_.size(); ++u) {
            (graph_.names().side(u) == side ? users_ : items_).push_back(u);
            roots_[u] = 1 / std::sqrt(static_cast<float>(degree(u) + 5));
            for (const Node v : graph_.neighbors(u)) {
                if (graph_.names().side(u) == graph_.names().side(v))
                    throw InvalidInput(concat("the edge ", graph_.describe({u, v}), " joins no user to an item"));
            }
        }
        sort_descending(items_, [&](Node item) { return degree(item); });
        for (const std::vector<Node>* side_nodes : {&users_, &items_}) {
            for (Node k = 0; const Node node : *side_nodes) place_[node] = k++;
        }
    }

    [[nodiscard]] const Graph& graph() const { return graph_; }
    [[nodiscard]] std::span<const Node> users() const { return users_; }
    /// The most popular first.
    [[nodiscard]] std::span<const Node> items() const { return items_; }
    /// A node's position in users() or items().
    [[nodiscard]] Node place(Node node) const { return place_[node]; }
    [[nodiscard]] bool is_item(Node node) const {
        return place_[node] < std::ssize(items_) && items_[place_[node]] == node;
    }
    [[nodiscard]] Index degree(Node node) const { return std::ssize(graph_.neighbors(node)); }
    /// degree^-1/2, with the degree padded so that what a node with few edges shares by chance counts less.
    [[nodiscard]] float root(Node node) const { return roots_[node]; }

    /// Padded further, for the spectrum. That also keeps small components, whose singular value would be 1, from taking
    /// the dimensions.
    [[nodiscard]] float padded_root(Node node) const { return 1 / std::sqrt(static_cast<float>(degree(node) + 30)); }

    /// The `count` nodes but `self` that share most with the list. The rarest of the list say most and cost least, so
    /// they come first, until `budget` edges have been followed.
    [[nodiscard]] std::vector<Peer> peers(std::span<const Node> list, Node self, Index count, Index budget,
                                          SparseSums<Eigen::Array4f>& sums) const {
        std::vector<Node> rarest(list.begin(), list.end());
        std::ranges::sort(rarest, {}, [&](Node node) { return std::pair(degree(node), node); });
        for (const Node node : rarest) prefetch(graph_.neighbors(node).data());
        sums.clear();
        for (const Node node : rarest) {
            const Eigen::Array4f worth(1, root(node), root(node) * root(node), 0);
            sums.add_each(graph_.neighbors(node).first(std::min(degree(node), budget)),
                          [&](Index) -> const Eigen::Array4f& { return worth; });
            budget -= degree(node);
            if (budget <= 0) break;
        }
        const std::span<const Node> met = sums.nodes();
        std::vector<std::pair<float, Node>> best(met.size());
        for (std::size_t k = 0; k < met.size(); ++k) best[k] = {sums.values()[k][1] * root(met[k]), met[k]};
        std::erase_if(best, [&](const auto& peer) { return peer.second == self; });
        keep_largest(best, count);
        std::vector<Peer> found;
        found.reserve(best.size());
        for (const auto& [closeness, other] : best) found.push_back({other, sums[other]});
        return found;
    }

private:
    Graph graph_;
    std::vector<Node> users_;
    std::vector<Node> items_;
    std::vector<Node> place_;
    std::vector<float> roots_;
};

/// From each item to those that share most users with it, weighted by their shrunk cosine, in which users with few
/// items count more.
inline Graph similar_items(const Ratings& ratings, Workspace& workspace) {
    constexpr Index per_item = 50;
    constexpr Index budget = 100'000;
    const std::span<const Node> items = ratings.items();
    constexpr Index pieces = 64;
    std::vector<EdgeList> lists(pieces);
    workspace.for_each(pieces, [&](Index piece, Workspace&) {
        SparseSums<Eigen::Array4f> sums(ratings.graph().size());
        EdgeList list;
        for (Index k = piece; k < std::ssize(items); k += pieces) {
            checkpoint();
            const std::span<const Node> users = ratings.graph().neighbors(items[k]);
            float own = 0;
            for (const Node user : users) own += ratings.root(user);
            for (const Peer& peer : ratings.peers(users, items[k], per_item, budget, sums)) {
                list.add({items[k], peer.node},
                         peer.shared[1] / own * ratings.root(peer.node) / ratings.root(items[k]));
            }
        }
        lists[piece] = std::move(list);
    });
    return {ratings.graph().names(), lists, Direction::directed, workspace};
}

/// The leading right singular vectors of D_u^-1/2 R D_i^-1/2.
inline ItemVectors item_vectors(const Ratings& ratings, Index dimensions, std::uint64_t seed, Workspace& workspace) {
    const auto normalised = [&](std::span<const Node> rows, std::span<const Node> columns) {
        auto matrix = std::make_shared<SparseMatrix>(std::ssize(rows), std::ssize(columns));
        matrix->reserve(ratings.graph().edge_count());
        std::vector<Node> places;
        for (Index k = 0; k < std::ssize(rows); ++k) {
            checkpoint(k);
            places.clear();
            for (const Node other : ratings.graph().neighbors(rows[k])) places.push_back(ratings.place(other));
            std::ranges::sort(places);
            matrix->startVec(k);
            for (const Node j : places)
                matrix->insertBack(k, j) = ratings.padded_root(rows[k]) * ratings.padded_root(columns[j]);
        }
        matrix->finalize();
        return SparseOperator(std::move(matrix));
    };
    const SparseOperator to_users = normalised(ratings.users(), ratings.items());
    const SparseOperator to_items = normalised(ratings.items(), ratings.users());
    const bool fewer_users = to_users.rows() < to_items.rows();
    const SparseOperator& out = fewer_users ? to_items : to_users;
    const SparseOperator& back = fewer_users ? to_users : to_items;
    const FunctionOperator gram(
        back.rows(), [&]<Real Number>(View<const Number> in, View<Number> result, Workspace& inner) {
            // The larger side may have room for only a few columns.
            for (Index first = 0; first < in.cols(); first += 32) {
                const Scratch<Number> image(inner, out.rows(), std::min<Index>(32, in.cols() - first));
                out.apply<Number>(in.middle_cols(first, image.cols()), image, inner);
                back.apply<Number>(image, result.middle_cols(first, image.cols()), inner);
            }
        });
    Eigenpairs<float> found =
        eigenpairs<float, Expect::many>(gram, {.count = dimensions, .tolerance = 0.1, .seed = seed}, workspace);
    const double first = std::max(found.values[0], 1e-30);
    std::vector<double> factors;
    for (double& value : found.values) {
        factors.push_back(value < 1e-6 * first ? 0 : fewer_users ? 1 / std::sqrt(value) : 1);
        value = std::max(value / first, 0.0);
    }
    if (fewer_users) {
        Matrix<float> of_items = allocate_matrix<float>(to_items.rows(), dimensions);
        to_items.apply<float>(found.vectors, of_items, workspace);
        found.vectors.swap(of_items);
    }
    scale_columns(view(found.vectors), factors, workspace);
    return {std::move(found.vectors), std::move(found.values)};
}

}  // namespace meander::detail
