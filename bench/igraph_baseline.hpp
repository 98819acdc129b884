/// igraph's community detection, as a baseline.
#pragma once

#include <vector>

#include <igraph.h>

#include <meander/graph/graph.hpp>

namespace bench {

class Igraph {
public:
    explicit Igraph(const meander::Graph& graph) : degrees_(graph.size()) {
        const meander::EdgeList edges = graph.edges();
        std::vector<igraph_integer_t> ends;
        for (meander::Index e = 0; e < edges.size(); ++e) {
            const auto [u, v] = edges.pairs[e];
            if (u == v) continue;
            ends.insert(ends.end(), {u, v});
            if (graph.weighted()) weights_.push_back(edges.weights[e]);
            degrees_[u] += edges.weights[e];
            degrees_[v] += edges.weights[e];
            volume_ += 2 * edges.weights[e];
        }
        igraph_vector_int_t view{};
        igraph_create(&graph_, igraph_vector_int_view(&view, ends.data(), std::ssize(ends)), graph.size(), false);
        igraph_vector_int_init(&groups_, 0);
        igraph_rng_seed(igraph_rng_default(), 1);
    }
    Igraph(const Igraph&) = delete;
    Igraph& operator=(const Igraph&) = delete;
    ~Igraph() {
        igraph_vector_int_destroy(&groups_);
        igraph_destroy(&graph_);
    }

    /// Two iterations, its usual setting.
    std::vector<meander::Node> leiden(double* modularity = nullptr) {
        igraph_vector_t degrees{};
        igraph_integer_t count = 0;
        igraph_community_leiden(&graph_, weights(), igraph_vector_view(&degrees, degrees_.data(), std::ssize(degrees_)),
                                1 / volume_, 0.01, false, 2, &groups_, &count, modularity);
        return {groups_.stor_begin, groups_.end};
    }

    /// The two-level map equation, the best of three trials.
    std::vector<meander::Node> infomap() {
        double length = 0;
        igraph_community_infomap(&graph_, weights(), nullptr, 3, &groups_, &length);
        return {groups_.stor_begin, groups_.end};
    }

private:
    const igraph_vector_t* weights() {
        return weights_.empty() ? nullptr : igraph_vector_view(&weight_view_, weights_.data(), std::ssize(weights_));
    }

    igraph_t graph_{};
    igraph_vector_int_t groups_{};
    igraph_vector_t weight_view_{};
    std::vector<double> weights_;
    std::vector<double> degrees_;
    double volume_ = 0;
};

}  // namespace bench
