/// Places a small graph's nodes so that distances on the page follow those in the graph, by stochastic descent on the
/// stress (Zheng, Pawar and Goodman, 2019).
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <tuple>
#include <vector>

#include <meander/core/random.hpp>
#include <meander/graph/labelled_graph.hpp>

namespace meander::detail {

using Point = std::complex<double>;

struct Spring {
    Node u;
    Node v;
    double length;
};

/// One for each pair. Components are held a little apart.
inline std::vector<Spring> springs_of(const LabelledGraph& graph) {
    std::vector<Spring> springs;
    for (Node u = 0; u < graph.size(); ++u) {
        std::vector<int> steps(graph.size(), -1);
        std::vector<Node> queue{u};
        steps[u] = 0;
        for (std::size_t k = 0; k < queue.size(); ++k) {
            for (const Node v : graph.neighbors(queue[k])) {
                if (steps[v] >= 0) continue;
                steps[v] = steps[queue[k]] + 1;
                queue.push_back(v);
            }
        }
        for (Node v = 0; v < u; ++v)
            springs.push_back({u, v, steps[v] < 0 ? 1 + std::sqrt(graph.size()) : std::pow(steps[v], 0.95)});
    }
    return springs;
}

/// Edges are about 1 long, and the longest extent is horizontal.
inline std::vector<Point> stress_layout(const LabelledGraph& graph) {
    constexpr int sweeps = 60;
    std::vector<Spring> springs = springs_of(graph);
    Random random(0);
    std::vector<Point> best;
    double least_stress = 0;
    for (int attempt = 0; attempt < (graph.size() <= 100 ? 8 : 1); ++attempt) {
        std::vector<Point> points(graph.size());
        for (Point& point : points) point = {random.uniform(), random.uniform()};
        double stress = 0;
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            const double step = 200 * std::pow(1e-4, static_cast<double>(sweep) / sweeps);
            random.shuffle(springs);
            stress = 0;
            for (const auto [u, v, length] : springs) {
                const Point apart = points[u] - points[v];
                const double distance = std::sqrt(std::norm(apart)) + 1e-9;
                const Point shift =
                    std::min(1.0, step / (length * length)) * (distance - length) / (2 * distance) * apart;
                points[u] -= shift;
                points[v] += shift;
                stress += std::pow(distance / length - 1, 2);
            }
        }
        if (attempt == 0 || stress < least_stress) std::tie(best, least_stress) = std::pair(points, stress);
    }
    Point moment = 0;
    for (const Spring& spring : springs)
        moment += (best[spring.u] - best[spring.v]) * (best[spring.u] - best[spring.v]);
    for (Point& point : best) point *= std::polar(1.0, -std::arg(moment) / 2);
    return best;
}

}  // namespace meander::detail
