#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include <meander/core/random.hpp>
#include <meander/graph/transform.hpp>
#include <meander/walk/meta_path.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/walk/walk.hpp>

namespace meander {
namespace detail {

/// For each relation, the chance that a walk along the path takes each arc. The first has a row for each of `starts`,
/// and the others one for each column of the one before. Arcs that lead to a dead end are not taken.
inline std::vector<SparseMatrix> path_flows(const MetaPath& path, const NodeNames& starts) {
    require(!path.empty(), "a meta-path needs a relation");
    std::vector<SparseMatrix> flows(path.size());
    for (Index r = std::ssize(path) - 1; r >= 0; --r) {
        require(path[r].directed(), "a relation must be read as directed, from one type of node to the next");
        require_unsigned(path[r], "a meta-path");
        const NodeNames& from = r == 0 ? starts : path[r - 1].names();
        std::vector<Eigen::Triplet<double>> arcs;
        for (Node row = 0; row < from.size(); ++row) {
            const std::optional<Node> u = path[r].names().find(from[row], 0);
            for (std::size_t k = 0; u && k < path[r].neighbors(*u).size(); ++k) {
                const Node v = path[r].neighbors(*u)[k];
                if (r + 1 == std::ssize(path) || !row_columns(flows[r + 1], v).empty())
                    arcs.emplace_back(row, v, path[r].weights(*u)[k] / path[r].largest_weight());
            }
        }
        require(!arcs.empty(), "no walk gets through relation ", r + 1,
                " of a meta-path; do its names match the others'?");
        flows[r].resize(from.size(), path[r].size());
        flows[r].setFromTriplets(arcs.begin(), arcs.end());
    }
    flows[0] /= flows[0].sum();
    for (std::size_t r = 1; r < flows.size(); ++r) {
        const Eigen::RowVectorXd arriving = Eigen::RowVectorXd::Ones(flows[r - 1].rows()) * flows[r - 1];
        for (Index row = 0; row < flows[r].rows(); ++row) {
            if (!row_columns(flows[r], row).empty()) flows[r].row(row) *= arriving[row] / flows[r].row(row).sum();
        }
    }
    return flows;
}

inline std::vector<double> row_sums(const SparseMatrix& matrix) {
    std::vector<double> sums(matrix.rows());
    for (Index row = 0; row < matrix.rows(); ++row) sums[row] = matrix.row(row).sum();
    return sums;
}

inline std::vector<double> reciprocals(std::vector<double> values) {
    for (double& value : values) value = value > 0 ? 1 / value : 0;
    return values;
}

/// The nodes that the paths start from.
[[nodiscard]] inline NodeNames starts_of(const std::vector<MetaPath>& paths) {
    NodeNames names;
    for (const MetaPath& path : paths) {
        std::vector<std::string> own;
        for (Node u = 0; !path.empty() && u < path[0].size(); ++u) {
            if (!path[0].neighbors(u).empty()) own.push_back(path[0].names()[u]);
        }
        const auto shared = [&](const std::string& name) { return names.find(name).has_value(); };
        require(names.size() == 0 || own.empty() || std::ranges::any_of(own, shared), "meta-path ",
                &path - paths.data() + 1,
                " starts from none of the nodes of those before it; are its columns the other way round?");
        names = merged_names(names, std::move(own));
    }
    return names;
}

}  // namespace detail

MEANDER_API MetaPathWalk::MetaPathWalk(const std::vector<MetaPath>& paths, NodeNames names) : names_(std::move(names)) {
    detail::require(!paths.empty(), "there are no meta-paths");
    auto storage = std::make_shared<Storage>(Storage{.pi = std::vector<double>(size())});
    for (const MetaPath& path : paths) {
        const std::vector<SparseMatrix> flows = detail::path_flows(path, names_);
        std::vector<Hop>& hops = storage->paths.emplace_back();
        const auto add = [&](const SparseMatrix& flow) {
            std::vector<double> factors = detail::reciprocals(detail::row_sums(flow));
            hops.push_back({SparseOperator(std::make_shared<const SparseMatrix>(flow)), std::move(factors)});
        };
        for (const SparseMatrix& flow : flows) add(flow.transpose());
        for (auto flow = flows.rbegin(); flow != flows.rend(); ++flow) add(*flow);
        for (Index u = 0; u < size(); ++u) storage->pi[u] += flows[0].row(u).sum() / static_cast<double>(paths.size());
    }
    storage->inverse_pi = detail::reciprocals(storage->pi);
    for (std::vector<Hop>& hops : storage->paths) {
        for (Index u = 0; u < size(); ++u)
            hops.back().factors[u] = storage->inverse_pi[u] / static_cast<double>(paths.size());
    }
    storage_ = std::move(storage);
}

MEANDER_API MetaPathWalk meta_path_walk(const std::vector<MetaPath>& paths) {
    return {paths, detail::starts_of(paths)};
}

MEANDER_API Graph meta_path_graph(const std::vector<MetaPath>& paths, const MetaPathGraphOptions& options) {
    detail::check_options(options);
    const NodeNames names = detail::starts_of(paths);
    Random random(options.seed);
    EdgeList edges;
    for (const MetaPath& path : paths) {
        const std::vector<SparseMatrix> flows = detail::path_flows(path, names);
        // For each node at the far end, the flow that reaches it from each start.
        SparseMatrix reach = flows[0].transpose();
        for (std::size_t r = 1; r < flows.size(); ++r) {
            const std::vector<double> factors = detail::reciprocals(detail::row_sums(flows[r]));
            const SparseMatrix step =
                flows[r].transpose() *
                Eigen::Map<const Eigen::VectorXd>(factors.data(), std::ssize(factors)).asDiagonal();
            reach = step * reach;
        }
        for (Index far = 0; far < reach.rows(); ++far) {
            const std::span<const Node> starts = row_columns(reach, far);
            const std::span<const double> shares = row_values(reach, far);
            const Index count = std::ssize(starts);
            const bool thinned = count - 1 > options.fanout;
            const Index ahead = thinned ? options.fanout / 2 : count - 1;
            const double scale = static_cast<double>(names.size()) / reach.row(far).sum() *
                                 (thinned ? static_cast<double>(count - 1) / static_cast<double>(2 * ahead) : 1);
            for (Index round = 0; round < ahead; ++round) {
                const std::vector<Node> order = thinned ? random.permutation(count) : all_nodes(count);
                for (Index k = 0; k < (thinned ? count : count - 1 - round); ++k) {
                    const auto [i, j] = std::minmax(order[k], order[thinned ? (k + 1) % count : k + 1 + round]);
                    edges.add({starts[i], starts[j]}, scale * shares[i] * shares[j]);
                }
            }
        }
    }
    return {names, edges, Direction::undirected, options.threads};
}

}  // namespace meander
