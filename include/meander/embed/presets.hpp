/// Well-known methods, each one choice of walk, similarity and algorithm.
#pragma once

#include <meander/embed/factorize_pmi.hpp>
#include <meander/embed/sampling.hpp>
#include <meander/walk/node2vec.hpp>

namespace meander {

/// A window of ten steps, as in the papers.
inline constexpr MarkovTime<int> deepwalk_window{.time = 10, .average = true};

/// Perozzi, Al-Rfou and Skiena, KDD 2014, with negative sampling.
template <Real Scalar = float>
[[nodiscard]] Embedding<Scalar> deepwalk(const Graph& graph, SamplingOptions options = {}) {
    options.taper = true;
    return embed_by_sampling<Scalar>(pmi(standard_walk(graph), deepwalk_window), options);
}

/// Tang, Qu, Wang, Zhang, Yan and Mei, WWW 2015: pairs are edges.
template <Real Scalar = float>
[[nodiscard]] Embedding<Scalar> line(const Graph& graph, const SamplingOptions& options = {}) {
    return embed_by_sampling<Scalar>(pmi(standard_walk(graph), {.time = 1}), options);
}

/// Grover and Leskovec, KDD 2016. A directed graph gets vectors as sources and as targets.
template <Real Scalar = float>
[[nodiscard]] Embedding<Scalar> node2vec(const Graph& graph, Node2VecOptions bias, SamplingOptions options = {}) {
    options.taper = true;
    if (graph.directed())
        return embed_by_sampling<Scalar>(
            pmi(node2vec_walk(pagerank_walk(graph, {.threads = options.threads}), bias), deepwalk_window), options);
    return embed_by_sampling<Scalar>(pmi(node2vec_walk(graph, bias), deepwalk_window), options);
}

/// Qiu, Dong, Ma, Li, Wang and Tang, WSDM 2018. It takes singular vectors, so it selects by magnitude.
template <Real Scalar = float>
[[nodiscard]] Embedding<Scalar> netmf(const Graph& graph, FactorizeOptions options = {}) {
    options.select = Select::largest_magnitude;
    return factorize<Scalar>(pmi(standard_walk(graph), deepwalk_window, {.floor = PmiFloor::zero}), options);
}

}  // namespace meander
