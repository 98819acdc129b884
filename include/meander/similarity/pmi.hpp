/// Pointwise mutual information of a walk, R_uv = log(M^t_uv / pi_v): what DeepWalk, LINE and NetMF factorize
/// (Qiu et al., WSDM 2018; Huang, Silva and Singh, KDD 2021).
///
/// The logarithm is taken entry by entry, so R is no operator. Its rows cost O(t * edges) each.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include <meander/core/detail/finite.hpp>
#include <meander/core/random.hpp>
#include <meander/similarity/similarity.hpp>

namespace meander {

/// What becomes of pairs that the walk cannot join, whose logarithm is minus infinity.
enum class PmiFloor : std::uint8_t {
    /// They take the smallest finite entry.
    smallest,
    /// NetMF's way: subtract log(negatives) from every entry, and clip at zero.
    zero
};

struct PmiOptions {
    PmiFloor floor = PmiFloor::smallest;
    /// The shift of the zero floor.
    double negatives = 1;
};

/// The row and the column of a node that the walk never visits are zero.
template <Stationary W>
class Pmi : public WalkSimilarity<W> {
    static_assert(!Signed<W>, "a signed walk has no logarithm; use pole()");

public:
    static constexpr bool symmetric = W::reversible;

    Pmi(W walk, TimeOf<W> span, PmiOptions options) : WalkSimilarity<W>(std::move(walk), span), options_(options) {
        detail::require(options.negatives > 0 && detail::is_finite(options.negatives),
                        "negatives must be positive, not ", options.negatives);
    }

    [[nodiscard]] PmiFloor floor() const { return options_.floor; }

    /// Throws InvalidInput if the time is so long that only rounding error is left. PMI is factorized in floats.
    void require_signal(Workspace& workspace) const
        requires Walk<W>
    {
        detail::require_signal(this->walk(), this->span(), 2e-5, workspace);
    }

    /// With the smallest floor, the first call searches for it: in all rows, or in 1,024 beyond 32,768 nodes.
    template <Real Scalar>
        requires Walk<W>
    void rows(std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) const {
        ratios<true>(nodes, 1, out, workspace);
        take_logarithm(out, nodes, least_ratio(workspace), workspace);
    }

    /// The entries before their logarithm, M^t_uv / pi_v, for rows or for columns. Column j of `out` is the sum of
    /// those of the j-th `group` nodes.
    template <bool Rows, Real Scalar>
    void ratios(std::span<const Node> nodes, Index group, View<Scalar> out, Workspace& workspace) const {
        const auto walked = detail::positive_transition(this->walk(), this->span());
        const std::span<const double> pi = this->walk().stationary();
        const auto inverse = [&](Index node) { return pi[node] > 0 ? 1 / pi[node] : 0; };
        constexpr bool by_columns = !Rows || symmetric;
        if (by_columns && group == 1) {
            detail::columns_of(walked, nodes, out, workspace);
            std::vector<double> factors;
            for (const Node node : nodes) factors.push_back(inverse(node));
            return detail::scale_columns(out, factors, workspace);
        }
        const detail::Scratch<Scalar> starts(workspace, out.rows(), out.cols());
        detail::set_zero(starts, workspace);
        for (Index k = 0; k < std::ssize(nodes); ++k) {
            starts(nodes[k], k / group) = static_cast<Scalar>(by_columns ? inverse(nodes[k]) : 1);
        }
        detail::apply_oriented<!by_columns>(walked, starts, out, workspace);
        if (by_columns) return;
        detail::for_rows(out.rows(), out.cols(), workspace, [&](Index v) {
            for (Index j = 0; j < out.cols(); ++j) out(v, j) = static_cast<Scalar>(out(v, j) * inverse(v));
        });
    }

    /// The ratio at which entries are clipped, judging by those in `block` alone.
    template <Real Scalar>
    [[nodiscard]] double least_ratio_in(View<const Scalar> block) const {
        if (options_.floor == PmiFloor::zero) return options_.negatives;
        constexpr Scalar none = std::numeric_limits<Scalar>::max();
        std::vector<Scalar> least(block.cols(), none);
        for (Index i = 0; i < block.rows(); ++i) {
            for (Index j = 0; j < block.cols(); ++j)
                least[j] = std::min(least[j], block(i, j) > 0 ? block(i, j) : none);
        }
        // Smaller ratios than this are beyond single precision.
        return std::max<double>(*std::min_element(least.begin(), least.end()), std::numeric_limits<float>::min());
    }

    /// Turns ratios into scores. `nodes` says whose each column is, or is empty if the walk visits them all.
    template <Real Scalar>
    void take_logarithm(View<Scalar> block, std::span<const Node> nodes, double least, Workspace& workspace) const {
        const std::span<const double> pi = this->walk().stationary();
        std::vector<Scalar> visited(block.cols(), 1);
        for (Index j = 0; j < std::ssize(nodes); ++j) visited[j] = pi[nodes[j]] > 0 ? 1 : 0;
        const auto factor = static_cast<Scalar>(options_.floor == PmiFloor::zero ? 1 / options_.negatives : 1);
        const auto floor = static_cast<Scalar>(options_.floor == PmiFloor::zero ? 1 : least);
        detail::for_rows(block.rows(), block.cols(), workspace, [&](Index i) {
            using Row = Eigen::Map<Eigen::Array<Scalar, Eigen::Dynamic, 1>>;
            Row row(block.row(i), block.cols());
            row = (row * factor).max(floor).log() * Row(visited.data(), block.cols()) * Scalar(pi[i] > 0 ? 1 : 0);
        });
    }

private:
    struct Floor {
        std::mutex searching;
        double least = 0;
    };

    double least_ratio(Workspace& workspace) const {
        if (options_.floor == PmiFloor::zero) return options_.negatives;
        const std::lock_guard lock(floor_->searching);
        if (floor_->least > 0) return floor_->least;
        std::vector<Node> nodes = Random(0).permutation(this->size());
        if (this->size() > 32768) nodes.resize(1024);
        double least = std::numeric_limits<float>::max();
        for (Index first = 0; first < std::ssize(nodes); first += detail::row_block) {
            const detail::Scratch<double> block(workspace, this->size(),
                                                std::min(detail::row_block, std::ssize(nodes) - first));
            ratios<false>(std::span(nodes).subspan(first, block.cols()), 1, block, workspace);
            least = std::min(least, least_ratio_in<double>(block));
        }
        return floor_->least = least;
    }

    PmiOptions options_;
    std::shared_ptr<Floor> floor_ = std::make_shared<Floor>();
};

template <Stationary W>
[[nodiscard]] Pmi<W> pmi(W walk, TimeOf<W> span = {}, PmiOptions options = {}) {
    return {std::move(walk), span, options};
}

}  // namespace meander
