#include <meander/explain/detail/alignment_tracker.hpp>
#include <meander/explain/detail/candidates.hpp>
#include <meander/explain/edit_distance.hpp>
#include <meander/explain/edits.hpp>
#include <meander/graph/components.hpp>

#include "support/labelled.hpp"

namespace {

/// Tries every mapping, also those that remove a node and add another.
int edits_by_brute_force(const LabelledGraph& a, const LabelledGraph& b, std::vector<Node> mapping = {}) {
    if (std::ssize(mapping) == a.size()) return static_cast<int>(edit_script(a, b, mapping).size());
    int least = a.elements() + b.elements();
    mapping.push_back(-1);
    for (Node v = -1; v < b.size(); ++v) {
        if (v >= 0 && std::find(mapping.begin(), mapping.end() - 1, v) != mapping.end() - 1) continue;
        mapping.back() = v;
        least = std::min(least, edits_by_brute_force(a, b, mapping));
    }
    return least;
}

Index component_count(const LabelledGraph& graph) {
    return connected_components(
               Graph(NodeNames::numbered(graph.size()), {.pairs = graph.edges()}, Direction::undirected, 1))
        .count();
}

}  // namespace

TEST_CASE("edit distance lies between its bounds, and is exact on small graphs") {
    Random random(1);
    for (int trial = 0; trial < 40; ++trial) {
        const LabelledGraph a = random_labelled(1 + random.below(5), trial % 5, 3, random, 1 + trial % 3);
        const LabelledGraph b =
            random_labelled(1 + random.below(5), trial % 3, 3, random, trial % 4 == 0 ? 300 : 1 + trial % 2);
        const int truth = edits_by_brute_force(a, b);
        const Alignment hasty = EditDistance{.rounds = 1, .exact_nodes = 0}.align(a, b);
        const Alignment exact = EditDistance{.rounds = 1}.align(a, b);
        CHECK((hasty.lower_bound <= truth && truth <= hasty.edits));
        CHECK((exact.edits == truth && exact.lower_bound == truth));
        for (const Alignment& alignment : {hasty, exact}) {
            const std::vector<Edit> script = edit_script(a, b, alignment.mapping);
            CHECK(std::ssize(script) == alignment.edits);
            CHECK(detail::isomorphic(apply_edits(a, script), b));
        }
    }
    CHECK(EditDistance().align({}, LabelledGraph({1, 2}, {{0, 1}})).edits == 3);
}

TEST_CASE("a renumbered graph is aligned to within the edits that were made") {
    Random random(2);
    for (int trial = 0; trial < 10; ++trial) {
        const LabelledGraph a = random_labelled(30, 3, 3, random);
        const LabelledGraph b = moved(moved(a, {Move::Kind::relabel, 4, -1, 9}), {Move::Kind::add_leaf, 20, -1, 9});
        CHECK(EditDistance().align(a, renumbered(b, random.permutation(31))).edits == 3);
    }
}

TEST_CASE("a changed bond is one edit, and makes another graph") {
    const LabelledGraph single({0, 1, 0}, {{0, 1}, {1, 2}});
    const LabelledGraph doubled({0, 1, 0}, {{0, 1}, {1, 2}}, {0, 2});
    CHECK(EditDistance().align(single, doubled).edits == 1);
    CHECK(!detail::isomorphic(single, doubled));
    CHECK(detail::isomorphic(doubled, renumbered(doubled, {2, 1, 0})));
    CHECK_ERROR(InvalidInput, "both the labels", LabelledGraph({0, 0}, {{0, 1}, {1, 0}}, {1, 2}));
}

TEST_CASE("a script that does not fit is refused") {
    const LabelledGraph pair({0, 0}, {{0, 1}});
    for (const Edit edit : {Edit{Edit::Kind::remove_node, 0},
                            {Edit::Kind::add_edge, 1, 0},
                            {Edit::Kind::add_node, 5},
                            {Edit::Kind::relabel, 2}})
        CHECK_ERROR(InvalidInput, "does not fit", apply_edits(pair, std::vector{edit}));
    CHECK_ERROR(InvalidInput, "repeated", edit_script(pair, pair, std::vector{1, 1}));
}

TEST_CASE("the moves are those that split nothing, and their fingerprints need no graph") {
    Random random(3);
    for (int trial = 0; trial < 10; ++trial) {
        const LabelledGraph graph = random_labelled(9, trial, 2, random, 2);
        const std::vector<Move> moves = detail::moves_of(graph, std::vector{0, 1}, std::vector{0, 1}, random);
        const detail::NeighborFingerprints rough(graph);
        for (const Move& move : moves) {
            CHECK(component_count(moved(graph, move)) == 1);
            CHECK(rough(move) == detail::fingerprint(moved(graph, move), 1));
        }
        const auto removable = [&](NodePair edge) {
            return component_count(moved(graph, {Move::Kind::remove_edge, edge.source, edge.target})) == 1;
        };
        CHECK(std::ranges::count(moves, Move::Kind::remove_edge, &Move::kind) ==
              std::ranges::count_if(graph.edges(), removable));
        CHECK(std::ranges::count(moves, Move::Kind::add_edge, &Move::kind) == 36 - graph.edge_count());
    }
}

TEST_CASE("alignments carried along a walk stay proofs, and cost no more than their price") {
    Random random(4);
    std::vector<detail::PreparedGraph> inputs;
    for (const Node size : {3, 8, 14}) inputs.emplace_back(random_labelled(size, 2, 3, random, 2));
    const std::vector<Node> all = all_nodes(3);
    const std::vector<detail::Sketch> sketches(3);
    detail::AlignmentTracker tracker(random_labelled(8, 2, 3, random, 2), all, inputs, sketches, 0.1);
    tracker.survey([](Node) { return 1.0; }, 2, 0, false);
    for (int step = 0; step < 300; ++step) {
        std::vector<Move> moves = detail::moves_of(tracker.graph(), std::vector{0, 1, 2}, std::vector{0, 1}, random);
        random.shuffle(moves);
        const auto of_kind = std::ranges::find(moves, static_cast<Move::Kind>(random.below(Move::kinds)), &Move::kind);
        const Move move = of_kind == moves.end() ? moves[0] : *of_kind;
        Matrix<double> prices(3, 1);
        tracker.price({&move, 1}, all, prices);
        tracker.follow(move, moved(tracker.graph(), move), all);
        for (const Node k : all) {
            const auto edits = static_cast<double>(
                edit_script(inputs[k], tracker.graph(), tracker.proof(k).value_or(std::vector<Node>())).size());
            CHECK(tracker.distances()[k] == edits / (inputs[k].elements() + tracker.graph().elements()));
            CHECK(tracker.distances()[k] <= prices(k, 0));
        }
    }
}

TEST_CASE("the candidate table counts isomorphic graphs as one, and keeps the most visited") {
    Random random(5);
    const LabelledGraph favourite = random_labelled(12, 2, 3, random);
    detail::CandidateTable table(8, 2);
    for (int visit = 0; visit < 50; ++visit) {
        table.visit({.graph = renumbered(favourite, random.permutation(12)), .close = {0}});
        table.visit({.graph = random_labelled(12, 2, 3, random), .close = {1}});
    }
    CHECK(table.visits(favourite) == 50);
    CHECK(table.covering() == std::vector{1, 7});
}
