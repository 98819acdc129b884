#include <meander/graph/builder.hpp>

#include "support/reading.hpp"

TEST_CASE("a built graph is that of a file with the same rows") {
    GraphBuilder friends;
    friends.add_edge("bo", 10);
    friends.add_edge(std::string("bo"), 9L);
    friends.add_edge(10U, "bo");
    friends.add_node("al");
    CHECK(same_graph(friends.build(), parse("bo 10\nbo 9\n10 bo\nal al 0\n")));

    GraphBuilder ratings("user", "item");
    ratings.add_edge(2, 1, 4.5);
    ratings.add_edge(1, 1, 3);
    CHECK(same_graph(ratings.build(), parse("user,item,rating\n2,1,4.5\n1,1,3\n")));
    CHECK_ERROR(InvalidInput, "no side 1", friends.add_node("x", 1));
}

TEST_CASE("a new node is named with its side among names that have theirs") {
    GraphBuilder later("user", "item");
    later.add_edge(7, 1);
    CHECK(appended_names(NodeNames({"user:1", "item:1"}), later.build().names())[2] == "user:7");
}
