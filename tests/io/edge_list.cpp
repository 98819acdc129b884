#include <meander/graph/block_model.hpp>
#include <meander/io/edge_list.hpp>
#include <meander/io/read_graph.hpp>

#include "support/reading.hpp"

TEST_CASE("an edge list gives the same graph however it was saved") {
    for (const std::string form : {
             "A B 0.5\nB C 2\nC A 3\n",
             "  A   B\t0.5  \nB C 2 # note\nC A 3",
             "A\tB\t0.5\r\nB\tC\t2\r\n\r\nC\tA\t3\r\n",
             "A\tB\t0,5\nB\tC\t2\nC A 3\n",
             "A B 0,5\nB C 2,0\nC A 3,0\n",
             "A,B,0.5\rB,C,2\rC,A,3\r",
             "A, B, 5e-1, x\nB, C, +2, y\n,,\nC, A, 3.0, z\n",
             "A;B;0,5\nB;C;2\nC;A;3\n",
             "\xef\xbb\xbf\"A\",\"B\",\"0.5\"\n\"B\",\"C\",\"2\"\n\"C\",\"A\",\"3\"\n",
             "# it's a \"comment, too\n% another; one\nA B 0.5\nB C 2\n#\nC A 3\n",
             "SOURCE,Target,weight\nA,B,0.5\nB,C,2\nC,A,3\n",
             "left right passengers\nA B 0.5\nB C 2\nC A 3\n",
             "Routes of 2024,,\n,,\nfrom,to,w\nA,B,0.5\nB,C,2\nC,A,3\n",
             "My small graph\n\nsource target weight\nA B 0.5\nB C 2\nC A 3\n",
             "sep=;\nnode1;node2;weight\nA;B;0,5\nB;C;2\nC;A;3\n",
             ",source,target,weight\n0,A,B,0.5\n1,B,C,2\n2,C,A,3\n",
             "\"from\" \"to\" \"weight\"\n\"1\" A B 0.5\n\"2\" B C 2\n\"3\" C A 3\n",
             "Id,Weight,Target,Source,Type\n1,0.5,B,A,x\n2,2,C,B,x\n3,3,A,C,x\n",
             "source,target,time,rating\nA,B,9,0.5\nB,C,9,2\nC,A,9,3\n",
             "A B {'color': 'red', 'weight': 0.5}\nB C {'weight': 2, 'k': 1}\nC A {'weight': np.int64(3), 'k': 1}\n",
             "C A 1\nA B 0.5\nB A 0.5\nB C 1\nC B 3\nC A 2\nA C 0\n",
         }) {
        for (const auto& [a, b, c] : {std::array{"1", "2", "30"}, std::array{"ann", "bob", "zo\xc3\xab"}}) {
            std::string text;
            for (const char letter : form) {
                const bool in_word = !text.empty() && std::isalpha(static_cast<unsigned char>(text.back())) != 0;
                text += in_word         ? std::string(1, letter)
                        : letter == 'A' ? a
                        : letter == 'B' ? b
                        : letter == 'C' ? c
                                        : std::string(1, letter);
            }
            CAPTURE(text);
            CHECK(edges_of(text) == concat(a, '-', b, ":0.5 ", a, '-', c, ":3 ", b, '-', c, ":2 "));
        }
    }
}

TEST_CASE("names are kept as bytes") {
    CHECK(edges_of("007 7\n7 99999999999\n-1 7\n") == "7-007:1 7-99999999999:1 7--1:1 ");
    CHECK(edges_of("New York,Los Angeles\nLos Angeles,\"Washington, \"\"DC\"\"\"\n") ==
          "Los Angeles-New York:1 Los Angeles-Washington, \"DC\":1 ");
    CHECK(edges_of("u v\nv w\n") == "u-v:1 v-w:1 ");
    CHECK(edges_of("node1 node2\nnode3 node4\n") == "node1-node2:1 node3-node4:1 ");
    CHECK(edges_of("a b\n1 2\n2 a\n") == "1-2:1 2-a:1 a-b:1 ");
    CHECK(edges_of("#x #y\n#y z\n", {.table = {.comments = false}}) == "#x-#y:1 #y-z:1 ");
}

TEST_CASE("weights follow the header and the options") {
    CHECK(edges_of("1 2\n2 1\n1 2\n3 3\n") == "1-2:1 3-3:1 ");
    CHECK(edges_of("Year,2020\nsource,target\na,b\nb,c\n") == "a-b:1 b-c:1 ");
    CHECK(edges_of("id,user,friend\n1,a,b\n2,b,c\n") == "a-b:1 b-c:1 ");
    CHECK(edges_of("0,1,2\na,b,3\nb,c,4\n") == "a-b:3 b-c:4 ");
    CHECK(edges_of("1 2\t5\n2 3\t6\n") == "1-2:5 2-3:6 ");
    CHECK(edges_of("source,target,timestamp\n1,2,99\n") == "1-2:1 ");
    CHECK(edges_of("source,target,colour\n1,2,red\n") == "1-2:1 ");
    CHECK(edges_of("1 2 x\n2 3 y\n", {.unweighted = true}) == "1-2:1 2-3:1 ");
    CHECK(edges_of("1 2 3 4\n", {.weight_column = "4"}) == "1-2:4 ");
    CHECK(edges_of("from,to,a,km\n1,2,3,4\n", {.weight_column = "KM"}) == "1-2:4 ");
    CHECK(edges_of("2 1 3\n1 2 5\n2 1 1\n", {.direction = Direction::directed}) == "1>2:5 2>1:4 ");
    const GraphFile file = parse_graph({"f", "1 2 1\n2 1 1\n3 4 0\n"});
    CHECK(file.graph.size() == 4);
    CHECK(file.merged_rows() == 1);
    CHECK(file.zero_rows == 1);
}

TEST_CASE("a bad or ambiguous edge list gets the cause and the line") {
    for (const auto& [text, message] :
         std::vector<std::pair<std::string, std::string>>{{"", "no edges"},
                                                          {"# nothing\nsource,target\n", "no edges"},
                                                          {"1 2 1\r\n\r\n2 3 nan\r\n", "line 3: the weight 'nan'"},
                                                          {"1 2 inf\n2 3 1\n", "line 1: the weight 'inf'"},
                                                          {"1 2 heavy\n2 3 1\n", "line 1: the weight 'heavy'"},
                                                          {"a b heavy\nb c 1\n", "line 1: the weight 'heavy'"},
                                                          {"x y NA\na b 1\nb c 1\n", "line 1: the weight 'NA'"},
                                                          {"A1 B1\nA2 B2\n1 2\n2 3\n3 4\n", "`header = false`"},
                                                          {"1 2 1\n2 3 1e999\n", "line 2"},
                                                          {"1 2 1\n2 3\n", "line 2: the weight is missing"},
                                                          {"1 2\n2 3 5\n", "line 2: this row has 3 fields"},
                                                          {"1,2\n2,3\n4\n", "line 3: an edge needs two nodes"},
                                                          {"1\t2\t1,234\n", "'1,234'"},

                                                          {"a,b\nb,\"c\n", "line 2: a quotation mark"},
                                                          {std::string("\xff\xfe"
                                                                       "1\0 \0"
                                                                       "2\0",
                                                                       8),
                                                           "UTF-16"},
                                                          {"\x1f\x8b\x08", "gzip"},
                                                          {"a #x\n#x b\n", "`comments = false`"},
                                                          {"source target\na source\n", "`header = false`"},
                                                          {"wer wem\na b\nb c\nc d\nd e\ne f\n", "`header = false`"}}) {
        CHECK_ERROR(FileError, message, parse(text));
    }
    CHECK_ERROR(FileError, "no column '9'", parse("1 2 3\n", {.weight_column = "9"}));
    CHECK_ERROR(FileError, "cannot read no/such/file", read_graph("no/such/file"));
}

TEST_CASE("a written graph reads back, in pieces too, with its isolated nodes") {
    const TemporaryFolder folder;
    const Graph numbered = random_graph(30'000, 30'000, 3, 1);
    std::vector<std::string> names{"=1+1",       "'=x",  "#tag",        "a b", " lead",
                                   "semi;colon", "q\"q", "line\nbreak", "-5",  "{x"};
    const bool awkward = GENERATE(false, true);
    if (!awkward) names.clear();
    while (std::ssize(names) < numbered.size()) names.push_back(concat(names.size() % 2 == 0 ? "" : "n", names.size()));
    std::sort(names.begin(), names.end(), detail::name_precedes);
    const Graph graph(names, numbered.edges());
    for (const std::string name : {"g.txt", "g.csv", "g.tsv"}) {
        OutputFile file(folder / name);
        Workspace workspace(3);
        write_edge_list(file, graph, true, workspace);
        file.commit();
        CHECK(same_graph(read_graph(folder / name, {.threads = 1}), graph));
        CHECK(same_graph(read_graph(folder / name, {.threads = 8}), graph));
    }
}

TEST_CASE("Matrix Market files are graphs too") {
    const std::string banner = "%%MatrixMarket matrix ";
    CHECK(edges_of(banner + "coordinate real symmetric\n% c\n4 4 2\n2 1 1.5\n3 3 2\n") == "0-1:1.5 2-2:2 3 ");
    CHECK(edges_of(banner + "Coordinate Pattern General\r\n2 2 2\r\n1 2\r\n2 1\r\n") == "0-1:1 ");
    CHECK(edges_of(banner + "array integer symmetric\n2 2\n0\n3\n4\n") == "0-1:3 1-1:4 ");
    CHECK(edges_of(banner + "array real general\n2 2\n0\n3\n0\n0\n", {.direction = Direction::directed}) == "1>0:3 ");
    CHECK(edges_of(banner + "coordinate pattern symmetric\n2 2 1\n2 1\n", {.direction = Direction::directed}) ==
          "0>1:1 1>0:1 ");
    CHECK(parse(banner + "coordinate pattern general\n5 5 0\n").size() == 5);
    CHECK_ERROR(FileError, "declares 2 entries, but holds 1",
                parse(banner + "coordinate pattern general\n2 2 2\n1 2\n"));
    CHECK_ERROR(FileError, "line 3: entry (0, 1)", parse(banner + "coordinate pattern general\n2 2 1\n0 1\n"));
    CHECK_ERROR(FileError, "square", parse(banner + "coordinate pattern general\n2 3 0\n", {.bipartite = false}));
    CHECK_ERROR(FileError, "complex", parse(banner + "coordinate complex general\n2 2 0\n"));
    CHECK_ERROR(FileError, "limit", parse(banner + "coordinate real general\n1000000000000 1000000000000 1\n"));
}

TEST_CASE("what pandas and NumPy write by default is read rightly, or refused with its cause") {
    const EdgeList edges = block_model({.nodes = 40, .edges = 150}).graph.edges();
    const auto saved = [&](std::string text, FunctionRef<std::string(Index row, Node u, Node v)> line) {
        for (Index e = 0; e < edges.size(); ++e) text += line(e, edges.pairs[e].source, edges.pairs[e].target) + '\n';
        return text;
    };
    const std::string plain = edges_of(saved("", [](Index, Node u, Node v) { return concat(u, ' ', v); }));
    const auto indexed = [](Index row, Node u, Node v) { return concat(row, ' ', u, ' ', v); };
    CHECK(edges_of(saved(" source target\n", indexed)) == plain);
    CHECK(edges_of(saved("0,1,2\n", [](Index, Node u, Node v) { return concat(u, ',', v, ",1.0"); })) == plain);
    CHECK_ERROR(FileError, "counts the rows", parse(saved("", indexed)));
    CHECK(parse(saved("", indexed), {.weight_column = "3"}).size() == edges.size());
    CHECK(parse(saved("", [](Index row, Node, Node) {
              return concat(row, ' ', row / 2, ' ', 1 + row % 20);
          })).weighted());
    CHECK(same_graph(parse(saved("", [](Index, Node u, Node v) { return concat(u, ',', v, ".0"); })),
                     parse(saved("", [](Index, Node u, Node v) { return concat(u, ',', v); }))));
    CHECK(edges_of("1 1.0\n1.0 2.0\n", {.literal_ids = true}) == "1-1.0:1 1.0-2.0:1 ");
    CHECK(edges_of("1;2;0,5\n2;3;1.234\n") == "1-2:0.5 2-3:1234 ");
    CHECK_ERROR(FileError, "look like a matrix", parse("0 0 0 1 1 2 2 3 4 5\n1 2 3 2 4 5 6 7 8 9\n"));
    CHECK_ERROR(FileError, "JSON", parse("{\"nodes\": [1, 2],\n\"links\": []}\n"));
}
