#include <meander/io/documents.hpp>
#include <meander/io/tu.hpp>

#include "support/test.hpp"

namespace {

TuSources three_graphs() {
    return {.edges = {"A", "1, 2\n2, 1\n3, 4\n4, 3\n5, 6\n6, 5\n6, 7\n7, 6\n7, 8\n8, 7\n8, 9\n9, 8\n"},
            .graph_indicator = {"indicator", "1\n1\n2\n2\n3\n3\n3\n3\n3\n"},
            .node_labels = Source{"nodes",
                                  "\xef\xbb\xbf"
                                  "4\r\n0\r\n1\r\n1\r\n2\r\n2\r\n2\r\n2\r\n9"},
            .graph_labels = Source{"classes", "-1\n1\n1\n"}};
}

}  // namespace

TEST_CASE("a TU set is read with its own labels") {
    const GraphSet set = parse_tu(three_graphs());
    CHECK(set.classes == std::vector{-1, 1, 1});
    CHECK(set.graphs[0] == LabelledGraph({4, 0}, {{0, 1}}));
    CHECK(set.graphs[2] == LabelledGraph({2, 2, 2, 2, 9}, {{0, 1}, {1, 2}, {2, 3}, {3, 4}}));
}

TEST_CASE("a TU set that is cut short or inconsistent is refused") {
    const auto with = [](const auto& change) {
        TuSources sources = three_graphs();
        change(sources);
        return parse_tu(sources);
    };
    CHECK_ERROR(FileError, "two directions", with([](TuSources& s) { s.edges.bytes.resize(25); }));
    CHECK_ERROR(FileError, "no edges for graph 3", with([](TuSources& s) { s.edges.bytes.resize(20); }));
    CHECK_ERROR(FileError, "line 5", with([](TuSources& s) { s.edges.bytes.resize(22); }));
    CHECK_ERROR(FileError, "has 9 labels", with([](TuSources& s) { s.graph_indicator.bytes.resize(8); }));
    CHECK_ERROR(FileError, "has 1 labels", with([](TuSources& s) { s.graph_labels = Source{"classes", "1"}; }));
    CHECK_ERROR(FileError, "graph 1 to graph 2", with([](TuSources& s) { s.edges.bytes += "1, 3"; }));
    CHECK_ERROR(FileError, "without gaps", with([](TuSources& s) { s.graph_indicator.bytes += "2000000000"; }));
    CHECK_ERROR(FileError, "NAME_A.txt", read_tu(TemporaryFolder() / ""));
}

TEST_CASE("blank lines of a corpus are documents") {
    CHECK(parse_documents({"corpus", "a b\r\n\r\n# c\n"}) == std::vector<std::string>{"a b", "", "# c"});
}
