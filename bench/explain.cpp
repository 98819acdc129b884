/// What an explanation spends its time on, for graphs the size of a drug molecule.
#include <meander/explain/detail/problem.hpp>
#include <meander/explain/explain.hpp>
#include <meander/substructure/gcn_training.hpp>

#include "support.hpp"

namespace {

using namespace meander;

/// Eight random moves from one chain with three rings, so that any two are about a budget apart.
GraphSet related_molecules() {
    Random random(1);
    std::vector<NodePair> bonds{{0, 5}, {9, 14}, {20, 25}};
    for (Node atom = 1; atom < 30; ++atom) bonds.push_back({atom - 1, atom});
    GraphSet set;
    for (int count = 0; count < 200; ++count) {
        LabelledGraph graph(std::vector<Label>(30), bonds);
        for (int step = 0; step < 8; ++step) {
            const std::vector<Move> moves = detail::moves_of(graph, std::vector{0, 1, 2, 3}, std::vector{0}, random);
            graph =
                moved(graph, moves[detail::draw_stratified(detail::balanced_by_kind(moves), 1, random).positions[0]]);
        }
        set.graphs.push_back(graph);
        set.classes.push_back(std::ranges::count(graph.labels(), 3) > 1 ? 1 : 0);
    }
    return set;
}

/// The same network in plain dense Eigen.
double dense_gcn(const GcnModel<float>& model, const LabelledGraph& graph) {
    Eigen::MatrixXf mixing = Eigen::MatrixXf::Identity(graph.size(), graph.size());
    for (const auto [u, v] : graph.edges()) mixing(u, v) = mixing(v, u) = 1;
    const Eigen::VectorXf scales = mixing.rowwise().sum().cwiseSqrt().cwiseInverse();
    mixing = scales.asDiagonal() * mixing * scales.asDiagonal();
    Eigen::MatrixXf hidden = Eigen::MatrixXf::Zero(graph.size(), std::ssize(model.node_labels));
    for (Node u = 0; u < graph.size(); ++u) hidden(u, graph.label(u)) = 1;
    for (std::size_t l = 0; l < model.norms.size(); ++l) {
        hidden = mixing * (hidden * model.convolutions[l].weight.value);
        for (Index j = 0; j < hidden.cols(); ++j) {
            const auto [gain, shift] = model.norms[l].affine(model.norms[l].running, j);
            hidden.col(j) = (hidden.col(j).array() * static_cast<float>(gain) + static_cast<float>(shift)).max(0);
        }
    }
    const Eigen::RowVectorXf logits = hidden.colwise().maxCoeff() * model.output.weight.value + model.output.bias.value;
    return 1 / (1 + std::exp(logits[0] - logits[1]));
}

void gcn_inference(benchmark::State& state, const Graph& /*none*/) {
    const GraphSet set = related_molecules();
    const GcnModel<float> model = train_gcn(set, {.epochs = 5}).model;
    const GcnClassifier classifier(model, 1);
    Eigen::VectorXd ours(set.graphs.size());
    Eigen::VectorXd theirs(set.graphs.size());
    const double seconds =
        bench::measure(state, 20, [&] { std::ranges::transform(set.graphs, ours.data(), std::cref(classifier)); });
    const auto dense = [&](const LabelledGraph& graph) { return dense_gcn(model, graph); };
    state.counters["x_dense"] =
        bench::best_seconds(20, [&] { std::ranges::transform(set.graphs, theirs.data(), dense); }) / seconds;
    state.counters["us_per_graph"] = 1e6 * seconds / static_cast<double>(ours.size());
    bench::verify(state, ours.isApprox(theirs, 1e-4), "probabilities");
}

/// The usual way to align: simulated annealing on swaps of two nodes' partners.
int edits_by_swaps(const LabelledGraph& first, const LabelledGraph& second, int swaps) {
    const detail::PreparedGraph a(first.size() <= second.size() ? first : second);
    const detail::PreparedGraph b(first.size() <= second.size() ? second : first);
    detail::Matching matching(a, b);
    for (Node u = 0; u < a.size(); ++u) matching.pair(a, b, u, u);
    const auto exchange = [&](Node u, Node v) {
        const Node other = matching.backward[v];
        const Node old = matching.forward[u];
        matching.release(a, b, u);
        matching.release(a, b, other);
        matching.pair(a, b, u, v);
        if (other >= 0 && other != u) matching.pair(a, b, other, old);
        return old;
    };
    Random random(1);
    for (int swap = 0; swap < swaps; ++swap) {
        const int before = matching.saved;
        const Node u = random.below(a.size());
        const Node old = exchange(u, random.below(b.size()));
        if (before - matching.saved > (0.2 + 0.5 * (swaps - swap) / swaps) * -std::log(1 - random.uniform()))
            exchange(u, old);
    }
    return matching.edits(a, b);
}

void alignment(benchmark::State& state, const Graph& /*none*/) {
    constexpr int pairs = 40;
    const std::vector<LabelledGraph> graphs = related_molecules().graphs;
    double ours = 0;
    double theirs = 0;
    const double seconds = bench::measure(state, 1, [&] {
        for (int k = 0; k < pairs; ++k) ours += EditDistance{.rounds = 100}.align(graphs[k], graphs[k + pairs]).edits;
    });
    const double baseline = bench::best_seconds(1, [&] {
        for (int k = 0; k < pairs; ++k) theirs += edits_by_swaps(graphs[k], graphs[k + pairs], 100'000);
    });
    state.counters["us_per_pair"] = 1e6 * seconds / pairs;
    state.counters["x_swaps"] = baseline / seconds;
    state.counters["edits"] = ours / pairs;
    state.counters["edits_by_swaps"] = theirs / pairs;
    bench::verify(state, ours <= theirs, "longer scripts than the baseline's");
}

/// Beside classifying every neighbour, which is only a part of the step as published.
void walk_step(benchmark::State& state, const Graph& /*none*/) {
    constexpr Index steps = 20'000;
    const GraphSet set = related_molecules();
    const GcnClassifier classifier(train_gcn(set, {.epochs = 30}).model, 1);
    Explanation found;
    const double seconds = bench::measure(state, 1, [&] {
        found = explain(set.graphs, classifier, {.size = 1, .walk = {.steps = steps}, .rounds = 0, .threads = 1});
    });
    Random random(1);
    const double baseline = bench::best_seconds(5, [&] {
        for (const Move& move :
             detail::moves_of(set.graphs[0], labels_in({set.graphs.data(), 8}), std::vector{0}, random))
            benchmark::DoNotOptimize(classifier(moved(set.graphs[0], move)));
    });
    state.counters["us_per_step"] = 1e6 * seconds / steps;
    state.counters["x_all_neighbors"] = baseline * steps / seconds;
    bench::verify(state, found.coverage > 0, "no coverage");
}

const bench::Suite explain_suite([] {
    bench::add("explain_classifier", {"none"}, gcn_inference);
    bench::add("explain_alignment", {"none"}, alignment);
    bench::add("explain_walk_step", {"none"}, walk_step);
});

}  // namespace
