#include <meander/io/read_any_graph.hpp>
#include <meander/io/results.hpp>

#include <zlib.h>

#include "support/reading.hpp"

namespace {

std::string graphml(std::string_view keys, std::string_view direction, std::string_view body) {
    return concat("<?xml version='1.0'?><graphml>", keys, "<graph edgedefault='", direction, "'>", body,
                  "</graph></graphml>");
}

std::string gzipped(std::string text) {
    z_stream stream{};
    REQUIRE(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    std::string packed(deflateBound(&stream, text.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(text.data());
    stream.avail_in = text.size();
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = packed.size();
    REQUIRE(deflate(&stream, Z_FINISH) == Z_STREAM_END);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

}  // namespace

TEST_CASE("lists of neighbours keep isolated nodes") {
    CHECK(edges_of("# by NetworkX\na b c\nb c\nc\nd\n", {}, "g.adjlist") == "a-b:1 a-c:1 b-c:1 d ");
    CHECK(edges_of("1: 2 3\n2: 1\n", {}, "g.adj.gz") == "1-2:1 1-3:1 ");
    CHECK(edges_of("1\t2,3\n2\t3\n", {.direction = Direction::directed}, "g.adj") == "1>2:1 1>3:1 2>3:1 ");
    CHECK(edges_of("a 1\tpp\tb\tc\r\nb\tpd\ta 1\r\nno one\r\n", {}, "g.SIF") == "a 1-b:1 a 1-c:1 no one ");
    CHECK_ERROR(FileError, "line 1", parse("a b\n", {}, "g.sif"));
}

TEST_CASE("METIS and DIMACS are read by their counts") {
    CHECK(edges_of("% c\r\n4 2\r\n3\r\n\r\n1 4\r\n3\r\n", {}, "g.graph") == "1-3:1 3-4:1 2 ");
    CHECK(edges_of("3 1 011 2\n9 9 2 5\n9 9 1 5\n9 9\n", {}, "g.graph") == "1-2:5 3 ");
    CHECK_ERROR(FileError, "declares 3 edges", parse("2 3\n2\n1\n", {}, "g.graph"));
    CHECK_ERROR(FileError, "`format = edgelist`", parse("a b\n", {}, "g.graph"));
    CHECK(edges_of("c roads\np sp 3 2\na 1 2 7\na 2 1 7\n") == "1-2:7 3 ");
    CHECK(edges_of("p sp 2 2\na 1 2 7\na 2 1 8\n") == "1>2:7 2>1:8 ");
    CHECK(edges_of("p edge 3 2\ne 1 2\ne 3 2\n") == "1-2:1 2-3:1 ");
    CHECK(edges_of("c d\np q\n") == "c-d:1 p-q:1 ");
    CHECK_ERROR(FileError, "declares 5 edges, but lists 1", parse("p edge 3 5\ne 1 2\n"));
    CHECK_ERROR(FileError, "line 2: the node 4", parse("p edge 3 1\ne 1 4\n"));
    CHECK_ERROR(TooLarge, "at most", parse("p edge 90000000000 0\n"));
    CHECK_ERROR(TooLarge, "at most", parse("90000000000 0\n", {}, "g.graph"));
    CHECK_ERROR(UnusedOption, "`source_column` has no effect",
                parse("p edge 1 0\n", {.source_column = "1", .target_column = "2"}));
}

TEST_CASE("Pajek's sections keep labels, directions and sides") {
    const std::string nodes = "% c\n*Network n\n*vertices 3\n1 \"b b\" 0.1 0.2\n2 a\n3 c\n";
    CHECK(edges_of(nodes + "*Arcs\n*Edges\n1 2 2 c Blue\n2 1 3\n") == "a-b b:5 c ");
    CHECK(edges_of(nodes + "*Arcs\n1 2\n*Edges\n2 3\n") == "a>c:1 b b>a:1 c>a:1 ");
    CHECK(edges_of(nodes + "*Arcs\n1 2\n", {.direction = Direction::undirected}) == "a-b b:1 c ");
    CHECK(edges_of(nodes + "*Edgeslist\n3 1 2\n*Partition p\n*Vertices 3\n1\n1\n2\n") == "a-c:1 b b-c:1 ");
    CHECK(edges_of("*Vertices 2\n*Matrix\n0 4\n4 0\n") == "1-2:4 ");
    CHECK(parse("*Vertices 3 1\n*Matrix\n1 1\n").names().sides().of_node == std::vector<std::uint8_t>{0, 1, 1});
    const GraphFile twins = parse_graph({"f", "*Vertices 2\n1 ann\n2 ann\n"});
    CHECK((listed(twins.graph) == "1 2 " && twins.display_names == std::vector<std::string>{"ann", "ann"}));
    CHECK_ERROR(FileError, "1 of its 2 rows", parse("*Vertices 2\n*Matrix\n0 4\n"));
    CHECK(edges_of("a b\n", {}, "edges.net") == "a-b:1 ");
}

TEST_CASE("GML keeps labels, weights and directions") {
    const std::string text =
        "Creator \"x [ y\"\ngraph\n[\n edge [ source 7 target 8 value 2.5 km 9 ]\n directed 1\n"
        " node [ id 7 label \"R&amp;D &#233;\" graphics [ label \"no\" p [ x 1 ] ] ]\n node [ id 8 label \"A&M\" ]\n"
        " # note\n node [ id 9 label \"z\" ]\n]\n";
    CHECK(edges_of(text) == "R&D \xc3\xa9>A&M:2.5 z ");
    CHECK(edges_of(text, {.weight_column = "km"}) == "R&D \xc3\xa9>A&M:9 z ");
    CHECK_ERROR(FileError, "attribute 'miles'", parse(text, {.weight_column = "miles"}));
    CHECK_ERROR(FileError, "cut short", parse(text.substr(0, text.size() - 2)));
    CHECK_ERROR(FileError, "does not declare", parse("graph [ node [ id 1 ] edge [ source 1 target 2 ] ]"));
    CHECK_ERROR(FileError, "twice", parse("graph [ node [ id 1 ] node [ id 1 ] ]"));
}

TEST_CASE("GraphML and GEXF keep labels, defaults and directions") {
    const std::string keys =
        "<key id='w' for='edge' attr.name='Weight'><default>3</default></key><key id='n' for='node' attr.name='name'/>";
    const std::string body =
        "<node id='n0'><data key='n'>ann</data></node><node id='n1'><data key='n'>bo</data></node>"
        "<edge source='n1' target='n0'/><edge source='n0' target='n0'><data key='w'> 5 </data></edge>";
    CHECK(edges_of(graphml(keys, "undirected", body)) == "ann-ann:5 ann-bo:3 ");
    CHECK(edges_of(graphml("", "directed", body)) == "n0>n0:1 n1>n0:1 ");
    CHECK(edges_of(graphml(
              "", "undirected",
              "<node id='a'><graph><node id='b'/></graph></node><edge source='b' target='a' directed='true'/>")) ==
          "b>a:1 ");
    CHECK_ERROR(FileError, "hyperedges", parse(graphml("", "directed", "<hyperedge/>")));
    CHECK_ERROR(FileError, "line 2: is not well-formed", parse("<graphml>\n<graph></graphml>"));
    CHECK_ERROR(FileError, "read_any_graph", parse_graph({"f", graphml("", "directed", "")}));
    CHECK(edges_of("<gexf><graph defaultedgetype='directed'><nodes><node id='1' label='b'/><node id='2' label='a'/>"
                   "<node id='3' label='c'/></nodes><edges><edge source='1' target='2' weight='2'/>"
                   "<edge source='2' target='3' type='undirected'/></edges></graph></gexf>") == "a>c:1 b>a:2 c>a:1 ");
}

TEST_CASE("a graph written with its results reads back") {
    const TemporaryFolder folder;
    const Direction direction = GENERATE(Direction::undirected, Direction::directed);
    const NodeNames names({"7", "\"q\" & <b>", "line\nbreak", "lone"});
    const Graph graph(names, {.pairs = {{1, 0}, {1, 2}, {2, 2}}, .weights = {0.1, -2, 3}}, direction);
    for (const std::string name : {"g.graphml", "g.gexf"}) {
        write_results(folder / name, graph, {{{"score", std::vector{0.25, 4.0}}}, std::vector<Node>{2, 0}});
        CHECK(same_graph(read_any_graph(folder / name), graph));
        CHECK(read_source(folder / name).bytes.find("0.25") != std::string::npos);
    }
    CHECK_ERROR(InvalidInput, ".graphml", write_results(folder / "g.parquet", graph, {}));
    CHECK_ERROR(InvalidInput, "1 values for 4", write_results(folder / "g.tsv", graph, {{{"c", std::vector{1}}}}));
}

TEST_CASE("a skew-symmetric matrix is signed and directed") {
    const std::string banner = "%%MatrixMarket matrix ";
    CHECK(edges_of(banner + "coordinate real skew-symmetric\n2 2 1\n2 1 3\n") == "0>1:-3 1>0:3 ");
    CHECK(edges_of(banner + "array real skew-symmetric\n3 3\n1\n0\n2\n") == "0>1:-1 1>0:1 1>2:-2 2>1:2 ");
    CHECK_ERROR(FileError, "cancel",
                parse(banner + "coordinate real skew-symmetric\n2 2 1\n2 1 3\n", {.direction = Direction::undirected}));
}

TEST_CASE("gzip loses nothing") {
    const std::string large(3'000'000, 'x');
    CHECK(decompressed({"f", gzipped(large) + gzipped("more") + std::string(9, '\0')}).bytes == large + "more");
    CHECK(decompressed({"f", "plain"}).bytes == "plain");
    CHECK_ERROR(FileError, "4 plain bytes", decompressed({"f", gzipped("1 2\n") + "3 4\n"}));
    CHECK_ERROR(FileError, "unexpected end", decompressed({"f", gzipped(large).substr(0, 500)}));
}
