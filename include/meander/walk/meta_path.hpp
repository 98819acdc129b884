/// Walks on a graph with several types of nodes, along meta-paths such as paper-author-paper (Sun et al., 2011).
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
#include <meander/graph/graph.hpp>

namespace meander {

/// The way out, as one relation or several in a row; the way back retraces them. A relation is a directed graph with
/// arcs from one type to the next, so the types may use the same names.
using MetaPath = std::vector<Graph>;

/// One step goes out along a path and back, and each path carries the same share of all steps. The way back is the way
/// out in reverse time, which makes the walk reversible. A step costs as much as the relations have arcs, though it may
/// join every pair of nodes.
class MetaPathWalk {
public:
    static constexpr bool reversible = true;

    /// On the given nodes, which may be more or fewer than those that the paths start from.
    MetaPathWalk(const std::vector<MetaPath>& paths, NodeNames names);

    [[nodiscard]] Index size() const { return names_.size(); }
    [[nodiscard]] const NodeNames& names() const { return names_; }
    [[nodiscard]] std::span<const double> stationary() const { return storage_->pi; }

    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        detail::set_zero(out, workspace);
        for (const std::vector<Hop>& hops : storage_->paths) add_path(hops, in, out, workspace);
    }

    template <Real Scalar>
    void apply_transpose(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        const detail::Scratch<Scalar> scaled(workspace, size(), in.cols());
        detail::scale_rows(storage_->inverse_pi, in, scaled, workspace);
        apply(scaled, out, workspace);
        detail::scale_rows(storage_->pi, out, out, workspace);
    }

private:
    struct Hop {
        SparseOperator flow;
        std::vector<double> factors;
    };
    struct Storage {
        std::vector<double> pi;
        std::vector<double> inverse_pi{};
        /// In the order in which they are applied.
        std::vector<std::vector<Hop>> paths{};
    };

    template <Real Scalar>
    static void add_path(std::span<const Hop> hops, ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) {
        if (hops.empty()) return combine(1, in, 1, out, out, workspace);
        const detail::Scratch<Scalar> next(workspace, hops[0].flow.rows(), in.cols());
        hops[0].flow.apply(in, next, workspace, hops[0].factors);
        add_path(hops.subspan(1), next, out, workspace);
    }

    NodeNames names_;
    std::shared_ptr<const Storage> storage_;
};

[[nodiscard]] MetaPathWalk meta_path_walk(const std::vector<MetaPath>& paths);

struct MetaPathGraphOptions {
    /// The weights keep the expected flow. Without a limit, the edges would be quadratic.
    Index fanout = 32;
    std::uint64_t seed = 0;
    int threads = 0;

    [[nodiscard]] OptionFields declared() const {
        return {
            {fanout,
             {.name = "fanout",
              .help = "Where more nodes than this meet on a meta-path, each is joined to this many of them at random",
              .range = {2}}}};
    }
};

/// The same walk as a weighted graph, for the tasks that need edges. Steps back to the same node are left out.
[[nodiscard]] Graph meta_path_graph(const std::vector<MetaPath>& paths, const MetaPathGraphOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/walk/detail/meta_path.ipp>
#endif
