#include <meander/io/labels.hpp>
#include <meander/io/svg.hpp>

#include "support/test.hpp"

TEST_CASE("labels are the same however they were saved") {
    const NodeNames names({"ann", "bob", "cy"});
    for (const std::string text :
         {"ann x\nann y\ncy y\n", "label,node\nx,ann\ny,ann\ny,cy\n", "ann x y\nbob\ncy y\ncy y\nzed q\n",
          "Node;Label\r\nann;y;x\r\nbob;\r\ncy;y\r\n", ",id,age,class\n0,ann,3,x\n1,ann,3,y\n2,cy,4,y\n"}) {
        CAPTURE(text);
        const Labels labels = parse_labels({"f", text}, names).labels;
        CHECK(labels.classes == NodeNames({"x", "y"}));
        CHECK(labels.of_node == std::vector<std::vector<Node>>{{0, 1}, {}, {1}});
    }
    CHECK(parse_labels({"f", "ann group\nbob x\n"}, names).labels.labelled_nodes().size() == 2);
    CHECK_ERROR(FileError, "matches no node: it has '1'", parse_labels({"f", "1 x\n"}, names));
    CHECK_ERROR(FileError, "no labels", parse_labels({"f", ""}, names));
}

TEST_CASE("names stay text in a chart") {
    const std::string svg =
        to_svg({.title = "<script>&",
                .series = {{.name = "z\xc3\xab\xff\x01", .points = {{1, 2, "</title>"}}, .dots = true}}});
    CHECK(svg.find("&lt;script&gt;&amp;") != std::string::npos);
    CHECK(svg.find("<title>&lt;/title&gt;</title>") != std::string::npos);
    CHECK(svg.find("z\xc3\xab\xef\xbf\xbd\xef\xbf\xbd<") != std::string::npos);
    CHECK_ERROR(InvalidInput, "nan", to_svg({.title = "", .series = {{.name = "", .points = {{NAN, 0}}}}}));
}

TEST_CASE("a label that may mark a gap is never guessed at") {
    using Marks = std::vector<std::string>;
    const auto groups = [](const std::string& text, const std::optional<Marks>& missing = {}) {
        return parse_labels({"labels", text}, NodeNames::numbered(4), {.missing = missing}).labels.groups();
    };
    CHECK(groups("0,a\n1,null\n2,nan\n3,#N/A\n") == std::vector{0, -1, -1, -1});
    CHECK(groups("0,7\n1,NA\n") == std::vector{0, -1, -1, -1});
    CHECK(groups("0,1\n1,1\n2,-1\n") == std::vector{0, 0, 1, -1});
    for (const std::string mark : {"NA", "-1"}) {
        for (const std::string other : {"EU", "Asia"}) {
            const std::string text = concat("0,", other, "\n1,", mark, '\n');
            CHECK_ERROR(FileError, "`missing = " + mark, groups(text));
            CHECK(groups(text, Marks{mark}) == std::vector{0, -1, -1, -1});
            CHECK(groups(text, Marks{})[1] >= 0);
        }
    }
    CHECK_ERROR(FileError, "`missing = -1", groups("0,0\n1,1\n2,-1\n"));
    CHECK(groups("0,0.0\n1,1.0\n2,-1.0\n3,nan\n", Marks{"-1"}) == std::vector{0, 1, -1, -1});
}

TEST_CASE("labels are the same with row numbers, unnamed columns, or a column for each class") {
    const NodeNames nodes = NodeNames::numbered(9);
    const auto read = [&](std::string text, FunctionRef<std::string(int row, int node)> line) {
        for (int row = 0; row < 9; ++row) text += line(row, 8 - row) + '\n';
        const Labels labels = parse_labels({"labels", text}, nodes).labels;
        CHECK(labels.classes == NodeNames::numbered(3));
        return labels.of_node;
    };
    const auto pair = [](int, int node) { return concat(node, ',', node % 3); };
    const auto numbered = [&](int row, int node) { return concat(row, ',', pair(row, node)); };
    const auto one_hot = [](int, int node) { return concat(node, std::array{",1,0,0", ",0,1,0", ",0,0,1"}[node % 3]); };
    const std::vector<std::vector<Node>> expected = read("", pair);
    CHECK(read("0,1\n", pair) == expected);
    CHECK(read("", numbered) == expected);
    CHECK(read(",0,1\n", numbered) == expected);
    CHECK(read("node,0,1,2\n", one_hot) == expected);
    CHECK(read("", one_hot) == expected);
}

TEST_CASE("the column of labels is found among others, or named") {
    const auto read = [](std::string text, std::string_view order, std::string_view column = {}) {
        for (int node = 0; node < 9; ++node) {
            text += '\n';
            for (const char kind : order) {
                text += kind == 'i'   ? concat(node)
                        : kind == 'n' ? concat("Person ", node)
                        : kind == 'c' ? concat(node % 3)
                                      : concat(kind);
            }
        }
        return parse_labels({"labels", text}, NodeNames::numbered(9), {}, column).labels.of_node;
    };
    const std::vector<std::vector<Node>> expected = read("node,label", "i,c");
    CHECK(read("class,node_id", "c,i") == expected);
    CHECK(read("Id,Label,timeset,party", "i,n,,c") == expected);
    CHECK(read("id,name,party", "i,n,c") == expected);
    CHECK_ERROR(FileError, "column 2 (note) or column 3 (party)", read("id,note,party", "i,x,c"));
    CHECK(read("id,note,party", "i,x,c", "Party") == expected);
    CHECK(read("", "i,x,c", "3") == expected);
    CHECK_ERROR(FileError, "no column 'side'", read("id,party", "i,c", "side"));
}

TEST_CASE("one class in two spellings is refused") {
    CHECK_ERROR(FileError, "1 and 1.0", parse_labels({"f", "0 1\n1 1.0\n2 2\n"}, NodeNames::numbered(3)));
}
