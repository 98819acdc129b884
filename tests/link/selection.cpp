#include <meander/link/detail/push.hpp>

#include "support/test.hpp"

TEST_CASE("keeping the largest equals sorting, with ties, and also where the sample misleads") {
    const Index size = GENERATE(100, 256, 257, 6400);
    const Index count = GENERATE(1, 40, 200);
    const int levels = GENERATE(1, 5, 1'000'000);
    const bool misleading = GENERATE(false, true);
    Random random(1);
    std::vector<std::pair<float, Node>> items;
    for (Node k = 0; k < size; ++k)
        items.emplace_back(misleading && k % 100 == 0 ? levels + k : random.below(levels), k);
    std::vector<std::pair<float, Node>> expected = items;
    std::ranges::sort(expected, std::greater());
    expected.resize(std::min(size, count));
    detail::keep_largest(items, count);
    std::ranges::sort(items, std::greater());
    CHECK(items == expected);
}

TEST_CASE("adding to a list of nodes equals adding to each in turn") {
    detail::SparseRow together(50);
    detail::SparseRow singly(50);
    Random random(1);
    for (int round = 1; round < 40; ++round) {
        std::vector<Node> nodes(random.below(60));
        for (Node& node : nodes) singly.add(node = random.below(50), round);
        together.add_each(nodes, [&](Index) { return round; });
        REQUIRE(std::ranges::equal(together.nodes(), singly.nodes()));
        REQUIRE(std::ranges::equal(together.values(), singly.values()));
        if (round % 3 != 0) continue;
        together.clear();
        singly.clear();
    }
}
