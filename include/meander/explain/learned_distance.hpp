/// GREED (Ranjan et al., 2022): a network trained so that the distance between its vectors estimates edit distance.
/// It proves nothing, and serves to compare with published figures.
#pragma once

#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/explain/concepts.hpp>
#include <meander/learn/detail/layers.hpp>

namespace meander {

struct LearnedDistance {
    static constexpr bool concurrent = true;

    /// A graph isomorphism layer (Xu et al., 2019).
    struct Layer {
        float own_weight = 1;
        detail::Linear<float> first{};
        detail::Linear<float> second{};
    };

    std::vector<Label> node_labels{};
    detail::Linear<float> input{};
    std::vector<Layer> layers{};
    detail::Linear<float> hidden{};
    detail::Linear<float> output{};

    [[nodiscard]] std::vector<float> embed(const LabelledGraph& graph) const;

    /// The estimated edits as a share of both graphs' nodes and edges.
    [[nodiscard]] double operator()(const LabelledGraph& a, const LabelledGraph& b) const;

    /// Embeds the graphs once. The result borrows them and this model.
    [[nodiscard]] detail::Measure against(std::span<const LabelledGraph> graphs) const;

private:
    void require_connected() const;

    static std::vector<float> times(const std::vector<float>& row, const detail::Linear<float>& layer);

    static double between(const std::vector<float>& a, const std::vector<float>& b);
};

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/explain/detail/learned_distance.ipp>
#endif
