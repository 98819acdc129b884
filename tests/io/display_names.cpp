#include <meander/features/read_features.hpp>
#include <meander/graph/transform.hpp>
#include <meander/io/display_names.hpp>
#include <meander/io/labels.hpp>
#include <meander/io/results.hpp>
#include <meander/io/vectors.hpp>

#include "support/reading.hpp"

TEST_CASE("display names come from the column that holds them") {
    const NodeNames nodes = NodeNames::numbered(3);
    for (const std::string text :
         {"id,kind,page_name\n0,x,A: b\n2,y,c\n9,y,d\n", "0 A: b\n2 c\n", "0::A: b::3\n2::c::4\n"})
        CHECK(parse_display_names({"f", text}, nodes) == std::vector<std::string>{"A: b", "", "c"});
    CHECK_ERROR(FileError, "`name_column`", parse_display_names({"f", "0,a,b\n"}, nodes));
    const std::vector<std::string> shown{"ann", "0", "ann"};
    CHECK(find_node("0", nodes, shown) == 0);
    CHECK(find_node("bo", nodes, std::vector<std::string>{"", "bo", ""}) == 1);
    CHECK_ERROR(InvalidInput, "such as 0 and 2", find_node("ann", nodes, shown));
}

TEST_CASE("tables about a graph with two sides say which side they mean") {
    const Graph graph = parse("userId,movieId\n1,1\n1,2\n");
    const NodeNames& names = graph.names();
    const std::vector<std::string> titles =
        parse_display_names({"f", "movie_id,title,genre\n1,Up,x\n2,Heat,y\n"}, names);
    CHECK(titles == std::vector<std::string>{"", "Up", "Heat"});
    CHECK(parse_labels({"f", "node,label,side\n1,a,userId\n1,b,movieId\n"}, names).labels.groups() ==
          std::vector{0, 1, -1});
    CHECK(parse_labels({"f", "userId:1 a\n2 b\n"}, names).labels.groups() == std::vector{0, -1, 1});
    CHECK_ERROR(FileError, "on each side", parse_labels({"f", "1 a\n"}, names));
    CHECK_ERROR(InvalidInput, "on each side", parse_features({"f", "1,0.5\n2,0.7\n"}, graph));

    const TemporaryFolder folder;
    write_results(folder / "r.csv", graph, {{{"group", std::vector{5, 6, 7}}}}, titles);
    CHECK(read_source(folder / "r.csv").bytes ==
          "node,group,side,name\n1,5,userId,\"\"\n1,6,movieId,Up\n2,7,movieId,Heat\n");
    write_pairs(folder / "p.csv", names, std::vector<ScoredPair>{{0, 1, 0.5}});
    CHECK(read_source(folder / "p.csv").bytes ==
          "source,target,score,source_side,target_side\n1,1,0.5,userId,movieId\n");
    const Matrix<float> vectors{{1, 2}, {3, 4}, {5, 6}};
    for (const std::string name : {"e.tsv", "e.npy", "e.txt"}) {
        write_embedding(folder / name, names, vectors);
        const NamedVectors<float> read = read_embedding(folder / name);
        CHECK((rows_by_name(read.vectors, read.names, names) == vectors));
        CHECK((read_features(folder / name, graph).features.matrix()->toDense().cast<float>() == vectors));
    }
}
