#include <meander/core/random.hpp>
#include <meander/graph/transform.hpp>
#include <meander/io/edge_list.hpp>
#include <meander/io/read_graph.hpp>

#include "support/reading.hpp"

namespace {

const ReadOptions outer_columns{.source_column = "1", .target_column = "3"};
const ReadOptions first_columns{.source_column = "1", .target_column = "2"};

std::string rows_of(Index count, FunctionRef<std::string(Index row, Random& random)> line) {
    Random random(1);
    std::string text;
    for (Index row = 0; row < count; ++row) text += line(row, random) + '\n';
    return text;
}

}  // namespace

TEST_CASE("a header's words find the nodes and the weights") {
    for (const std::string text : {
             "subject,predicate,object,weight\n7,likes,8,2\n8,likes,9,3\n",
             "entity1,rel,entity2,count\n7,1,8,2\n8,1,9,3\n",
             ":START_ID,since,:END_ID,:TYPE,score\n7,2001,8,KNOWS,2\n8,2002,9,KNOWS,3\n",
             "id,start,end,amount\n1,7,8,2\n2,8,9,3\n",
             "#Pair ID\tInteractor A\tInteractor B\tScore\n1\t7\t8\t2\n2\t8\t9\t3\n",
             "# made today\n# FromNodeId ToNodeId Time Weight\n7 8 99 2\n8 9 98 3\n",
             "protein1 protein2 fusion combined_score\n7 8 0 2\n8 9 5 3\n",
             "src_ip,src_port,dst_ip,dst_port,total_count\n7,1,8,443,2\n8,2,9,22,3\n",
             "airport1,airport2,flights\n7,8,2\n8,9,3\n",
             "user_id,friend_id,created_at,strength\n7,8,1600000000,2\n8,9,1600000001,3\n",
             "Unnamed: 0,a,b,weight\n0,7,8,2\n1,8,9,3\n",
         }) {
        CAPTURE(text);
        CHECK(edges_of(text) == "7-8:2 8-9:3 ");
    }
    for (const std::string third : {"created_at", "dport", "Year", "order_id", "edge_type"})
        CHECK(edges_of("src,dst," + third + "\n7,8,22\n8,9,23\n") == "7-8:1 8-9:1 ");
    CHECK(edges_of("wer,was,wem\na,x,b\nb,y,c\n", {.source_column = "wem", .target_column = "wer"}) == "a-b:1 b-c:1 ");
    CHECK(parse_graph({"f", "id,from,to,w\n1,2,3,4\n"}).layout.describe() ==
          "nodes in columns 2 (from) and 3 (to), weights in column 4 (w) (not read: id)");
}

TEST_CASE("a doubtful file is refused, and the option that the message names reads it") {
    struct Case {
        std::string text;
        std::string option;
        ReadOptions settled;
        std::string graph;
    };
    for (const auto& [text, option, settled, graph] : std::vector<Case>{
             {"a is b\nb is c\nc has d\n", "`target_column = 3`", outer_columns, "a-b:1 b-c:1 c-d:1 "},
             {"1 is 2\n2 is 3\n", "`target_column = 3`", outer_columns, "1-2:1 2-3:1 "},
             {"1 2 1082040961\n2 3 1082044561\n", "`unweighted`", {.unweighted = true}, "1-2:1 2-3:1 "},
             {"1 2 1600000000000\n", "`weight_column = 3`", {.weight_column = "3"}, "1-2:1.6e+12 "},
             {"1 2 1999\n2 3 2004\n", "`unweighted`", {.unweighted = true}, "1-2:1 2-3:1 "},
             {"a b 443\nb c 22\n", "`unweighted`", {.unweighted = true}, "a-b:1 b-c:1 "},
             {"from,to,vlan\na,b,12\n", "`unweighted`", {.unweighted = true}, "a-b:1 "},
             {"from,to,rating,count\na,b,1,2\n", "`weight_column", {.weight_column = "count"}, "a-b:2 "},
             {"from,to,amount\na,b,\nb,c,5\n", "`unweighted`", {.unweighted = true}, "a-b:1 b-c:1 "},
             {"from,to,calls\na,b,\nb,c,5\n", "`unweighted`", {.unweighted = true}, "a-b:1 b-c:1 "},
             {"who,whom,start,end\na,b,1,2\n", "`source_column`", first_columns, "a-b:1 "},
             {"4 3\n0 1\n1 2\n2 3\n", "`header = true`", {.table = {.header = true}}, "0-1:1 1-2:1 2-3:1 "},
             {"4 3\n0 1 5\n1 2 5\n2 3 5\n", "`header = true`", {.table = {.header = true}}, "0-1:5 1-2:5 2-3:5 "},
             {"2\n0 1\n1 2\n", "`header = true`", {.table = {.header = true}}, "0-1:1 1-2:1 "},
             {"a,b\n#x,a\n", "`comments = false`", {.table = {.comments = false}}, "#x-a:1 a-b:1 "},
             {"a,b\n#x,a\n", "`comments = true`", {.table = {.comments = true}}, "a-b:1 "},
             {"1 2 3 4\n2 3\n4\n",
              "`format = adjlist`",
              {.format = GraphFormat::adjacency_list},
              "1-2:1 1-3:1 1-4:1 2-3:1 "},
             {"a pp b c\nb pp d\n", "`format = sif`", {.format = GraphFormat::sif}, "a-b:1 a-c:1 b-d:1 "},
             {"1::1::5\n1::2::3\n",
              "`bipartite = true`",
              {.bipartite = true},
              "source:1-target:1:5 source:1-target:2:3 "},
             {"boss_id,clerk_id\n1,2\n2,3\n", "`bipartite = false`", {.bipartite = false}, "1-2:1 2-3:1 "}}) {
        CAPTURE(text);
        CHECK_ERROR(FileError, option, parse(text));
        CHECK(edges_of(text, settled) == graph);
    }
    CHECK(edges_of("99999,1e+05\n100000,7\n") == "7-100000:1 99999-100000:1 ");
    CHECK_ERROR(FileError, "one number", parse("99999,1e+05\n100000,x\n"));
}

TEST_CASE("dropping the weights does not turn other shapes into edge lists") {
    const auto triple = [](Index, Random& random) {
        return concat(random.below(900), ' ', random.below(12), ' ', random.below(900));
    };
    const auto nearest = [](Index row, Random& random) {
        return concat(row, ' ', random.below(50), ' ', random.below(50), ' ', random.below(50));
    };
    for (const bool unweighted : {false, true}) {
        CHECK_ERROR(FileError, "a relation", parse("a is b\nb is c\n", {.unweighted = unweighted}));
        CHECK_ERROR(FileError, "a relation", parse(rows_of(500, triple), {.unweighted = unweighted}));
        CHECK_ERROR(FileError, "hold spaces", parse("Ann Lee Bo {}\nBo Cy {}\n", {.unweighted = unweighted}));
        CHECK_ERROR(FileError, "adjlist", parse("1 2 3\n2 1 3 4\n3 1\n", {.unweighted = unweighted}));
        CHECK_ERROR(FileError, "adjlist", parse(rows_of(50, nearest), {.unweighted = unweighted}));
    }
}

TEST_CASE("rows that only resemble something else are edges") {
    CHECK(edges_of("sun moon\nhead tail\ncat dog\n") == "cat-dog:1 head-tail:1 moon-sun:1 ");
    CHECK(edges_of("a b\n#a c\nb c\n#9 b\n") == "a-b:1 b-c:1 ");
    CHECK(edges_of("d d 0\na b\ne e 0\n") == "a-b:1 d e ");
    CHECK(edges_of("a b 2\nd d 0\n", {.unweighted = true}) == "a-b:1 d ");
    CHECK(edges_of("1e+05 1\n1 2\n") == "1-2:1 1-100000:1 ");
    CHECK(edges_of("\"'=B\",\"=B\"\n\"=B\",\"c\"\n") == "'=B-=B:1 =B-c:1 ");
    CHECK(edges_of("std::map,std::pair\nstd::set,std::pair\n") == "std::map-std::pair:1 std::pair-std::set:1 ");
}

TEST_CASE("users and items with the same ids stay apart") {
    const std::string ratings = "userId,movieId,rating,timestamp\n1,1,5,9\n1,2,3,9\n2,1,4,9\n";
    const Graph graph = parse(ratings);
    CHECK(listed(graph) == "userId:1-movieId:1:5 userId:1-movieId:2:3 userId:2-movieId:1:4 ");
    CHECK((graph.names()[2] == "1" && graph.names().side_name(2) == "movieId"));
    CHECK(graph.names().at("movieId:2") == 3);
    CHECK_ERROR(InvalidInput, "write 'userId:1' or 'movieId:1'", graph.names().at("1"));
    CHECK(parse(ratings, {.bipartite = false}).size() == 2);
    CHECK(parse("% bip unweighted\n% 2 1 2\n1 1\n1 2\n").size() == 3);
    CHECK(edges_of("paper,author\np,ann\n") == "p-ann:1 ");
    CHECK(edges_of("%%MatrixMarket matrix coordinate real general\n1 2 1\n1 1 5\n") == "row:0-column:0:5 column:1 ");

    const auto rating = [](Index, Random& random) { return concat(random.below(60), ' ', random.below(100)); };
    CHECK_ERROR(FileError, "`bipartite = true`", parse(rows_of(2000, rating)));
    CHECK(parse(rows_of(2000, rating), {.bipartite = true}).size() == 160);

    const TemporaryFolder folder;
    const Graph grown = with_node(with_node(graph, "movieId:3", {}), "userId:3", {{"movieId:2", 7}});
    OutputFile file(folder / "g.txt");
    Workspace workspace;
    write_edge_list(file, grown, true, workspace);
    file.commit();
    CHECK(same_graph(read_graph(folder / "g.txt"),
                     with_names(grown, detail::merged_names(graph.names(), grown.names()))));
}

TEST_CASE("columns that are not the ends of edges are not taken for them") {
    CHECK_ERROR(FileError, "describe one node", parse("user_id,user_name,friend_id\n1,ann,2\n2,bo,3\n"));
    CHECK_ERROR(FileError, "looks like times", parse("1385982020 454 640\n1385982040 1 939\n"));
    CHECK_ERROR(FileError, "tuples", parse("(0, 1)\n(1, 2)\n"));
    CHECK_ERROR(FileError, "follows the nodes",
                parse("a x b 7\nb y c 9\n", {.source_column = "1", .target_column = "3"}));
    CHECK(parse("tripduration,start station id,end station id\n600,72,79\n", {.unweighted = true})
              .names()
              .contains("79"));
    CHECK_ERROR(FileError, "GraphML", parse_graph({"g.tgf", "1 a\n2 b\n#\n1 2\n"}));
    CHECK(parse("uid,iid\n1,1\n2,1\n").size() == 3);
    CHECK(parse("user_id:token\titem_id:token\n1\t1\n2\t1\n").size() == 3);
    CHECK(parse("step,amount,nameOrig,nameDest\n1,9.5,C1,M1\n1,3,C2,M1\n").names().contains("M1"));
    CHECK(parse("source\tmetaedge\ttarget\na\tx\tb\n", {.format = GraphFormat::sif}).size() == 2);
}

TEST_CASE("a small labelled adjacency matrix is no edge list") {
    for (const std::string text : {",a,b\na,0,1\nb,1,0\n", "name,x,y,w\nx,0,1,1\ny,1,0,2\nw,1,2,0\n",
                                   "a b c\na 0 1 1\nb 1 0 0\nc 1 0 0\n", ",0,1,2\n0,0,1,1\n1,1,0,0\n2,1,0,0\n"}) {
        CAPTURE(text);
        CHECK_ERROR(FileError, "adjacency matrix", edges_of(text));
    }
    CHECK(edges_of("1 2 3\n2 3 1\n3 4 2\n") == "1-2:3 2-3:1 3-4:2 ");
}

TEST_CASE("a rising column beside recurring pairs is a clock, but a list that is sorted by weight has weights") {
    const std::string contacts = rows_of(
        200, [](Index row, Random& random) { return concat(random.below(20), ' ', random.below(20), ' ', 20 * row); });
    CHECK_ERROR(FileError, "looks like times", edges_of(contacts));
    const std::string sorted =
        rows_of(200, [](Index row, Random&) { return concat(row / 10, ' ', 20 + row % 10, ' ', 20 * row + 1); });
    CHECK(parse_graph({"f", sorted}).graph.weighted());
}
