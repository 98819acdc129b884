/// Vectors for nodes that arrived after an embedding was made.
#pragma once

#include <algorithm>
#include <vector>

#include <meander/embed/detail/tamed_graph.hpp>
#include <meander/embed/extend.hpp>
#include <meander/embed/multiscale.hpp>
#include <meander/graph/transform.hpp>
#include <meander/similarity/similarity.hpp>
#include <meander/walk/signed.hpp>

namespace meander {
namespace detail {

template <Real Scalar>
[[nodiscard]] Embedding<Scalar> fold_into_multiscale(const Embedding<Scalar>& embedding, const NodeNames& old_names,
                                                     const Graph& graph, const NodeNames& names, int threads) {
    require(!graph.directed(), "use extend to grow the multiscale embedding of a directed graph");
    const Graph named = graph.names() == names ? graph : Graph(names, graph.edges(), graph.direction(), threads);
    const ExtendedEmbedding<Scalar> extended = extend<Scalar>({old_names, embedding.vectors}, named, threads);
    return {.vectors = rows_by_name(extended.vectors, extended.names, names),
            .values = embedding.values,
            .scale = embedding.scale,
            .method = embedding.method,
            .steps = embedding.steps,
            .prominence = prominence_of(signed_walk(tamed(graph, threads))),
            .names = names};
}

}  // namespace detail

/// Extends a factorization of the nodes `old_names` to a grown graph with the nodes `names`, given the same similarity
/// on that graph. Old nodes keep their vectors; a new node's is the projection of its row of the similarity, which
/// costs one such row. A multiscale embedding grows as by extend, on the similarity's graph.
template <Real Scalar, Similarity S>
[[nodiscard]] Embedding<Scalar> fold_in(const Embedding<Scalar>& embedding, const NodeNames& old_names,
                                        const S& similarity, const NodeNames& names, int threads = 0) {
    static_assert(S::symmetric || TransposableOperator<S>,
                  "folding into a directed embedding needs a similarity that is an operator");
    detail::require_valid(embedding);
    detail::require(embedding.values.size() == embedding.vectors.cols(),
                    "folding in needs a factorization with its values");
    detail::require(similarity.size() == names.size(), "the similarity has ", similarity.size(),
                    " nodes, but there are ", names.size(), " names");
    detail::require(S::symmetric == (embedding.targets.size() == 0),
                    "the embedding and the similarity must both be directed, or neither");
    std::vector<Node> fresh = all_nodes(names.size());
    std::erase_if(fresh, [&](Node node) { return old_names.match(names, node).has_value(); });
    detail::require(std::ssize(fresh) < names.size(), "the graph has none of the embedding's nodes");
    if (embedding.method == EmbedMethod::multiscale) {
        const Graph* const graph = detail::graph_under(similarity);
        detail::require(graph != nullptr,
                        "a multiscale embedding grows along edges, which this similarity lacks; use extend");
        return detail::fold_into_multiscale(embedding, old_names, *graph, names, threads);
    }

    Workspace workspace(threads);
    // R X = X diag(values), for the eigenvectors' rows that exist; the same product defines the missing ones.
    const auto place = [&](Matrix<Scalar>& vectors, Node node, const auto* product) {
        for (Index k = 0; k < vectors.cols(); ++k) {
            vectors(node, k) = embedding.values[k] != 0 ? static_cast<Scalar>(product[k] / embedding.values[k]) : 0;
        }
    };
    Embedding<Scalar> grown = embedding;
    const Matrix<Scalar> sources = rows_by_name(embedding.vectors, old_names, names);
    grown.vectors = sources;
    grown.names = names;
    if constexpr (S::symmetric) {
        detail::for_each_row_block<Scalar>(
            similarity, fresh, workspace, [&](Index first, View<Scalar> rows, Workspace& local) {
                const Matrix<double> products = detail::cross_product<Scalar>(rows, sources, local);
                for (Index j = 0; j < rows.cols(); ++j) place(grown.vectors, fresh[first + j], view(products).row(j));
            });
    } else {
        grown.targets = rows_by_name(embedding.targets, old_names, names);
        const detail::Scratch<Scalar> products(workspace, sources.rows(), sources.cols());
        similarity.apply(grown.targets, products, workspace);
        for (const Node node : fresh) place(grown.vectors, node, products.row(node));
        similarity.apply_transpose(sources, products, workspace);
        for (const Node node : fresh) place(grown.targets, node, products.row(node));
    }
    return grown;
}

}  // namespace meander
