#include <meander/io/pairs.hpp>

#include "support/reading.hpp"

TEST_CASE("pairs keep their order and their repeats, and an unknown node names its line") {
    const NodeNames names = parse("a b\nb c\n").names();
    const std::vector<NodePair> expected{{2, 0}, {0, 1}, {2, 0}};
    CHECK(parse_pairs({"f", "c a 1\na b 0\nc a 1\n"}, names) == expected);
    CHECK(parse_pairs({"f", "label,target,source\r\nx,a,c\r\ny,b,a\r\nx,a,c\r\n"}, names) == expected);
    CHECK_ERROR(FileError, "line 3", parse_pairs({"f", "a b\n\nc zed\n"}, names));

    const NodeNames sides = parse("user,item\n1,1\n2,1\n").names();
    CHECK(parse_pairs({"f", "2 1\n"}, sides) == std::vector<NodePair>{{1, 2}});
    CHECK(parse_pairs({"f", "item,user\n1,2\n"}, sides) == std::vector<NodePair>{{1, 2}});
    CHECK_ERROR(FileError, "no item named '2'", parse_pairs({"f", "1 2\n"}, sides));
}
