#include <map>
#include <set>

#include <meander/core/random.hpp>
#include <meander/graph/injected.hpp>
#include <meander/graph/planted.hpp>
#include <meander/graph/text.hpp>

#include "support/test.hpp"

TEST_CASE("nested and unequal blocks have the densities asked for") {
    const NestedGraph nested = nested_blocks({2, 3, 50}, {0.02, 0.1, 0.5});
    std::array<double, 3> edges{};
    for (const auto [u, v] : nested.graph.edges().pairs)
        ++edges[std::ranges::count_if(nested.levels, [&](const auto& level) { return level[u] == level[v]; })];
    CHECK_NEAR(edges[0] / (150 * 150), 0.02, 0.004);
    CHECK_NEAR(edges[1] / (6 * 50 * 50), 0.1, 0.01);
    CHECK_NEAR(edges[2] / (3 * 50 * 49), 0.5, 0.03);
    CHECK(unequal_blocks({3, 5}, 1, 0).graph.edge_count() == 13);
    CHECK_ERROR(InvalidInput, "1.5", unequal_blocks({3}, 1.5, 0));
}

TEST_CASE("an LFR graph has its degree and its mixing") {
    const auto [graph, groups] = lfr_graph({.nodes = 2000, .mixing = 0.4});
    const std::vector<NodePair> pairs = graph.edges().pairs;
    const auto leaving =
        std::ranges::count_if(pairs, [&](NodePair pair) { return groups[pair.source] != groups[pair.target]; });
    CHECK_NEAR(static_cast<double>(pairs.size()) / 1000, 15, 0.7);
    CHECK_NEAR(static_cast<double>(leaving) / static_cast<double>(pairs.size()), 0.4, 0.02);
}

TEST_CASE("a text graph has the TF-IDF and the PMI of counting every window") {
    constexpr Index window = 4;
    Random random(2);
    std::vector<std::string> documents{"", "A, b!"};
    for (int d = 0; d < 12; ++d) {
        std::string& text = documents.emplace_back();
        for (int k = 0; k < d; ++k) text += concat(static_cast<char>('a' + random.below(9)), ' ');
    }
    double windows = 0;
    std::map<std::pair<std::string, std::string>, double> together;
    std::map<std::string, double> containing;
    for (const std::string& document : documents) {
        const std::vector<std::string> words = detail::words_of(document);
        for (const std::string& word : std::set(words.begin(), words.end())) ++containing[word];
        const Index width = std::min(window, std::ssize(words));
        for (Index first = 0; width > 0 && first + width <= std::ssize(words); ++first, ++windows) {
            const std::set<std::string> seen(words.begin() + first, words.begin() + first + width);
            for (const std::string& a : seen) {
                for (const std::string& b : seen) ++together[{a, b}];
            }
        }
    }
    const AttributedGraph text = text_graph(documents, {.window = window});
    const auto node = [&](const std::string& word) { return text.graph.names().at("word:" + word); };
    for (const auto& [words, count] : together) {
        const auto& [a, b] = words;
        const double pmi = std::log(count * windows / (together.at({a, a}) * together.at({b, b})));
        CHECK_NEAR(text.graph.weight(node(a), node(b)), a == b ? 0 : std::max(pmi, 0.0), 1e-9);
    }
    CHECK_NEAR(text.graph.weight(1, node("a")), std::log(14 / containing["a"]), 1e-12);
    CHECK((text.graph.neighbors(0).empty() && text.features.columns(0).empty()));
    CHECK(detail::words_of("Don't  STOP-caf\xc3\xa9") == std::vector<std::string>{"don't", "stop", "caf\xc3\xa9"});
    CHECK_ERROR(InvalidInput, "no words", text_graph(std::vector<std::string>{"", "?"}));
}

TEST_CASE("injected anomalies are dense groups with far features") {
    const Graph path = path_graph(100);
    const Eigen::MatrixXd position = Eigen::VectorXd::LinSpaced(100, 1, 100);
    const InjectedGraph injected = inject_anomalies(path, position, {.groups = {{2, 1}, {1, 6}}, .density = 1});
    CHECK(std::ranges::count(injected.sizes, 6) == 6);
    for (Node u = 0; u < 100; ++u) {
        const double shift = std::abs(injected.features.values(u)[0] - position(u));
        CHECK((injected.groups[u] < 0 ? shift == 0 : shift > 40));
        CHECK((injected.graph.neighbors(u).size() >= 5) == (injected.sizes[u] == 6));
    }
    CHECK_ERROR(InvalidInput, "no room", inject_anomalies(path, position));
}
